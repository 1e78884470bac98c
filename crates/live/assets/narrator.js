// Tells each row once, when it is whole, to a screen reader and to "Read aloud". A later change comes with a cue.

import { textOf } from "./captions.js";
import { element } from "./page.js";
import { standIn } from "./rows.js";

/** @typedef {import("./captions.js").Line} Line */
/** @typedef {{text: string, lang: string}} Phrase */

/** A row that has not grown for this long is told as it is. */
const MAX_WAIT_MS = 3000;
const MAX_KEPT = 20;

/** @param {string} text */
const cue = (text) => ({ text, lang: "en" });

/** @param {Line[]} lines @param {string} lang */
function phrases(lines, lang) {
  /** @type {Line[][]} */
  const runs = [];
  for (const line of lines.filter((line) => line.words.length || standIn(line))) {
    const run = runs.at(-1);
    if (run && standIn(run[0]) === standIn(line)) run.push(line);
    else runs.push([line]);
  }
  return runs.map((run) => (standIn(run[0]) ? cue(`${standIn(run[0])}.`) : { text: textOf(run), lang }));
}

export class Narrator {
  /** The text of each line as it was told, by its `seq`. @type {string[] | null} */
  told = null;
  isAloud = false;
  timer = 0;
  count = 0;

  /** @param {import("./captions.js").Captions} captions @param {HTMLElement} region */
  constructor(captions, region) {
    this.captions = captions;
    this.region = region;
  }

  /** What was said before the page opened is not told, nor what a new threshold shows or hides. */
  acceptReload() {
    const { lines } = this.captions;
    const told = this.told;
    this.told = [];
    for (const { seq, text } of lines) if (!told || seq in told) this.told[seq] = text;
  }

  /** @param {import("./captions.js").Row[]} rows */
  update(rows, isOverdue = false) {
    const { told, captions } = this;
    if (!told) return;
    for (const row of rows) {
      const lines = row.filter((line) => line.final);
      const known = lines.filter((line) => line.seq in told);
      const fresh = lines.filter((line) => !(line.seq in told));
      const lang = captions.recording?.language ?? row[0].language ?? "";
      if (known.some((line) => line.text !== told[line.seq])) {
        const now = phrases(known, lang);
        this.tell(now.length ? [cue("Correction:"), ...now] : [cue("Correction: a line was deleted.")]);
        known.forEach((line) => (told[line.seq] = line.text));
      }
      if (fresh.length && (isOverdue || row !== rows.at(-1) || !lines.at(-1)?.continued)) {
        // An added line is blank until the correction that follows it.
        if (fresh[0].kind === "added" && !fresh[0].text) continue;
        this.tell([...(fresh[0].kind === "added" ? [cue("Added line:")] : []), ...phrases(fresh, lang)]);
        fresh.forEach((line) => (told[line.seq] = line.text));
      }
    }
    if (captions.lines.length === this.count) return;
    this.count = captions.lines.length;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.update(captions.rows(), true), MAX_WAIT_MS);
  }

  /** @param {Phrase[]} all */
  tell(all) {
    if (!all.length) return;
    const spans = all.map(({ text, lang }) => Object.assign(element("span", "", `${text} `), { lang }));
    this.region.append(element("p", "", ...spans));
    if (this.region.children.length > MAX_KEPT) this.region.firstElementChild?.remove();
    if (!this.isAloud) return;
    for (const { text, lang } of all) {
      speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang }));
    }
  }
}
