// The samples of the microphone, or of a file as it plays.

import { Unreachable } from "./api.js";
import { Problem } from "./page.js";

const SECONDS_A_PIECE = 0.05;
/** All that the recogniser uses, and a third of the usual load on the network. */
const SPEECH_RATE = 16_000;
/** @type {Record<string, string>} */
const MICROPHONE_PROBLEMS = {
  NotAllowedError: "The browser was not allowed to use the microphone. Allow it in the site's settings.",
  NotFoundError: "No microphone was found.",
};

/**
 * Contexts that have loaded the tap are kept, so that audio can start again while the server cannot be reached.
 * @type {Map<number | undefined, AudioContext>}
 */
const contexts = new Map();

/** @param {number} [sampleRate] The device's own if absent. */
async function contextAt(sampleRate) {
  const kept = contexts.get(sampleRate);
  const context = kept ?? new AudioContext({ sampleRate });
  context.resume().catch(() => {});
  if (kept) return kept;
  await context.audioWorklet.addModule("/tap.js").catch(() => {
    context.close();
    throw new Unreachable();
  });
  // A phone suspends it for a call.
  context.onstatechange = () => context.resume().catch(() => {});
  contexts.set(sampleRate, context);
  return context;
}

/** @param {MediaStream} microphone */
async function sourceOfMicrophone(microphone) {
  const context = await contextAt(SPEECH_RATE);
  try {
    return context.createMediaStreamSource(microphone);
  } catch {
    // Some browsers take a microphone only at its own rate.
    return (await contextAt()).createMediaStreamSource(microphone);
  }
}

/** @param {HTMLAudioElement} player */
async function sourceOfPlayer(player) {
  const context = await contextAt();
  const source = context.createMediaElementSource(player);
  source.connect(context.destination);
  return source;
}

export class Capture {
  /** @type {(piece: Int16Array<ArrayBuffer>) => void} */
  onPiece = () => {};
  /** The file is over, or the microphone is gone. */
  onEnd = () => {};
  /** @type {MediaStream | undefined} */
  microphone;
  /** @type {HTMLAudioElement | undefined} */
  player;
  /** @type {AudioNode | undefined} */
  source;
  /** @type {AudioWorkletNode | undefined} */
  tap;
  /** @type {number[]} */
  samples = [];

  /** Whether this and `connect` succeed or not, `stop` frees all that they took. @param {File | null} file */
  async acquire(file) {
    if (!isSecureContext) throw new Problem("A browser gives audio only to a page on localhost or HTTPS.");
    if (file) return this.load(file);
    const wanted = { audio: { noiseSuppression: false } };
    this.microphone = await navigator.mediaDevices.getUserMedia(wanted).catch(({ name }) => {
      throw new Problem(MICROPHONE_PROBLEMS[name] ?? "The microphone cannot be opened. Another program may have it.");
    });
    this.microphone.getTracks().forEach((track) => (track.onended = () => this.onEnd()));
  }

  /** @param {File} file */
  async load(file) {
    const player = new Audio(URL.createObjectURL(file));
    this.player = player;
    await new Promise((resolve, reject) => {
      player.oncanplay = resolve;
      player.onerror = () => reject(new Problem(`This browser cannot play ${file.name}.`));
    });
    player.onended = player.onerror = () => this.onEnd();
  }

  /** Starts the flow of pieces, and gives their sample rate. */
  async connect() {
    if (this.player) this.source = await sourceOfPlayer(this.player);
    else this.source = await sourceOfMicrophone(/** @type {MediaStream} */ (this.microphone));
    const { context } = this.source;
    const oneChannel = { channelCount: 1, channelCountMode: /** @type {const} */ ("explicit"), numberOfOutputs: 0 };
    this.tap = new AudioWorkletNode(context, "tap", oneChannel);
    this.tap.port.onmessage = ({ data }) => {
      for (const sample of data) this.samples.push(Math.max(-1, Math.min(1, sample)) * 32767);
      if (this.samples.length >= context.sampleRate * SECONDS_A_PIECE) this.flush();
    };
    this.source.connect(this.tap);
    return context.sampleRate;
  }

  flush() {
    if (this.samples.length) this.onPiece(Int16Array.from(this.samples.splice(0)));
  }

  stop() {
    this.player?.pause();
    if (this.player) URL.revokeObjectURL(this.player.src);
    this.microphone?.getTracks().forEach((track) => track.stop());
    this.source?.disconnect();
    if (this.tap) this.tap.port.onmessage = null;
    this.tap?.port.postMessage("stop");
    this.flush();
  }
}
