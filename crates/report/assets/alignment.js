// One system's alignment of a row. A long one is drawn a piece at a time, and the reader steps through its matches.
import { directionOf, drawSentences, drawWord } from "./cells.js";
import { isByLetter, markAt, pairOf } from "./data.js";
import { button, count, make } from "./dom.js";

/** @typedef {import("./data.js").Result} Result */
/** @typedef {import("./search.js").Match} Match */
/**
 * @typedef {object} View
 * @property {{lang: string, dir: string}} writing
 * @property {Match[]} matches
 * @property {number | undefined} step Where to open, if not at the first match.
 * @property {HTMLAudioElement | undefined} audio
 * @property {(step: number) => string} link
 */

/** In cells: how many are drawn at once, the shortest run of right ones that is folded, and what is kept of its ends. */
const WORDS = { atOnce: 200, longRun: 40, context: 6 };
const SENTENCES = { atOnce: 10, longRun: 3, context: 0 };
/** About this many letters make a cell of sentences. */
const LETTERS = 100;
const SECONDS_BETWEEN_STAMPS = 30;
/** Playing starts this long before a word. */
export const LEAD_IN = 2;

/** As `4:05` or `1:02:03`. */
function clock(/** @type {number} */ seconds) {
  const whole = Math.floor(seconds);
  const two = (/** @type {number} */ part) => `${Math.floor(part) % 60}`.padStart(2, "0");
  const lead = whole < 3600 ? Math.floor(whole / 60) : `${Math.floor(whole / 3600)}:${two(whole / 60)}`;
  return `${lead}:${two(whole)}`;
}

/** The first step of each cell, and last the number of steps. @param {Result} result @param {Set<number>[]} spaces */
function cellStarts(result, spaces) {
  if (!isByLetter(result)) return [...result.steps.keys(), result.steps.length];
  const turns = new Set(result.layout.speakers?.map(([step]) => step));
  const starts = [0];
  result.steps.forEach((step, at) => {
    const length = at - starts[starts.length - 1];
    const [mark, reference] = pairOf(step);
    const isBetweenWords = spaces[0].has(at) || (length >= 1.3 * LETTERS && !/^\p{M}/u.test(reference ?? ""));
    const isFull = length >= LETTERS && at + LETTERS / 2 < result.steps.length && isBetweenWords;
    if ((isFull && (!mark || length >= 3 * LETTERS)) || (length > 0 && turns.has(at))) starts.push(at);
  });
  return result.steps.length > 0 ? [...starts, result.steps.length] : starts;
}

/** @param {Result} result @param {View} view */
export function drawAlignment(result, { writing, matches, step, audio, link }) {
  const { times, speakers } = result.layout;
  const byLetter = isByLetter(result);
  const { atOnce, longRun, context } = byLetter ? SENTENCES : WORDS;
  const spaces = [0, 1].map((side) => new Set(result.layout.spaces?.[side]));
  const starts = cellStarts(result, spaces);
  const cells = starts.length - 1;
  const cellOf = (/** @type {number} */ at) => Math.max(0, starts.findIndex((start) => start > at) - 1);
  const sought = new Set(
    matches.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, n) => first + n)),
  );
  const isPlain = (/** @type {number} */ cell) => {
    for (let at = starts[cell]; at < starts[cell + 1]; at++) {
      if (pairOf(result.steps[at])[0] || sought.has(at) || at === step) return false;
    }
    return true;
  };
  /** @type {Map<number, HTMLElement>} */
  const drawnCells = new Map();

  const stamp = (/** @type {number} */ seconds) => {
    if (!audio) return make("span", { className: "stamp", dir: "ltr" }, clock(seconds));
    return button(`▶ ${clock(seconds)}`, "stamp", () => {
      audio.currentTime = Math.max(0, seconds - LEAD_IN);
      // A file that cannot be played shows as such in the player.
      audio.play().catch(() => {});
    });
  };

  /** @param {string} label @param {() => HTMLElement[]} more */
  const opener = (label, more) =>
    button(label, "more", (element) => {
      const drawn = more();
      element.replaceWith(...drawn);
      drawn[0].tabIndex = -1;
      drawn[0].focus({ preventScroll: true });
    });

  /** @param {number} from @param {number} to @param {boolean} folds @returns {HTMLElement[]} */
  const piece = (from, to, folds) => {
    /** @type {HTMLElement[]} */
    const drawn = [];
    let at = from;
    let number = 0;
    let stamped = -Infinity;
    let speaker = "";
    /** Words that run against the row's direction keep their own order. @type {HTMLElement | undefined} */
    let against;
    const drawUpTo = (/** @type {number} */ end) => {
      for (; at < end; at++, number++) {
        const seconds = markAt(times, starts[at]);
        const own = markAt(speakers, starts[at]) ?? "";
        if (own !== speaker) drawn.push(make("bdi", { className: "speaker" }, (speaker = own)));
        if (seconds !== undefined && Math.abs(seconds - stamped) >= SECONDS_BETWEEN_STAMPS) {
          drawn.push(stamp((stamped = seconds)));
        }
        const cell = byLetter
          ? drawSentences(result, starts[at], starts[at + 1], spaces, sought)
          : drawWord(result, at, sought.has(at));
        drawnCells.set(at, cell);
        const [, reference, hypothesis] = pairOf(result.steps[starts[at]]);
        const dir = byLetter ? writing.dir : directionOf(reference ?? hypothesis ?? "");
        if (drawn.at(-1) !== against || dir === writing.dir) against = undefined;
        if (!against && dir && dir !== writing.dir) drawn.push((against = make("span", { className: "run", dir })));
        if (against) against.append(cell);
        else drawn.push(cell);
      }
    };
    while (at < to && number < atOnce) {
      let end = at;
      while (folds && end < to && isPlain(end)) end++;
      if (end - at >= longRun) {
        drawUpTo(at + context);
        const hidden = /** @type {const} */ ([at, end - context, false]);
        drawn.push(opener("… no errors …", () => piece(...hidden)));
        at = end - context;
        drawUpTo(end);
      } else {
        drawUpTo(Math.max(end, at + 1));
      }
    }
    if (at < to)
      drawn.push(opener(`Show more (${Math.ceil((100 * (to - at)) / cells)}% left)`, () => piece(at, to, folds)));
    return drawn;
  };

  /** @param {number} to @returns {HTMLElement[]} */
  const earlier = (to) => {
    const from = Math.max(0, to - atOnce);
    return to > 0 ? [opener("Show earlier", () => [...earlier(from), ...piece(from, to, false)])] : [];
  };

  const box = make("div", { className: "alignment", ...writing });
  /** Draws the row from a little before a step, unless that is drawn already. */
  const open = (/** @type {number} */ at) => {
    const cell = cellOf(at);
    if (!drawnCells.has(cell)) {
      const from = cell < atOnce / 4 || cells <= atOnce ? 0 : cell - 2 * context;
      drawnCells.clear();
      box.replaceChildren(...earlier(from), ...piece(from, cells, true));
    }
    return drawnCells.get(cell);
  };
  const where = make("span", { role: "status" });
  /** @param {number} at @param {string} label */
  const pointTo = (at, label) => {
    const cell = open(at);
    box.querySelector(".current")?.classList.remove("current");
    cell?.classList.add("current");
    const seconds = markAt(times, at);
    where.replaceChildren(label, seconds === undefined ? "" : stamp(seconds), make("a", { href: link(at) }, "Link"));
    return cell;
  };

  if (step === undefined && (matches.length === 0 || cells <= atOnce / 4)) {
    open(0);
    return [box];
  }
  const ahead = matches.findIndex(([, last]) => last >= (step ?? 0));
  const isAtMatch = ahead >= 0 && (step === undefined || matches[ahead][0] <= step);
  // Between two matches, Next goes to the one ahead and Previous to the one behind.
  let current = isAtMatch ? ahead : (ahead < 0 ? matches.length : ahead) - 0.5;
  const atMatch = () => pointTo(matches[current][0], `Match ${count(current + 1)} of ${count(matches.length)}`);
  const move = (/** @type {number} */ by) => () => {
    current = ((by > 0 ? Math.floor(current) : Math.ceil(current)) + by + matches.length) % matches.length;
    atMatch()?.scrollIntoView({ block: "center" });
  };
  if (isAtMatch) atMatch();
  else pointTo(step ?? 0, "Here");
  const moves = matches.length > 0 ? [button("Previous match", "", move(-1)), button("Next match", "", move(1))] : [];
  return [make("div", { className: "matches" }, ...moves, where), box];
}
