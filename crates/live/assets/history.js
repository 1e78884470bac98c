// The list of changes. Each has one item, whose button undoes and redoes it, so the focus stays where it is.

import { Refusal } from "./api.js";
import { Problem, attempt, button, byId, clock, element } from "./page.js";

/** @typedef {import("./captions.js").Correction} Correction */
/** `latest` is the correction, or the last of the reverts that followed it.
 * @typedef {{parts: Correction[], latest: string, isUndone: boolean, isTakenBack: boolean, item: HTMLElement,
 *   words: HTMLElement, toggle: HTMLElement}} Change */

/** A second press this soon is a double click. */
const DOUBLE_CLICK_MS = 500;

export class History {
  /** By the id of each of its corrections and reverts. @type {Map<string, Change>} */
  changes = new Map();
  /** The event of the last correction that is listed. */
  last = 0;
  /** Events that come while the list is loading wait here. @type {Correction[] | null} */
  waiting = [];
  pressedAt = -DOUBLE_CLICK_MS;
  /** The corrections whose revert has been asked for. @type {Set<string>} */
  reverted = new Set();
  loads = 0;

  /** @param {import("./captions.js").Captions} captions @param {import("./editing.js").Editing} editing */
  constructor(captions, editing) {
    this.captions = captions;
    this.editing = editing;
  }

  /** @param {boolean} isReloaded */
  async refresh(isReloaded) {
    if (!isReloaded && !this.waiting) return;
    const load = ++this.loads;
    this.waiting = [];
    /** @type {Correction[]} */
    const all = [];
    for (let cursor = "0"; cursor; ) {
      const page = await this.captions.api.call(`${this.captions.path}/corrections?limit=1000&cursor=${cursor}`);
      if (load !== this.loads) return;
      all.push(...page.corrections);
      cursor = page.nextCursor;
    }
    const waiting = this.waiting;
    this.waiting = null;
    this.last = 0;
    this.changes.clear();
    this.reverted.clear();
    byId("history").replaceChildren();
    [...all, ...waiting].forEach((correction) => this.add(correction));
  }

  /** @param {Correction} correction */
  add(correction) {
    if (this.waiting) return void this.waiting.push(correction);
    const { id, event, reverts, partOf, layer } = correction;
    if (event <= this.last) return;
    this.last = event;
    const change = this.changes.get(reverts ?? partOf ?? "") ?? this.newChange(correction);
    this.changes.set(id, change);
    if (!reverts) change.parts.push(correction);
    else if (!partOf) Object.assign(change, { latest: id, isUndone: !change.isUndone, isTakenBack: layer !== "host" });
    this.show(change);
  }

  /** @param {Correction} correction @returns {Change} */
  newChange({ id, seq, layer, reason }) {
    const words = element("span", "");
    const toggle = button("", "", (event) => this.toggle(change, event));
    const time = clock(this.captions.rowStart(seq));
    const where = button(time, "Go to this line", () => this.editing.viewOf(seq)?.item.focus());
    const item = element("li", "", toggle, words, element("small", "", where, ` ${layer}: ${reason}`));
    const change = { parts: [], latest: id, isUndone: false, isTakenBack: false, item, words, toggle };
    byId("history").prepend(item);
    return change;
  }

  /** @param {Change} change */
  show({ parts, isUndone, isTakenBack, item, words, toggle }) {
    const differing = parts.filter(({ from, to }) => from !== to);
    const side = (/** @type {"from" | "to"} */ key) =>
      (differing.length ? differing : parts).map((part) => part[key]).join(" ").trim() || "(nothing)";
    const before = differing.length ? [element("del", "", side("from")), " → "] : [];
    words.replaceChildren(...before, element("ins", "", side("to")), isTakenBack ? " (taken back)" : "");
    item.classList.toggle("undone", isUndone);
    toggle.textContent = isUndone ? "Redo" : "Undo";
    toggle.hidden = isTakenBack;
  }

  /**
   * The button works again as soon as its label has changed, which may be before or after the request is answered.
   * @param {Change} change @param {MouseEvent} event
   */
  async toggle({ latest }, { detail, timeStamp }) {
    const isDouble = detail > 1 || (detail === 0 && timeStamp - this.pressedAt < DOUBLE_CLICK_MS);
    if (isDouble || this.reverted.has(latest)) return;
    this.reverted.add(latest);
    this.pressedAt = timeStamp;
    await attempt(() =>
      this.captions.api.call(`corrections/${latest}/revert`, "POST").catch((error) => {
        this.reverted.delete(latest);
        if (!(error instanceof Refusal && error.status === 409)) throw error;
        throw new Problem("Those words have been changed again since. Undo the later change first.");
      }),
    );
  }
}
