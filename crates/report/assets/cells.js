// Draws steps: words in boxes, or letters as sentences with their errors marked.
import { data, pairOf } from "./data.js";
import { make } from "./dom.js";

/** @typedef {import("./data.js").Row} Row */
/** @typedef {import("./data.js").Result} Result */

const RIGHT_TO_LEFT_SCRIPTS = ["Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm", "Rohg"];
const RIGHT_TO_LEFT = new RegExp(`[${RIGHT_TO_LEFT_SCRIPTS.map((script) => `\\p{sc=${script}}`).join("")}]`, "u");
const MARKS = new Map([
  ["S", "substitution"],
  ["D", "deletion"],
  ["I", "insertion"],
]);
const graphemes = new Intl.Segmenter();

/** The direction of a text's first letter, if it has one. */
export function directionOf(/** @type {string} */ text) {
  const letter = text.match(/\p{L}/u)?.[0];
  return letter && (RIGHT_TO_LEFT.test(letter) ? "rtl" : "ltr");
}

/** A row's language, and its direction: that of the language, or of most of its words where no language was given. */
export function writingOf(/** @type {Row} */ row) {
  const lang = (data.languages.length === 1 ? data.languages[0] : (row.language ?? "")).replaceAll("_", "-");
  let script = "";
  try {
    script = new Intl.Locale(lang).maximize().script ?? "";
  } catch {
    // The words alone decide.
  }
  const words = (row.texts[0] || row.texts.join(" ")).slice(0, 4000).split(/\s+/).map(directionOf).filter(Boolean);
  const against = words.filter((direction) => direction === "rtl").length;
  const runsLeft = against > 0 && (RIGHT_TO_LEFT_SCRIPTS.includes(script) || 2 * against >= words.length);
  return { lang, dir: runsLeft ? "rtl" : "ltr" };
}

/** One step, with the reference above the hypothesis. @param {Result} result @param {number} at @param {boolean} sought */
export function drawWord(result, at, sought) {
  const [mark, reference, hypothesis, kind] = pairOf(result.steps[at]);
  const side = (/** @type {string | null} */ text) =>
    make("span", { dir: "auto" }, text === null ? (mark ? "∗" : "") : text.replace(/^\p{M}/u, "◌$&"));
  const className = `cell ${mark} ${sought ? "sought" : ""}`.trim();
  const cell = make("span", { className }, side(reference), side(hypothesis));
  if (mark) cell.append(make("small", {}, make("b", {}, mark), kind ? ` ${kind}` : ""));
  return cell;
}

/**
 * Some steps as two sentences. A grapheme is marked as a whole if any of its letters is wrong, so that no vowel or
 * tone mark is parted from its letter.
 * @param {Result} result @param {number} from @param {number} to @param {Set<number>[]} spaces @param {Set<number>} sought
 */
export function drawSentences(result, from, to, spaces, sought) {
  const sentence = (/** @type {number} */ side) => {
    let text = "";
    /** The step of each UTF-16 unit of the text, or -1. @type {number[]} */
    const steps = [];
    for (let at = from; at < to; at++) {
      const pair = pairOf(result.steps[at]);
      const own = pair[side + 1];
      // A letter that lacks the other side's mark is wrong too.
      if (own === null && text && /^\p{M}/u.test(pair[2 - side] ?? "")) steps[text.length - 1] = at;
      if (own && text && spaces[side].has(at) && !text.endsWith(" ") && own !== " ") text += " ";
      while (steps.length < text.length) steps.push(-1);
      text += own ?? "";
      while (steps.length < text.length) steps.push(at);
    }
    const line = make("p", { className: side ? "hypothesis" : "reference" });
    /** @type {HTMLElement | undefined} */
    let last;
    for (const { segment, index } of graphemes.segment(text)) {
      const own = steps.slice(index, index + segment.length).filter((at) => at >= 0);
      const [mark, , , kind] = own.map((at) => pairOf(result.steps[at])).find((pair) => pair[0]) ?? [""];
      const className = `${mark} ${own.some((at) => sought.has(at)) ? "sought" : ""}`.trim();
      const title = mark ? [MARKS.get(mark), kind].filter(Boolean).join(": ") : "";
      if (!last || last.className !== className || last.title !== title) {
        last = line.appendChild(make(mark ? "mark" : "span", { className, title }));
      }
      last.append(segment);
    }
    line.normalize();
    return line;
  };
  return make("div", { className: "sentences" }, sentence(0), sentence(1));
}
