// The text box with its marks, the controls of the player, and the two passes that are to be settled.

import { button, element, find, make, relabel } from "./page.js";
import { Player } from "./player.js";

/** @typedef {"no_speech" | "unintelligible" | "wrong_language"} Mark */
/** @typedef {{text: string, mark: Mark | null}} Label */

/** @type {Record<Mark, string>} */
export const MARKS = { no_speech: "no speech", unintelligible: "unintelligible", wrong_language: "wrong language" };
const SPEEDS = [0.5, 0.65, 0.8, 1, 1.25, 1.5, 2];
const JUMP_SECONDS = 2;
const STRETCH_SECONDS = 3;
/** Longer passes are shown with nothing highlighted. */
const MAX_COMPARED_PAIRS = 4_000_000;

export const box = find("text", HTMLTextAreaElement);
export const player = new Player(find("wave", HTMLCanvasElement), element("time"), showControls);
/** @type {Mark | null} */
let mark = null;
let onEdit = () => {};

/** @returns {Label} */
export const label = () => ({ text: box.value.trim().replace(/\s+/g, " "), mark });

/** @param {Label} given */
export function setLabel(given) {
  box.value = given.text;
  setMark(given.mark);
}

/** @param {Mark | null} given */
function setMark(given) {
  mark = given;
  for (const name of Object.keys(MARKS)) button(name).ariaPressed = String(name === mark);
}

function showControls() {
  relabel("play", player.audio.paused ? "Play" : "Pause");
  button("loop").ariaPressed = String(player.audio.loop);
  button("stretch").ariaPressed = String(Boolean(player.stretch));
  element("speed").textContent = player.audio.playbackRate === 1 ? "" : `${player.audio.playbackRate}×`;
}

/** @param {number} steps */
function changeSpeed(steps) {
  player.setSpeed(SPEEDS[SPEEDS.indexOf(player.audio.playbackRate) + steps] ?? player.audio.playbackRate);
}

/** @param {() => void} edited @param {() => void} save */
export function bindEditor(edited, save) {
  onEdit = edited;
  button("play").onclick = () => player.toggle();
  button("replay").onclick = () => player.jump(-Infinity);
  button("back").onclick = () => player.jump(-JUMP_SECONDS);
  button("forward").onclick = () => player.jump(JUMP_SECONDS);
  button("stretch").onclick = () => player.toggleStretch(STRETCH_SECONDS);
  button("slower").onclick = () => changeSpeed(-1);
  button("faster").onclick = () => changeSpeed(1);
  button("loop").onclick = () => {
    player.audio.loop = !player.audio.loop;
    if (player.audio.loop && player.audio.paused) player.playFrom(0);
    showControls();
  };
  for (const name of /** @type {Mark[]} */ (Object.keys(MARKS))) {
    button(name).onclick = () => {
      setMark(mark === name ? null : name);
      onEdit();
    };
  }
  box.oninput = () => {
    if (mark === "no_speech" && box.value.trim()) setMark(null);
    onEdit();
  };
  // A phone's keyboard sends no key for Enter, and the Enter that ends an input method's word breaks no line.
  box.onbeforeinput = (event) => {
    if (event.inputType !== "insertLineBreak" && event.inputType !== "insertParagraph") return;
    event.preventDefault();
    save();
  };
}

/** Which words of each side are in their longest common subsequence. @param {string[]} a @param {string[]} b */
function sharedWords(a, b) {
  const isTooLong = a.length * b.length > MAX_COMPARED_PAIRS;
  const shared = [a.map(() => isTooLong), b.map(() => isTooLong)];
  if (isTooLong) return shared;
  const lengths = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      lengths[i][j] = a[i] === b[j] ? lengths[i + 1][j + 1] + 1 : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
    }
  }
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (a[i] === b[j]) shared[0][i++] = shared[1][j++] = true;
    else if (lengths[i + 1][j] >= lengths[i][j + 1]) i++;
    else j++;
  }
  return shared;
}

/** Neither is in the box at first, so that neither is favoured. @param {Label[]} passes */
export function showPasses(passes) {
  element("passes").hidden = passes.length === 0;
  // The segmenter finds words in scripts that have no spaces, too.
  const pieces = passes.map((pass) => [...new Intl.Segmenter([], { granularity: "word" }).segment(pass.text)]);
  const words = pieces.map((side) => side.filter((piece) => piece.isWordLike));
  const [a = [], b = []] = words.map((side) => side.map((word) => word.segment.toLowerCase().replaceAll("’", "'")));
  const shared = sharedWords(a, b);
  passes.forEach((pass, side) => {
    const differing = new Set(words[side].filter((_, index) => !shared[side][index]));
    const line = element(`pass-${side}`);
    line.lang = box.lang;
    line.replaceChildren();
    for (const piece of pieces[side]) {
      line.append(differing.has(piece) ? make("mark", { textContent: piece.segment }) : piece.segment);
    }
    if (pass.mark) line.append(make("em", { textContent: ` (marked ${MARKS[pass.mark]})` }));
    button(`take-${side}`).onclick = () => {
      setLabel(pass);
      onEdit();
      box.focus();
    };
  });
}
