// The microphone as it is, with none of the browser's processing, which would change what systems are tested on.

/** @typedef {"silent" | "quiet" | "good" | "loud"} Level */

const MAX_SECONDS = 120;
/** The server takes 24 MiB. */
const MAX_SAMPLES = 12_000_000;
/** People stop the recording while they are still saying the last sound. */
const TAIL_SECONDS = 0.3;
/** 30 dB under full scale. */
const QUIET_PEAK = 1036;
/** As the audio reader of `bench` finds clipping. */
const FULL_SCALE = 0.975 * 32768;
const CLIPPED_SHARE = 0.001;

const peakOf = (/** @type {Int16Array} */ block) => block.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);

/** @param {Int16Array[]} blocks @returns {Level} */
export function levelOf(blocks) {
  const peak = Math.max(0, ...blocks.map(peakOf));
  const isClipped = (/** @type {number} */ sample) => Math.abs(sample) >= FULL_SCALE;
  const clipped = blocks.reduce((sum, block) => sum + block.filter(isClipped).length, 0);
  if (peak === 0) return "silent";
  return clipped >= countOf(blocks) * CLIPPED_SHARE ? "loud" : peak < QUIET_PEAK ? "quiet" : "good";
}

/** @param {Int16Array[]} blocks @param {number} rate */
function wavOf(blocks, rate) {
  const size = blocks.reduce((sum, block) => sum + block.byteLength, 0);
  const wav = new ArrayBuffer(44 + size);
  new TextEncoder().encodeInto("RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0........\x02\0\x10\0data", new Uint8Array(wav));
  const header = new DataView(wav);
  for (const [at, value] of [[4, 36 + size], [24, rate], [28, 2 * rate], [40, size]]) header.setUint32(at, value, true);
  const samples = new Int16Array(wav, 44);
  blocks.forEach((block, index) => samples.set(block, index * block.length));
  return wav;
}

export class Microphone {
  /** @type {{context: AudioContext, stream: MediaStream} | null} */
  #device = null;
  /** @type {{blocks: Int16Array[], lastSample: number, end: () => void} | null} */
  #take = null;

  /** @param {(block: Int16Array, decibels: number, takeSeconds: number) => void} onBlock */
  constructor(onBlock) {
    this.onBlock = onBlock;
  }

  /** Also after a phone has taken the microphone away, as it does for a call. Throws a message for the speaker. */
  async open() {
    if (this.#device?.stream.active) return this.#device.context.resume();
    if (!isSecureContext) {
      throw new Error("A browser gives the microphone only over HTTPS. Start the server with --cert and --key.");
    }
    this.close();
    // Safari starts a context only while a touch is being handled.
    const context = new AudioContext();
    const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
    const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch((error) => {
      context.close();
      throw new Error(`The microphone could not be opened (${error.message}). Allow it for this page, and try again.`);
    });
    await context.audioWorklet.addModule("/tap.js");
    const tap = new AudioWorkletNode(context, "tap", { channelCount: 1, channelCountMode: "explicit" });
    tap.port.onmessage = ({ data }) => this.#add(data, context.sampleRate);
    // The tap's output is silent. Some browsers run only the nodes that lead to the speakers.
    context.createMediaStreamSource(stream).connect(tap).connect(context.destination);
    stream.getTracks().forEach((track) => (track.onended = () => this.#take?.end()));
    this.#device = { context, stream };
    await context.resume();
  }

  close() {
    this.#take?.end();
    this.#device?.stream.getTracks().forEach((track) => track.stop());
    this.#device?.context.close();
    this.#device = null;
  }

  /** Resolves after `stop`, or at the limit. */
  async record() {
    const rate = this.#device?.context.sampleRate ?? 0;
    /** @type {Int16Array[]} */
    const blocks = [];
    const limit = Math.min(MAX_SECONDS * rate, MAX_SAMPLES);
    await new Promise((resolve) => (this.#take = { blocks, lastSample: limit, end: () => resolve(null) }));
    this.#take = null;
    return { wav: wavOf(blocks, rate), level: levelOf(blocks), isCut: countOf(blocks) >= limit };
  }

  stop() {
    const take = this.#take;
    if (!take || this.#device?.context.state !== "running") return take?.end();
    take.lastSample = Math.min(take.lastSample, countOf(take.blocks) + TAIL_SECONDS * this.#device.context.sampleRate);
  }

  /** @param {Int16Array} block @param {number} rate */
  #add(block, rate) {
    this.#take?.blocks.push(block);
    const count = countOf(this.#take?.blocks ?? []);
    this.onBlock(block, 20 * Math.log10(Math.max(1, peakOf(block)) / 32768), count / rate);
    if (this.#take && count >= this.#take.lastSample) this.#take.end();
  }
}

/** @param {Int16Array[]} blocks All of one length. */
function countOf(blocks) {
  return blocks.length * (blocks[0]?.length ?? 0);
}
