// Draws the rows of captions. Only a line that has changed is drawn again, so a click or an edit is not disturbed.

import { element, setChildren } from "./page.js";

/** @typedef {import("./captions.js").Line} Line */
/** @typedef {import("./captions.js").Row} Row */
/** @typedef {{item: HTMLElement, text: HTMLElement, row: Row}} RowView */

const RIGHT_TO_LEFT_SCRIPTS = ["Adlm", "Arab", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa"];
const RIGHT_TO_LEFT_LETTERS = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Nko}\p{sc=Syriac}\p{sc=Thaana}]/gu;

/** @param {string} tag */
function scriptOf(tag) {
  try {
    return new Intl.Locale(tag.replace("_", "-")).maximize().script;
  } catch {
    return undefined;
  }
}

/**
 * By the language. The first letter, which `dir="auto"` goes by, may be that of a name.
 * @param {string} tag @param {string} text
 */
export function directionOf(tag, text) {
  const script = scriptOf(tag);
  if (script) return RIGHT_TO_LEFT_SCRIPTS.includes(script) ? "rtl" : "ltr";
  const count = (/** @type {RegExp} */ letters) => text.match(letters)?.length ?? 0;
  return 2 * count(RIGHT_TO_LEFT_LETTERS) > count(/\p{L}/gu) ? "rtl" : "ltr";
}

/** What stands for a line whose words are not shown. @param {Line} line */
export function standIn(line) {
  if (!line.hidden || line.words.length) return "";
  return line.kind === "lost" ? "Some speech may be missing here" : "Unclear audio";
}

/** @param {Line} line @param {(word: import("./captions.js").Word) => string} classOf */
function drawWords({ words, restored = [], deleted = [] }, classOf) {
  const deletion = (/** @type {number} */ index) => {
    const mark = { role: "img", title: "Words were deleted here", ariaLabel: "words deleted" };
    return deleted.includes(index) ? [Object.assign(element("span", "deleted"), mark)] : [];
  };
  const drawn = words.flatMap((word, index) => {
    const className = restored.includes(index) ? "changed restored" : word.changed ? "changed" : classOf(word);
    const span = element("span", className, word.text);
    span.dataset.word = String(index);
    return [...deletion(index), word.joined ? "" : " ", span];
  });
  return [...drawn, ...deletion(words.length)];
}

export class RowList {
  /** By the `seq` of its first line; -1 for a row that is all draft. @type {Map<number, RowView>} */
  rows = new Map();
  /** By `seq`; -1 for the draft. @type {Map<number, {line: Line, node: HTMLElement}>} */
  lines = new Map();
  /** The lines that are being edited, once for each editor. They are not drawn over. @type {number[]} */
  held = [];

  /**
   * @param {HTMLElement} list @param {(view: RowView) => void} decorate Called for each row that is new or changed.
   * @param {(word: import("./captions.js").Word) => string} classOf
   */
  constructor(list, decorate, classOf = () => "") {
    this.list = list;
    this.decorate = decorate;
    this.classOf = classOf;
  }

  /** @param {Row[]} rows @param {string | null | undefined} language */
  draw(rows, language) {
    const isShown = (/** @type {Line} */ line) => line.words.length || line.hidden || line.deleted || !line.final;
    const views = new Map();
    for (const row of rows.filter((row) => row.some(isShown))) {
      const key = row[0].final ? row[0].seq : -1;
      views.set(key, this.drawRow(this.rows.get(key), row, language ?? row[0].language ?? ""));
    }
    this.rows = views;
    const items = [...views.values()].map((view) => view.item);
    setChildren(this.list, items);
  }

  /** Has the line drawn afresh, unless another editor holds it. @param {number} seq */
  release(seq) {
    this.held.splice(this.held.indexOf(seq), 1);
    if (!this.held.includes(seq)) this.lines.delete(seq);
  }

  /** @param {RowView | undefined} old @param {Row} row @param {string} language @returns {RowView} */
  drawRow(old, row, language) {
    const nodes = row.map((line) => this.drawLine(line));
    const children = old?.text.children;
    if (old && children?.length === nodes.length && nodes.every((node, index) => node === children[index])) return old;
    const text = old?.text ?? element("p", "");
    const view = Object.assign(old ?? { item: element("li", "", text), text }, { row });
    setChildren(text, nodes);
    text.lang = language;
    text.dir = directionOf(language, row.map((line) => line.text).join(""));
    this.decorate(view);
    return view;
  }

  /** @param {Line} line */
  drawLine(line) {
    const key = line.final ? line.seq : -1;
    const old = this.lines.get(key);
    if (old && (old.line === line || this.held.includes(key))) return old.node;
    const node = element("span", line.final ? "" : "draft", ...drawWords(line, this.classOf));
    if (line.final && standIn(line)) {
      node.className = "missing";
      node.append(" ", Object.assign(element("bdi", "", standIn(line)), { lang: "en" }));
    } else if (line.final) {
      node.className = line.hidden ? "unclear" : "";
    } else if (!line.words.length) {
      node.append(" …");
    }
    if (line.final) node.dataset.seq = String(line.seq);
    else node.ariaHidden = "true";
    this.lines.set(key, { line, node });
    return node;
  }
}
