// Runs on the audio thread, and hands the microphone's samples to the page in blocks.

const BLOCK = 2048;
// TypeScript has no names for that thread.
const scope = /** @type {any} */ (globalThis);

class Tap extends scope.AudioWorkletProcessor {
  block = new Int16Array(BLOCK);
  filled = 0;

  /** @param {Float32Array[][]} inputs */
  process(inputs) {
    for (const sample of inputs[0][0] ?? []) {
      this.block[this.filled++] = Math.round(Math.max(-1, Math.min(1, sample)) * 32767);
      if (this.filled < BLOCK) continue;
      this.port.postMessage(this.block);
      this.filled = 0;
    }
    return true;
  }
}

scope.registerProcessor("tap", Tap);
