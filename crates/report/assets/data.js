// The rows that the page holds, as `src/html/row.rs` and `row_counts.rs` write them.
import { byId } from "./dom.js";

/** @typedef {[mark: string, reference: string | null, hypothesis: string | null, kind: string | null]} Pair */
/** @typedef {string | Pair} Step A string is a hit, typed alike on both sides. */
/**
 * @typedef {object} Layout
 * @property {[step: number, seconds: number][]} [times]
 * @property {[step: number, speaker: string][]} [speakers]
 * @property {number[][]} [spaces] By side, the steps that follow a space. Only where the units are letters.
 * @property {[step: number, text: string][][]} [typed] By side, what was typed where that became several units.
 */
/**
 * @typedef {object} Result
 * @property {boolean} missing
 * @property {boolean} skipped
 * @property {number} errors
 * @property {number} size
 * @property {number} weight
 * @property {string | null} why
 * @property {Step[]} steps
 * @property {Layout} layout
 * @property {number} cut The steps left off the end.
 */
/**
 * @typedef {object} Row
 * @property {string} id
 * @property {number} place
 * @property {string | null} audio
 * @property {string} [language]
 * @property {string[]} values One per column.
 * @property {string[]} texts The reference, then each hypothesis.
 * @property {Result[]} results One per system.
 */
/**
 * @typedef {object} Counts How many rows of the whole set have which values and kinds of error.
 * @property {number[]} columns
 * @property {string[][]} values Each combination of those columns' values.
 * @property {[values: number, system: number | null, kinds: number, rows: number][]} cells `kinds` is a set of bits.
 */
/**
 * @typedef {object} Data
 * @property {string[]} systems
 * @property {string[]} columns
 * @property {string[]} languages
 * @property {string[]} kinds In the order of the report.
 * @property {string[]} kind_bits In the order of their bits.
 * @property {boolean} by_letter
 * @property {number} seen The rows of the whole set.
 * @property {Counts[]} counts
 * @property {Row[]} rows
 */

/** @type {Data} */
export const data = JSON.parse(byId("data").textContent ?? "");
export const speakerColumn = data.columns.findIndex((column) => column.toLowerCase() === "speaker");

/** @returns {Pair} */
export const pairOf = (/** @type {Step} */ step) => (typeof step === "string" ? ["", step, step, null] : step);
export const isByLetter = (/** @type {Result} */ result) => data.by_letter || !!result.layout.spaces;

/**
 * The value of the last mark at or before a step.
 * @template Value
 * @param {[number, Value][] | undefined} marks
 * @param {number} step
 */
export function markAt(marks, step) {
  let low = 0;
  let high = marks?.length ?? 0;
  while (marks && low < high) {
    const middle = (low + high) >> 1;
    if (marks[middle][0] <= step) low = middle + 1;
    else high = middle;
  }
  return marks?.[low - 1]?.[1];
}
