// Requests and sockets. On bad Wi-Fi a connection more often falls silent than closes, so each has a timeout.

import { Problem } from "./page.js";

/** Without a byte for this long, a connection is given up. The server sends a heartbeat at least every 2 s. */
export const MAX_SILENCE_MS = 6000;
/** The server may take a while over a request, such as new terms for a long talk. */
export const MAX_WAIT_MS = 10_000;

export class Unreachable extends Problem {
  constructor() {
    super("The server cannot be reached. Check the connection, and try again.");
  }
}

export class Refusal extends Problem {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    // The API counts lines, which the pages do not.
    const reason = message.replace(/^line \d+: /, "");
    super(`${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`);
    this.status = status;
  }
}

/** Calls `onSilence` unless it is fed in time. */
export class Watchdog {
  timer = 0;

  /** @param {number} milliseconds @param {() => void} onSilence */
  constructor(milliseconds, onSilence) {
    this.milliseconds = milliseconds;
    this.onSilence = onSilence;
    this.feed();
  }

  feed() {
    this.stop();
    this.timer = setTimeout(this.onSilence, this.milliseconds);
  }

  stop() {
    clearTimeout(this.timer);
  }
}

/** Closing takes long where the other end is gone, so nothing waits for it. @param {WebSocket} socket */
export function abandon(socket) {
  socket.onmessage = socket.onclose = null;
  socket.close();
}

export class Api {
  /** @param {string} secret */
  constructor(secret) {
    this.secret = secret;
  }

  /** @param {string} path @param {string} [method] @param {unknown} [body] @returns {Promise<any>} */
  async call(path, method, body) {
    const answer = await this.file(path, method, body);
    if (!answer.size) return null;
    // The sign-in page of a hall's Wi-Fi answers in the server's place.
    if (answer.type !== "application/json") throw new Unreachable();
    return JSON.parse(await answer.text());
  }

  /**
   * The secret goes in a header, never in an address.
   * @param {string} path @param {string} [method] @param {unknown} [body]
   */
  async file(path, method, body) {
    if (!/^[!-~]+$/.test(this.secret)) throw new Refusal(401, "this needs a token");
    const controller = new AbortController();
    const watchdog = new Watchdog(MAX_WAIT_MS, () => controller.abort());
    const headers = { Authorization: `Bearer ${this.secret}`, "Content-Type": "application/json" };
    try {
      const request = { method, headers, body: JSON.stringify(body), signal: controller.signal };
      const response = await fetch(`/v1/${path}`, request);
      if (!response.ok) throw new Refusal(response.status, (await response.json()).error.message);
      const watched = new TransformStream({
        transform(chunk, stream) {
          watchdog.feed();
          stream.enqueue(chunk);
        },
      });
      return await new Response(response.body?.pipeThrough(watched), { headers: response.headers }).blob();
    } catch (error) {
      throw error instanceof Refusal ? error : new Unreachable();
    } finally {
      watchdog.stop();
    }
  }

  /** @param {string} path @param {Record<string, unknown>} query */
  socket(path, query) {
    const pairs = Object.entries({ ...query, token: this.secret }).map(([name, value]) => [name, String(value)]);
    return new WebSocket(`${location.origin.replace(/^http/, "ws")}/v1/${path}?${new URLSearchParams(pairs)}`);
  }
}
