// What both pages do: call the API, follow the events, and keep the list of lines. Text only ever becomes text nodes.

/** @typedef {{text: string, confidence: number, changed: string | null, joined?: boolean}} Word */
/** @typedef {{seq: number, start: number, end: number, text: string, confidence: number, final: boolean,
 *   hidden: boolean, changed: boolean, words: Word[]}} Line */
/** @typedef {{id: string, seq: number, from: string, to: string, layer: string, reason: string,
 *   reverts: string | null, revertedBy: string | null}} Correction */
/** @typedef {{id: number, type: string, line?: Line, correction?: Correction, scriptPosition?: number,
 *   status?: {state: string, message: string}}} LiveEvent */
/** @typedef {{id: string, title: string, language: string | null, state: string, listenerUrl: string, script: string,
 *   scriptPosition: number | null, confidence: {hideBelow: number, showDrafts: boolean}}} Recording */

/** @type {Record<string, string>} */
const STATES = { idle: "Not live", live: "● Live", behind: "● Live, catching up" };

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @param {unknown} problem */
export function notice(problem) {
  byId("notice").textContent = problem instanceof Error ? problem.message : String(problem);
}

export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export class Api {
  /** @param {string} secret */
  constructor(secret) {
    this.secret = secret;
  }

  /** @param {string} path @param {string} [method] @param {unknown} [body] @returns {Promise<any>} */
  async call(path, method, body) {
    const headers = { Authorization: `Bearer ${this.secret}`, "Content-Type": "application/json" };
    const response = await fetch(`/v1/${path}`, { method, headers, body: JSON.stringify(body) });
    const answer = response.status === 204 ? null : await response.json();
    if (!response.ok) throw new Refusal(response.status, answer.error.message);
    return answer;
  }

  /** @param {string} path @param {Record<string, string>} query */
  url(path, query = {}) {
    return `${location.origin}/v1/${path}?${new URLSearchParams({ ...query, token: this.secret })}`;
  }

  /** @param {string} path @param {Record<string, string>} query */
  socket(path, query) {
    return new WebSocket(this.url(path, query).replace(/^http/, "ws"));
  }
}

export class Captions {
  /** @type {Line[]} */
  lines = [];
  last = 0;
  /** The line that is being edited, which must not be drawn over. */
  held = -1;

  /** @param {Api} api @param {string} id @param {(line: Line) => HTMLElement} draw */
  constructor(api, id, draw) {
    this.api = api;
    this.path = `recordings/${encodeURIComponent(id)}`;
    this.draw = draw;
  }

  /** @param {Line} line */
  show(line) {
    const [list, scroller] = [byId("lines"), byId("scroller")];
    const isAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 60;
    this.lines[line.seq] = line;
    if (line.seq === this.held) return;
    const [old, drawn] = [list.children[line.seq], this.draw(line)];
    const hadFocus = old?.contains(document.activeElement);
    if (old) old.replaceWith(drawn);
    else list.append(drawn);
    if (hadFocus) drawn.focus({ preventScroll: true });
    if (isAtEnd && this.held < 0) scroller.scrollTop = scroller.scrollHeight;
  }

  async load() {
    const { lines, draft, lastEvent } = await this.api.call(`${this.path}/transcript`);
    this.lines = draft ? [...lines, draft] : lines;
    this.held = -1;
    this.last = lastEvent;
    byId("lines").replaceChildren(...this.lines.map(this.draw));
    byId("scroller").scrollTop = byId("scroller").scrollHeight;
  }

  /** @param {LiveEvent} event */
  take(event) {
    this.last = event.id;
    if (event.line) this.show(event.line);
    if (event.status) byId("state").textContent = STATES[event.status.state];
    if (event.status?.state === "idle" && this.lines.at(-1)?.final === false) {
      this.lines.pop();
      byId("lines").lastElementChild?.remove();
    }
  }

  /**
   * Follows the recording for good; after a break it goes on from the last event that it saw.
   * @param {(recording: Recording) => void} onRecording @param {(event: LiveEvent) => void} onEvent
   */
  async follow(onRecording, onEvent, isReplay = false) {
    for (let isStale = !isReplay; ; ) {
      try {
        const recording = await this.api.call(this.path);
        onRecording(recording);
        if (isStale) await this.load();
        byId("state").textContent = STATES[recording.state];
        isStale = await this.listen(onEvent, isReplay);
        if (isStale) continue;
      } catch (error) {
        if (error instanceof Refusal && [401, 404].includes(error.status)) throw error;
      }
      byId("state").textContent = "Reconnecting…";
      // At random, so that a hall does not come back all at once.
      await new Promise((resolve) => setTimeout(resolve, 500 + Math.random() * 1500));
    }
  }

  /**
   * True if the threshold changed, and so every line may have.
   * @param {(event: LiveEvent) => void} onEvent @param {boolean} isReplay @returns {Promise<boolean>}
   */
  listen(onEvent, isReplay) {
    const socket = this.api.socket(`${this.path}/events`, { after: String(this.last), replay: String(isReplay) });
    return new Promise((resolve) => {
      socket.onclose = () => resolve(false);
      socket.onmessage = ({ data }) => {
        const event = /** @type {LiveEvent} */ (JSON.parse(data));
        this.take(event);
        onEvent(event);
        if (event.type !== "recording.updated" || isReplay) return;
        socket.onmessage = null;
        socket.close();
        resolve(true);
      };
    });
  }
}

/** @param {Line} line @param {(word: Word) => string} classOf */
export function drawWords(line, classOf) {
  return line.words.flatMap((word, index) => {
    const span = element("span", classOf(word), word.text);
    span.dataset.word = String(index);
    return index === 0 || word.joined ? [span] : [" ", span];
  });
}
