// Runs on the audio thread, and passes each block of the first channel to the page.

// TypeScript's DOM library does not have the names of that thread.
const { AudioWorkletProcessor, registerProcessor } = /** @type {any} */ (globalThis);

registerProcessor(
  "tap",
  class extends AudioWorkletProcessor {
    isOn = true;

    constructor() {
      super();
      this.port.onmessage = () => (this.isOn = false);
    }

    /** @param {Float32Array[][]} inputs */
    process([[samples]]) {
      if (samples) this.port.postMessage(samples);
      return this.isOn;
    }
  },
);
