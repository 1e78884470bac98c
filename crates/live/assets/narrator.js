// Tells each row once, when it is whole, to a screen reader and to "Read aloud". A later change comes with a cue.

import { textOf } from "./captions.js";
import { element } from "./page.js";
import { standIn } from "./rows.js";

/** @typedef {import("./captions.js").Line} Line */
/** @typedef {{text: string, lang: string}} Phrase */

/** A row that has not grown for this long is told as it is. */
const MAX_WAIT_MS = 3000;
const MAX_KEPT = 20;
/** New terms may change many rows at once, and reading them all would hold up the talk. */
const MAX_CORRECTED_ROWS = 3;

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

/**
 * A line that is hidden or shown at the same confidence has met a new threshold, and is not news. The two lines alone
 * decide, since the page may learn of a threshold and of a correction in either order, or in one reload.
 * @param {Line} before @param {Line} line
 */
const isCorrected = (before, line) =>
  line.text !== before.text && (line.hidden === before.hidden || line.confidence !== before.confidence);

export class Narrator {
  /** The lines that have been told, as last seen, by their `seq`. @type {Line[] | null} */
  told = null;
  isAloud = false;
  timer = 0;
  count = 0;

  /** @param {import("./captions.js").Captions} captions @param {HTMLElement} region */
  constructor(captions, region) {
    this.captions = captions;
    this.region = region;
  }

  /** What was said before the page opened is not told. */
  begin() {
    this.told ??= [...this.captions.lines];
  }

  /** @param {import("./captions.js").Row[]} rows */
  update(rows, isOverdue = false) {
    const { told, captions } = this;
    if (!told) return;
    // The server's history may have become shorter.
    told.splice(captions.lines.length);
    const languageOf = (/** @type {Line[]} */ row) => captions.recording?.language ?? row[0].language ?? "";
    const known = rows.map((row) => row.filter((line) => line.final && line.seq in told));
    const corrected = known.filter((row) => row.some((line) => isCorrected(told[line.seq], line)));
    known.flat().forEach((line) => (told[line.seq] = line));
    if (corrected.length > MAX_CORRECTED_ROWS) {
      this.tell([cue(`Correction: ${corrected.length} lines have changed.`)]);
    } else {
      for (const now of corrected.map((row) => phrases(row, languageOf(row)))) {
        this.tell(now.length ? [cue("Correction:"), ...now] : [cue("Correction: a line was deleted.")]);
      }
    }
    for (const row of rows) {
      const lines = row.filter((line) => line.final);
      const fresh = lines.filter((line) => !(line.seq in told));
      if (fresh.length && (isOverdue || row !== rows.at(-1) || !lines.at(-1)?.continued)) {
        // An added line is blank until the correction that follows it.
        if (fresh[0].kind === "added" && !fresh[0].text) continue;
        this.tell([...(fresh[0].kind === "added" ? [cue("Added line:")] : []), ...phrases(fresh, languageOf(row))]);
        fresh.forEach((line) => (told[line.seq] = line));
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
