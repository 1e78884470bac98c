// The host's rows: marks of doubt, and editors for a word, a row and a missing line. Nothing typed is thrown away.

import { Refusal } from "./api.js";
import { textOf } from "./captions.js";
import { Problem, attempt, button, byId, clock, element, notice } from "./page.js";
import { RowList } from "./rows.js";

/** @typedef {import("./captions.js").Line} Line */
/** @typedef {import("./captions.js").Word} Word */
/** @typedef {import("./rows.js").RowView} RowView */
/** @typedef {{leave: () => Promise<unknown>}} OpenEditor */

const UNSURE_BELOW = 0.5;

/**
 * Where `word` is in a line that may have changed since, or the word that has its time.
 * @param {Line} line @param {Word} word
 */
function indexOf({ words }, word) {
  const same = words.findIndex(({ start, text }) => start === word.start && text === word.text);
  return same >= 0 ? same : words.findIndex(({ start, end }) => start <= word.start && word.start < end);
}

export class Editing {
  /** @type {Set<OpenEditor>} */
  editors = new Set();
  /** Saves take turns, since one can move the words of the next. @type {Promise<unknown>} */
  saving = Promise.resolve();
  player = new Audio();

  /** @param {import("./captions.js").Captions} captions @param {import("./follow.js").Follower} follower */
  constructor(captions, follower) {
    this.captions = captions;
    this.follower = follower;
    const classOf = (/** @type {Word} */ word) => (word.confidence < UNSURE_BELOW ? "unsure" : "");
    this.list = new RowList(byId("lines"), (view) => this.decorate(view), classOf);
    const editTarget = (/** @type {MouseEvent} */ event) => {
      const target = /** @type {HTMLElement} */ (event.target);
      const seq = target.parentElement?.dataset.seq;
      const index = target.dataset.word;
      if (seq && index && !target.children.length) this.editWord(Number(seq), Number(index));
    };
    // An editor that closes moves the words. So a press does not close it, and opens a word before a save can.
    byId("lines").onmousedown = (event) => {
      if (!this.editors.size || !(/** @type {Element} */ (event.target).matches("[data-word], button"))) return;
      event.preventDefault();
      if (event.button === 0) editTarget(event);
    };
    byId("lines").onclick = editTarget;
    byId("add").onclick = () => {
      follower.resume();
      this.addLine(captions.rows().flat().filter((line) => line.final).at(-1), byId("scroller"));
    };
  }

  draw() {
    this.follower.keep(() => this.list.draw(this.captions.rows(), this.captions.recording?.language));
  }

  /** @param {RowView} view */
  decorate(view) {
    const { item, text, row } = view;
    if (!row[0].final) return;
    const lines = () => view.row.filter((line) => line.final);
    if (!item.hasAttribute("tabindex")) {
      item.tabIndex = -1;
      text.before(button(clock(row[0].start), "Play this line", () => attempt(() => this.play(lines()))));
      const add = button("+", "Add a missing line below", () => this.addLine(lines().at(-1), item));
      add.ariaLabel = add.title;
      text.after(element("small", ""), button("Edit", "Edit the line", () => this.editRow(view)), add);
      item.onkeydown = (event) => {
        if (event.key !== "Enter" || event.target !== item) return;
        event.preventDefault();
        this.editRow(view);
      };
    }
    const hidden = lines().filter((line) => line.hidden);
    const extent = hidden.length < lines().length ? "partly hidden" : "hidden";
    item.classList.toggle("unclear", hidden.length > 0);
    const label = /** @type {Element} */ (text.nextElementSibling);
    label.textContent = hidden.length && !row[0].kind ? `${extent} from listeners` : "";
  }

  /** @param {Line[]} lines */
  async play(lines) {
    const span = `start=${Math.max(0, lines[0].start - 0.2)}&end=${lines[lines.length - 1].end + 0.3}`;
    const audio = await this.captions.api.file(`${this.captions.path}/audio?${span}`);
    URL.revokeObjectURL(this.player.src);
    this.player.src = URL.createObjectURL(audio);
    await this.player.play().catch(() => {});
  }

  /** Saves what was typed in the open editors, and closes them. */
  leaveEditors() {
    return Promise.all([...this.editors].map((editor) => editor.leave()));
  }

  /** @param {number} seq @param {number} index */
  editWord(seq, index) {
    const word = this.list.lines.get(seq)?.line.words[index];
    this.leaveEditors();
    const drawn = this.list.lines.get(seq);
    const place = word && drawn?.node.querySelector(`[data-word="${indexOf(drawn.line, word)}"]`);
    if (!word || !place) return;
    const input = Object.assign(document.createElement("input"), { value: word.text, size: word.text.length + 4 });
    place.replaceChildren(input);
    this.open(input, [seq], (to) => {
      const line = this.captions.lines[seq];
      const wordIdx = indexOf(line, word);
      if (wordIdx < 0) throw new Problem("That word has gone meanwhile. Press Escape, and edit the line.");
      return this.correct({ edits: [{ seq, wordIdx, from: line.words[wordIdx].text, to }] });
    });
  }

  /** @param {RowView} view */
  async editRow(view) {
    await this.leaveEditors();
    if (this.editors.size) return;
    const seqs = view.row.filter((line) => line.final).map((line) => line.seq);
    const now = () => textOf(seqs.map((seq) => this.captions.lines[seq]));
    let from = now();
    const input = Object.assign(document.createElement("textarea"), { value: from, rows: 2 });
    seqs.forEach((seq, index) => this.list.lines.get(seq)?.node.replaceChildren(index ? "" : input));
    this.open(input, seqs, async (to) => {
      try {
        await this.correct({ lines: [{ seq: seqs[0], lastSeq: seqs.at(-1), from, to }] });
      } catch (error) {
        if (!(error instanceof Refusal && error.status === 409)) throw error;
        from = now();
        throw new Problem(`The line has changed meanwhile, to "${from}". Press Enter again to save yours.`);
      }
    });
  }

  /** @param {Line | undefined} after @param {HTMLElement} parent */
  addLine(after, parent) {
    this.leaveEditors();
    const input = Object.assign(document.createElement("textarea"), { placeholder: "The missing words", rows: 1 });
    parent.append(input);
    input.scrollIntoView({ block: "nearest" });
    this.open(input, [], async (text) => {
      if (!text.trim()) return;
      const { api, path } = this.captions;
      const { event } = await api.call(`${path}/lines`, "POST", { after: after?.seq, text });
      await this.captions.reach(event);
    });
  }

  /** @param {object} edits */
  async correct(edits) {
    const { corrections } = await this.captions.api.call(`${this.captions.path}/corrections`, "POST", edits);
    await this.captions.reach(corrections.at(-1).event);
  }

  /**
   * Enter saves and Escape cancels. An editor whose save fails stays open.
   * @param {HTMLInputElement | HTMLTextAreaElement} input @param {number[]} seqs The lines that it holds.
   * @param {(text: string) => Promise<void>} write
   */
  open(input, seqs, write) {
    const original = input.value;
    /** @param {string} text */
    const close = (text) => {
      if (!this.editors.delete(editor)) return;
      input.onblur = null;
      if (document.activeElement === input) input.closest("li")?.focus({ preventScroll: true });
      input.replaceWith(seqs.length ? text : "");
      seqs.forEach((seq) => this.list.release(seq));
      this.draw();
    };
    const save = () => {
      if (input.readOnly) return this.saving;
      input.readOnly = true;
      this.saving = this.saving.then(async () => {
        if (await attempt(() => write(input.value))) close(input.value);
        input.readOnly = false;
      });
      return this.saving;
    };
    /** @type {OpenEditor} */
    const editor = { leave: async () => (input.value === original && !input.readOnly ? close(original) : save()) };
    this.editors.add(editor);
    this.list.held.push(...seqs);
    input.ariaLabel = "Text";
    input.onblur = () => input.value === original && !input.readOnly && close(original);
    /** @type {HTMLElement} */ (input).onkeydown = (event) => {
      if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "Enter") return save();
      notice("action");
      close(original);
    };
    input.focus({ preventScroll: true });
    input.select();
  }

  /** Moves to the next row that is hidden or has an unsure word, and from the last to the first. */
  stepToUnsure() {
    const items = /** @type {HTMLElement[]} */ ([...byId("lines").children]);
    const after = items.findIndex((item) => item.contains(document.activeElement)) + 1;
    const next = [...items.slice(after), ...items].find((item) => item.matches(".unclear, :has([data-seq] .unsure)"));
    next?.focus();
    notice("unsure", ...(next ? [] : ["No line is unsure."]));
    setTimeout(() => notice("unsure"), 3000);
  }

  /** @param {number} seq */
  viewOf(seq) {
    return [...this.list.rows.values()].find(({ row }) => row.some((line) => line.final && line.seq === seq));
  }
}
