// The host's lines: marks of doubt, editing in place, and the history with its undo.

import { byId, drawWords, element, notice } from "./captions.js";

/** @typedef {import("./captions.js").Captions} Captions */
/** @typedef {import("./captions.js").Line} Line */

const UNSURE_BELOW = 0.5;

/** @param {import("./captions.js").Word} word */
const classOf = (word) => (word.changed ? "changed" : word.confidence < UNSURE_BELOW ? "unsure" : "");

/** @param {string} label @param {string} title @param {() => unknown} onclick */
const button = (label, title, onclick) => Object.assign(element("button", "", label), { title, onclick });

/** @param {Captions} captions @param {Line} line */
export function draw(captions, line) {
  const clock = `${Math.floor(line.start / 60)}:${String(Math.floor(line.start % 60)).padStart(2, "0")}`;
  const text = Object.assign(element("p", "", ...drawWords(line, classOf)), { dir: "auto" });
  const item = element("li", !line.final ? "draft" : line.hidden ? "unclear" : "", text);
  if (!line.final) return item;
  item.prepend(button(clock, "Play this line", () => play(captions, line)));
  if (line.hidden) item.append(element("small", "", "hidden from listeners"));
  item.append(button("Edit", "Edit the line", () => edit(captions, line, text, null)));
  item.tabIndex = -1;
  item.onkeydown = (event) => {
    if (event.key !== "Enter" || event.target !== item) return;
    event.preventDefault();
    edit(captions, line, text, null);
  };
  text.onclick = ({ target }) => {
    if (target instanceof HTMLElement && target.dataset.word) edit(captions, line, target, Number(target.dataset.word));
  };
  return item;
}

/** @param {Captions} captions @param {Line} line */
function play(captions, line) {
  const span = { start: String(Math.max(0, line.start - 0.2)), end: String(line.end + 0.3) };
  new Audio(captions.api.url(`${captions.path}/audio`, span)).play().catch(notice);
}

/** @param {Captions} captions @param {Line} line @param {HTMLElement} place @param {number | null} wordIdx */
function edit(captions, { seq, words, text }, place, wordIdx) {
  const from = wordIdx === null ? text : words[wordIdx].text;
  const input = Object.assign(document.createElement("input"), { value: from, size: from.length + 4, ariaLabel: "Text" });
  const close = () => {
    input.onblur = null;
    captions.held = -1;
    captions.show(captions.lines[seq]);
  };
  input.onblur = () => input.value === from && close();
  input.onkeydown = async ({ key, isComposing }) => {
    if (key === "Escape") return close();
    if (key !== "Enter" || isComposing) return;
    const change = { seq, from, to: input.value };
    try {
      await captions.api.call(`${captions.path}/corrections`, "POST", wordIdx === null ? { lines: [change] } : { edits: [{ ...change, wordIdx }] });
      notice("");
      close();
    } catch (error) {
      notice(error);
    }
  };
  place.replaceChildren(input);
  input.focus();
  input.select();
  captions.held = seq;
}

/** Moves to the next line that is hidden or has an unsure word, and from the last to the first. */
export function stepToUnsure() {
  const items = /** @type {HTMLElement[]} */ ([...byId("lines").children]);
  const after = items.findIndex((item) => item.contains(document.activeElement)) + 1;
  const next = [...items.slice(after), ...items].find((item) => item.matches(".unclear, :not(.draft):has(.unsure)"));
  next?.focus();
  notice(next ? "" : "No line is unsure.");
}

/** @param {Captions} captions */
export async function showHistory(captions) {
  /** @type {import("./captions.js").Correction[]} */
  const all = [];
  for (let cursor = "0"; cursor; ) {
    const page = await captions.api.call(`${captions.path}/corrections?limit=1000&cursor=${cursor}`);
    all.push(...page.corrections);
    cursor = page.nextCursor;
  }
  const items = all.reverse().map(({ id, seq, from, to, layer, reason, reverts, revertedBy }) => {
    const undo = () => captions.api.call(`corrections/${id}/revert`, "POST").then(() => notice(""), notice);
    const change = [element("del", "", from), " → ", element("ins", "", to || "(nothing)")];
    const why = element("small", "", `line ${seq + 1}, ${layer}: ${reason}`);
    return element("li", revertedBy ? "undone" : "", revertedBy ? "" : button(reverts ? "Redo" : "Undo", "", undo), ...change, why);
  });
  byId("history").replaceChildren(...(items.length ? items : [element("li", "quiet", "Nothing has been changed.")]));
}
