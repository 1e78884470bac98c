// The controls that start and stop the audio, and what the host is told of its way to the server.

import { Unreachable, Watchdog } from "./api.js";
import { Capture } from "./capture.js";
import { button, byId, element, explain, notice, saveFile } from "./page.js";
import { Sender } from "./sender.js";

const MAX_START_MS = 10_000;

export class Sources {
  /** @type {Capture | null} */
  capture = null;
  /** It outlives the capture until the server has everything. @type {Sender | null} */
  sender = null;
  isFile = false;
  /** Resolves when `sender` has ended. */
  delivered = Promise.resolve();
  waiting = element("span", "");

  /** @param {import("./captions.js").Captions} captions */
  constructor(captions) {
    this.captions = captions;
    // It changes every second, which a screen reader need not hear.
    this.waiting.ariaLive = "off";
    byId("microphone").onclick = () => this.start(null);
    byId("file").onchange = () => [...(byId("file").files ?? [])].forEach((file) => this.start(file));
    byId("stop").onclick = () => this.stop();
  }

  showControls() {
    // The microphone can go on with a sender that still has its earlier audio.
    byId("microphone").disabled = Boolean(this.capture || (this.sender && this.isFile));
    byId("file").disabled = Boolean(this.capture || this.sender);
    byId("stop").disabled = !this.capture;
    if (!this.capture) byId("file").value = "";
    onbeforeunload = this.capture || this.sender ? (event) => event.preventDefault() : null;
  }

  /** @param {File | null} file */
  async start(file) {
    const capture = new Capture();
    this.capture = capture;
    this.isFile = Boolean(file);
    this.showControls();
    if (!this.sender) notice("audio");
    /** @param {unknown} error */
    const fail = (error) => {
      if (this.capture !== capture) return;
      notice("audio", explain(error));
      this.stop();
    };
    const watchdog = new Watchdog(MAX_START_MS, () => fail(new Unreachable()));
    watchdog.stop();
    try {
      // The person may take any time over the browser's question, so only what follows is timed.
      await capture.acquire(file);
      watchdog.feed();
      const rate = await capture.connect();
      watchdog.stop();
      if (this.capture !== capture) return;
      this.sender ??= this.newSender(rate);
      capture.onPiece = (piece) => {
        this.sender?.add(piece);
        this.showWaiting();
      };
      capture.onEnd = () => {
        if (!file) notice("action", "The microphone has stopped. Start it again to go on.");
        this.stop();
      };
      await capture.player?.play();
    } catch (error) {
      fail(error);
    } finally {
      watchdog.stop();
      // Stop may have come while it was opening.
      if (this.capture !== capture) capture.stop();
    }
  }

  stop() {
    this.capture?.stop();
    this.capture = null;
    this.sender?.finish();
    this.showControls();
  }

  /** For a recording that is gone. */
  abandon() {
    this.sender?.end(null);
    this.stop();
  }

  showWaiting() {
    const text = `${Math.round(this.sender?.waitingSeconds ?? 0)} s`;
    if (this.waiting.textContent !== text) this.waiting.textContent = text;
  }

  /** @param {number} rate */
  newSender(rate) {
    const { api, path } = this.captions;
    const save = () => button("Save that audio", "As a WAV file", () => saveFile(sender.unsent(), "unsent.wav"));
    let wasSound = true;
    let onDelivered = () => {};
    this.delivered = new Promise((resolve) => (onDelivered = resolve));
    /** @param {boolean} isSound */
    const onConnection = (isSound) => {
      if (isSound === wasSound) return;
      wasSound = isSound;
      const kept = " of audio are kept on this page and will be sent, so leave it open. ";
      notice("audio", ...(isSound ? [] : ["The connection is lost or slow. ", this.waiting, kept, save()]));
    };
    /** @param {Error | null} problem */
    const onEnd = (problem) => {
      this.showWaiting();
      const hasUnsent = sender.isAccepted && sender.waitingSeconds >= 1;
      const rest = hasUnsent ? [` ${this.waiting.textContent} of audio did not arrive. `, save()] : [];
      notice("audio", ...(problem ? [problem.message, ...rest] : []));
      this.sender = null;
      if (problem) this.stop();
      this.showControls();
      onDelivered();
    };
    /** @type {Sender} */
    const sender = new Sender((query) => api.socket(`${path}/audio`, query), rate, onConnection, onEnd);
    return sender;
  }
}
