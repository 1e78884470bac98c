// Finds a phrase in a row, and the steps that it covers. Letter case and punctuation make no difference.
import { isByLetter, pairOf } from "./data.js";

/** @typedef {import("./data.js").Row} Row */
/** @typedef {import("./data.js").Result} Result */
/** @typedef {[first: number, last: number]} Match */

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** @param {string} text @param {boolean} tight Whether spaces make no difference either. */
function fold(text, tight) {
  const plain = text
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll("ς", "σ")
    .replace(/['’\p{Cf}]/gu, "");
  return plain.replace(/[\s\p{P}]+/gu, tight ? "" : " ").trim();
}

/** @param {Result} result @param {string} query */
const isTight = (result, query) => isByLetter(result) || UNSPACED.test(query);

/** Each side of an alignment as one folded text, with where each step ends in it. */
function sidesOf(/** @type {Result} */ result, /** @type {boolean} */ tight) {
  return [0, 1].map((side) => {
    const typed = new Map(result.layout.typed?.[side]);
    let text = "";
    const ends = result.steps.map((step, at) => {
      const word = fold(typed.get(at) ?? pairOf(step)[side + 1] ?? "", tight);
      text += word && text && !tight ? ` ${word}` : word;
      return text.length;
    });
    return { text, ends };
  });
}

/**
 * @template {object} Key
 * @template Value
 * @param {(key: Key, tight: boolean) => Value} compute
 */
function remembered(compute) {
  const known = [new WeakMap(), new WeakMap()];
  return /** @returns {Value} */ (/** @type {Key} */ key, /** @type {boolean} */ tight) => {
    const map = known[Number(tight)];
    if (!map.has(key)) map.set(key, compute(key, tight));
    return map.get(key);
  };
}

const foldedSides = remembered(sidesOf);
const foldedTexts = remembered((/** @type {Row} */ row, tight) => [row.id, ...row.texts].map((it) => fold(it, tight)));

/** Every place where either side has the phrase, in order. @param {Result} result @param {string} query */
export function phraseMatches(result, query) {
  const tight = isTight(result, query);
  const phrase = fold(query, tight);
  /** @type {Match[]} */
  const found = [];
  for (const { text, ends } of phrase ? foldedSides(result, tight) : []) {
    let step = 0;
    for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + phrase.length)) {
      while (ends[step] <= at) step++;
      let last = step;
      while (ends[last] < at + phrase.length) last++;
      found.push([step, last]);
    }
  }
  found.sort((a, b) => a[0] - b[0]);
  // A phrase that both sides have is one match.
  return found.filter((match, at) => at === 0 || match[0] > found[at - 1][1]);
}

/** @param {Row} row @param {number[]} systems @param {string} query */
export function rowHasPhrase(row, systems, query) {
  const tight = systems.some((at) => isTight(row.results[at], query));
  const phrase = fold(query, tight);
  const [id, reference, ...hypotheses] = phrase ? foldedTexts(row, tight) : [row.id, ...row.texts];
  if ([id, reference, ...systems.map((at) => hypotheses[at] ?? "")].some((text) => text.includes(phrase || query))) {
    return true;
  }
  // The text of a reference with alternatives holds them all, which parts the words of a phrase.
  return row.texts[0].includes("{") && systems.some((at) => phraseMatches(row.results[at], query).length > 0);
}
