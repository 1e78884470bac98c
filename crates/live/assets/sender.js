// Sends audio to the server. Each sample is kept until the server says that it is on disk, and sent again if need be.

import { MAX_SILENCE_MS, Refusal, Unreachable, Watchdog, abandon } from "./api.js";
import { Problem } from "./page.js";

const RETRY_MS = 500;
/** So many seconds may be unacknowledged on a sound connection, since the server resamples in blocks. */
const IN_FLIGHT = 0.5;
/** With so many seconds waiting, a connection is too slow to count as sound. */
const MAX_LAG = 5;
/** @type {Record<string, string>} */
const REFUSALS = {
  conflict: "Another page is sending this recording's audio. Stop it there first.",
  gone: "Another page took over while this one was cut off.",
};

const newName = () => crypto.randomUUID();

export class Sender {
  name = newName();
  /** What is not yet acknowledged. @type {Int16Array<ArrayBuffer>[]} */
  pieces = [];
  /** In samples from the start of this source: the first of `pieces`, and the end of the last. */
  first = 0;
  total = 0;
  /** How many of `pieces` this connection has had; -1 until the server has said where to go on. */
  sent = -1;
  /** `total` when this connection was told to pause, after which it takes no more. */
  pausedAt = -1;
  isAccepted = false;
  isFinishing = false;
  /** @type {WebSocket | undefined} */
  socket;
  /** @type {Watchdog | undefined} */
  watchdog;
  retry = 0;

  /**
   * @param {(query: Record<string, unknown>) => WebSocket} connect @param {number} rate
   * @param {(isSound: boolean) => void} onConnection
   * @param {(problem: Problem | null) => void} onEnd Called once, with null if all the audio has arrived.
   */
  constructor(connect, rate, onConnection, onEnd) {
    this.connect = connect;
    this.rate = rate;
    this.onConnection = onConnection;
    this.onEnd = onEnd;
    this.open();
  }

  get waitingSeconds() {
    return (this.total - this.first) / this.rate;
  }

  /** @param {Int16Array<ArrayBuffer>} piece */
  add(piece) {
    this.pieces.push(piece);
    this.total += piece.length;
    this.isFinishing = false;
    this.send();
  }

  finish() {
    this.isFinishing = true;
    this.send();
  }

  /** @param {Problem | null} problem */
  end(problem) {
    this.close();
    this.onEnd(problem);
  }

  /** What has not arrived, as a WAV file. */
  unsent() {
    const bytes = 2 * (this.total - this.first);
    const format = new Uint32Array([16, 0x10001, this.rate, 2 * this.rate, 0x100002]);
    const head = ["RIFF", new Uint32Array([36 + bytes]), "WAVEfmt ", format, "data", new Uint32Array([bytes])];
    return new Blob([...head, ...this.pieces], { type: "audio/wav" });
  }

  open() {
    this.socket = this.connect({ source: this.name, sampleRate: this.rate });
    this.watchdog = new Watchdog(MAX_SILENCE_MS, () => this.reconnect());
    this.socket.onclose = () => this.reconnect();
    this.socket.onmessage = ({ data }) => {
      const { type, samples, error } = JSON.parse(data);
      if (type === "ack") this.acknowledge(samples);
      if (type === "error") this.refuse(error);
      if (type !== "ended") return;
      if (this.isFinishing && this.pausedAt === this.total) return this.end(null);
      // The microphone was started again meanwhile.
      this.close();
      this.open();
    };
  }

  close() {
    clearTimeout(this.retry);
    this.watchdog?.stop();
    if (this.socket) abandon(this.socket);
    this.sent = -1;
    this.pausedAt = -1;
  }

  /** Only audio that the server has agreed to take is kept for later. */
  reconnect() {
    if (!this.isAccepted) return this.end(new Unreachable());
    this.close();
    this.onConnection(false);
    this.retry = setTimeout(() => this.open(), RETRY_MS);
  }

  /** @param {{code: string, message: string}} error */
  refuse({ code, message }) {
    if (this.isAccepted && ["conflict", "too_many_requests"].includes(code)) this.reconnect();
    else this.end(code in REFUSALS ? new Problem(REFUSALS[code]) : new Refusal(0, message));
  }

  /** @param {number} samples */
  acknowledge(samples) {
    if (samples < this.first) {
      // The server's data has been put back to an earlier day. What is left goes as a new source.
      this.name = newName();
      this.total -= this.first;
      this.first = 0;
      return this.reconnect();
    }
    const isNew = this.sent < 0;
    // Acknowledgements that stand still show a connection that works one way only.
    if (isNew || samples > this.first || this.waitingSeconds < IN_FLIGHT) this.watchdog?.feed();
    let count = 0;
    while (count < this.pieces.length && this.first + this.pieces[count].length <= samples) {
      this.first += this.pieces[count++].length;
    }
    this.pieces.splice(0, count);
    if (this.pieces.length) {
      this.pieces[0] = this.pieces[0].subarray(samples - this.first);
      this.first = samples;
    }
    this.sent = Math.max(0, this.sent - count);
    this.isAccepted = true;
    this.onConnection(this.waitingSeconds < MAX_LAG);
    this.send();
  }

  send() {
    if (this.sent < 0 || this.pausedAt >= 0 || this.socket?.readyState !== WebSocket.OPEN) return;
    while (this.sent < this.pieces.length) this.socket.send(this.pieces[this.sent++]);
    if (!this.isFinishing) return;
    this.socket.send(JSON.stringify({ type: "pause" }));
    this.pausedAt = this.total;
  }
}
