// A recording as the page knows it, kept up to date through every break in the connection.

import { MAX_SILENCE_MS, MAX_WAIT_MS, Refusal, Watchdog, abandon } from "./api.js";
import { sleep } from "./page.js";

/** @typedef {{text: string, start: number, end: number, confidence: number, changed: string | null,
 *   joined?: boolean}} Word */
/** @typedef {{seq: number, start: number, end: number, text: string, confidence: number, final: boolean,
 *   hidden: boolean, changed: boolean, words: Word[], continued?: boolean, kind?: string, language?: string,
 *   restored?: number[], deleted?: number[]}} Line */
/** @typedef {{id: string, event: number, seq: number, from: string, to: string, layer: string, reason: string,
 *   reverts: string | null, partOf?: string}} Correction */
/** @typedef {{id: number, at: number, type: string, line?: Line, correction?: Correction, scriptPosition?: number,
 *   status?: {state: string, phase?: string}}} LiveEvent */
/** @typedef {{id: string, title: string, language: string | null, state: string, phase: string, lastEvent: number,
 *   listenerUrl: string, terms: string[], script: string, scriptPosition: number | null,
 *   confidence: {hideBelow: number, showDrafts: boolean}}} Recording */
/** Words are final a few at a time, and a row is the lines that are read as one. @typedef {Line[]} Row */

/** @type {Record<string, string>} */
const PHASES = {
  notStarted: "Not started",
  live: "● Live",
  interrupted: "Interrupted: the speaker's audio is not arriving",
  paused: "Paused",
  ended: "Ended",
};
/** A row is over after this many seconds, even if more of it was expected. */
const MAX_PAUSE_IN_ROW = 2;
/** Events come in bursts, such as a line and its amendments, and the page is drawn once for each. */
const BURST_MS = 25;

/** @param {Line[]} lines */
export const textOf = (lines) =>
  lines
    .flatMap((line) => line.words)
    .map((word, index) => (index && !word.joined ? " " : "") + word.text)
    .join("");

/** @param {Line | undefined} before @param {Line} line */
const continues = (before, line) => before?.continued && !line.kind && line.start - before.end < MAX_PAUSE_IN_ROW;

export class Captions {
  /** By their `seq`. @type {Line[]} */
  lines = [];
  /** @type {Line | null} */
  draft = null;
  /** @type {Recording | null} */
  recording = null;
  /** The id of the last event, and its time, by which another history with as many events is told from this one. */
  last = 0;
  /** @type {number | null} */
  lastAt = null;
  /** @type {"connecting" | "open" | "lost"} */
  connection = "connecting";
  timer = 0;
  /** @type {(recording: Recording, isReloaded: boolean) => void} */
  onRecording = () => {};
  /** @type {(event: LiveEvent) => void} */
  onEvent = () => {};
  onChange = () => {};

  /** @param {import("./api.js").Api} api @param {string} id */
  constructor(api, id, isReplay = false) {
    this.api = api;
    this.path = `recordings/${encodeURIComponent(id)}`;
    this.isReplay = isReplay;
    this.isStale = true;
  }

  get stateText() {
    if (this.connection !== "open" || !this.recording) return this.recording ? "Reconnecting…" : "Connecting…";
    const { state, phase, lastEvent } = this.recording;
    if (this.isReplay) return this.last < lastEvent ? "Replay" : "Replay finished";
    return state === "behind" ? "● Live, catching up" : PHASES[phase];
  }

  /** In the order of speech; the draft ends the last. @returns {Row[]} */
  rows() {
    const ordered = [...this.lines].sort((a, b) => a.start - b.start || Number(!a.kind) - Number(!b.kind));
    /** @type {Row[]} */
    const rows = [];
    for (const line of this.draft?.end ? [...ordered, this.draft] : ordered) {
      const row = rows.at(-1) ?? [];
      if (continues(row.at(-1), line)) row.push(line);
      else rows.push([line]);
    }
    return rows;
  }

  /** The second at which the row of a line starts. @param {number} seq */
  rowStart(seq) {
    while (this.lines[seq] && continues(this.lines[seq - 1], this.lines[seq])) seq--;
    return this.lines[seq]?.start ?? 0;
  }

  changed() {
    this.timer ||= setTimeout(() => {
      this.timer = 0;
      this.onChange();
    }, BURST_MS);
  }

  /** Waits for the event that a request has made, as long as for the request. @param {number} id */
  async reach(id) {
    for (let tries = 0; this.last < id && tries < MAX_WAIT_MS / BURST_MS; tries++) await sleep(BURST_MS);
  }

  /** Until the server refuses the secret, or no longer has the recording. */
  async follow() {
    for (;;) {
      try {
        await this.refresh();
        if (!this.isStale) await this.listen();
        if (this.isStale) continue;
      } catch (error) {
        if (error instanceof Refusal && [401, 404].includes(error.status)) throw error;
      }
      this.connection = "lost";
      this.changed();
      // At random, so that a hall does not come back all at once.
      await sleep(500 + Math.random() * 1500);
    }
  }

  async refresh() {
    // A transcript does not give the time of its last event, so until that has come it cannot be checked.
    const isReloaded = this.isStale || (this.last > 0 && this.lastAt === null);
    if (isReloaded) {
      const nothing = { lines: [], draft: null, lastEvent: 0 };
      const transcript = this.isReplay ? nothing : await this.api.call(`${this.path}/transcript?marks=true`);
      this.lines = transcript.lines;
      this.draft = transcript.draft;
      this.last = transcript.lastEvent;
      this.lastAt = null;
    }
    /** @type {Recording} */
    const recording = await this.api.call(this.path);
    this.recording = recording;
    this.isStale = recording.lastEvent < this.last;
    this.onRecording(recording, isReloaded);
    this.changed();
  }

  /** It asks for the last event again, to see that the server still has the same. @returns {Promise<void>} */
  listen() {
    const query = { after: Math.max(0, this.last - 1), replay: this.isReplay, heartbeat: true, marks: true };
    const socket = this.api.socket(`${this.path}/events`, query);
    return new Promise((resolve) => {
      const end = () => {
        watchdog.stop();
        abandon(socket);
        resolve();
      };
      const watchdog = new Watchdog(MAX_SILENCE_MS, end);
      socket.onclose = end;
      socket.onmessage = ({ data }) => {
        watchdog.feed();
        const event = /** @type {LiveEvent} */ (JSON.parse(data));
        if (this.connection !== "open" || event.id) this.changed();
        this.connection = "open";
        if (event.id === this.last) {
          this.lastAt ??= event.at;
          this.isStale = event.at !== this.lastAt;
        } else if (event.id) {
          this.take(event);
        }
        if (this.isStale) end();
      };
    });
  }

  /** @param {LiveEvent} event */
  take(event) {
    const { id, at, type, line, status } = event;
    this.last = id;
    this.lastAt = at;
    if (line?.final) this.lines[line.seq] = line;
    if (line && !line.final) this.draft = line;
    if ((type === "transcript.committed" && !line?.kind) || status?.state === "idle") this.draft = null;
    if (status && this.recording) {
      this.recording.state = status.state;
      this.recording.phase = status.phase ?? (status.state === "idle" ? "ended" : "live");
    }
    // The threshold may have changed, and with it every line.
    this.isStale = type === "recording.updated" && !this.isReplay;
    this.onEvent(event);
  }
}
