// Plays a WAV file of 16-bit mono samples, and draws it.

const HEADER_BYTES = 44;
/** A pause seldom falls between two words, so playing goes on from a little earlier. */
const RESUME_SECONDS = 0.7;

/** @param {number} seconds */
function clock(seconds) {
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

export class Player {
  audio = new Audio();
  seconds = 0;
  /** The stretch that is repeated, in seconds. @type {[number, number] | null} */
  stretch = null;
  #samples = new Int16Array();
  /** The peak of each bar, from 0 to 1. @type {number[]} */
  #peaks = [];
  #frame = 0;

  /** @param {HTMLCanvasElement} canvas @param {HTMLElement} time @param {() => void} onChange */
  constructor(canvas, time, onChange) {
    this.canvas = canvas;
    this.time = time;
    this.onChange = onChange;
    for (const name of ["play", "pause", "seeked", "ratechange"]) {
      this.audio.addEventListener(name, () => this.#update());
    }
    this.audio.ontimeupdate = () => this.#keepInStretch();
    this.audio.onended = () => this.stretch && this.playFrom(this.stretch[0]);
    canvas.onmousedown = (event) => event.preventDefault();
    canvas.onclick = (event) => {
      this.stretch = null;
      this.playFrom((event.offsetX / canvas.clientWidth) * this.seconds);
    };
    new ResizeObserver(() => this.#measure()).observe(canvas);
  }

  /** @param {ArrayBuffer | null} wav */
  load(wav) {
    this.audio.pause();
    URL.revokeObjectURL(this.audio.src);
    this.stretch = null;
    this.#samples = wav ? new Int16Array(wav, HEADER_BYTES, (wav.byteLength - HEADER_BYTES) >> 1) : new Int16Array();
    this.seconds = wav ? this.#samples.length / new DataView(wav).getUint32(24, true) : 0;
    if (wav) this.audio.src = URL.createObjectURL(new Blob([wav], { type: "audio/wav" }));
    else this.audio.removeAttribute("src");
    this.audio.load();
    this.#measure();
  }

  /** @param {number} seconds */
  playFrom(seconds) {
    if (!this.seconds) return;
    this.audio.currentTime = Math.max(0, Math.min(seconds, this.seconds));
    // A browser refuses to play before the first key or touch, and the button then says Play.
    this.audio.play().catch(() => {});
  }

  toggle() {
    if (!this.audio.paused) this.audio.pause();
    else this.playFrom(this.audio.ended ? 0 : this.audio.currentTime - RESUME_SECONDS);
  }

  /** @param {number} seconds */
  jump(seconds) {
    this.stretch = null;
    const target = this.audio.currentTime + seconds;
    if (target < this.seconds) this.playFrom(target);
  }

  /** Repeats what was just heard, or stops doing so. @param {number} seconds */
  toggleStretch(seconds) {
    const end = Math.min(Math.max(this.audio.currentTime, seconds), this.seconds);
    this.stretch = this.stretch ? null : [Math.max(0, end - seconds), end];
    if (this.stretch) this.playFrom(this.stretch[0]);
    this.#update();
  }

  /** It holds for later clips too. @param {number} speed */
  setSpeed(speed) {
    this.audio.defaultPlaybackRate = speed;
    this.audio.playbackRate = speed;
  }

  #keepInStretch() {
    if (this.stretch && this.audio.currentTime > this.stretch[1] + 0.01) this.audio.currentTime = this.stretch[0];
  }

  #update() {
    this.#draw();
    this.onChange();
  }

  #measure() {
    this.canvas.width = this.canvas.clientWidth * devicePixelRatio;
    this.canvas.height = this.canvas.clientHeight * devicePixelRatio;
    const bars = this.seconds ? Math.floor(this.canvas.clientWidth / 3) : 0;
    const size = this.#samples.length / bars;
    this.#peaks = Array.from({ length: bars }, (_, bar) => {
      const piece = this.#samples.subarray(bar * size, (bar + 1) * size);
      return piece.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0) / 32768;
    });
    this.#update();
  }

  #draw() {
    const { width, height } = this.canvas;
    const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    const style = getComputedStyle(this.canvas);
    const place = (/** @type {number} */ seconds) => (seconds / this.seconds) * width;
    const now = place(this.audio.currentTime);
    const step = width / this.#peaks.length;
    pen.clearRect(0, 0, width, height);
    pen.fillStyle = style.getPropertyValue("--mark");
    if (this.stretch) pen.fillRect(place(this.stretch[0]), 0, place(this.stretch[1] - this.stretch[0]), height);
    const heard = style.getPropertyValue("--accent");
    const unheard = style.getPropertyValue("--wave");
    this.#peaks.forEach((peak, bar) => {
      const tall = Math.max(devicePixelRatio, peak ** 0.7 * height * 0.95);
      pen.fillStyle = bar * step < now ? heard : unheard;
      pen.fillRect(bar * step, (height - tall) / 2, step * 0.7, tall);
    });
    pen.fillStyle = style.getPropertyValue("--ink");
    pen.fillRect(now - devicePixelRatio, 0, devicePixelRatio, height);
    this.time.textContent = this.seconds ? `${clock(this.audio.currentTime)} / ${clock(this.seconds)}` : "";
    cancelAnimationFrame(this.#frame);
    if (this.audio.paused) return;
    this.#frame = requestAnimationFrame(() => {
      this.#keepInStretch();
      this.#draw();
    });
  }
}
