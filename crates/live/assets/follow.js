// Keeps the newest words in view, or else the place that the reader has scrolled to.

/** A scroll of less than this share of the pane is a slip of the thumb. */
const SLACK = 0.3;
/** The pane is not moved under a finger, nor this soon after a scroll. */
const REST_MS = 800;

export class Follower {
  isFollowing = true;
  isTouched = false;
  /** The row at the top, and the share of it that is out of view. @type {{row: HTMLElement, share: number} | null} */
  anchor = null;
  /** As this left them. A scroll that comes with a new size is the browser's, not the reader's. */
  top = 0;
  size = "";
  resting = 0;

  /**
   * @param {HTMLElement} pane
   * @param {HTMLElement} list @param {HTMLElement} back The button that goes back to live.
   */
  constructor(pane, list, back) {
    this.pane = pane;
    this.list = list;
    this.back = back;
    pane.addEventListener("scroll", () => this.noticeScroll());
    pane.addEventListener("focusout", () => setTimeout(() => this.keep(() => {})));
    for (const name of ["touchstart", "touchend", "touchcancel"]) {
      pane.addEventListener(name, () => (this.isTouched = name === "touchstart"), { passive: true });
    }
    // A touch that began on a line that is since redrawn never tells of its end.
    const letGo = () => (this.isTouched = false);
    pane.addEventListener("touchstart", () => setTimeout(letGo, 4 * REST_MS), { passive: true });
    new ResizeObserver(() => this.place()).observe(pane);
    back.onclick = () => this.resume();
  }

  resume() {
    clearTimeout(this.resting);
    this.resting = 0;
    this.isFollowing = true;
    this.place();
  }

  /** Makes a change that may move the text. @param {() => void} change */
  keep(change) {
    this.noticeScroll();
    change();
    this.place();
  }

  get isTyping() {
    return this.pane.contains(document.activeElement) && document.activeElement?.matches("input, textarea");
  }

  get currentSize() {
    return `${this.pane.clientWidth} ${this.pane.clientHeight}`;
  }

  noticeScroll() {
    const { scrollTop, scrollHeight, clientHeight } = this.pane;
    if (this.currentSize !== this.size || Math.abs(scrollTop - this.top) < 1) return;
    this.top = scrollTop;
    if (!this.isTyping) this.isFollowing = scrollHeight - clientHeight - scrollTop <= SLACK * clientHeight;
    this.back.hidden = this.isFollowing;
    const rows = /** @type {HTMLElement[]} */ ([...this.list.children]);
    const row = rows.find((row) => row.offsetTop + row.offsetHeight > scrollTop);
    this.anchor = row ? { row, share: (scrollTop - row.offsetTop) / row.offsetHeight } : null;
    clearTimeout(this.resting);
    this.resting = setTimeout(() => {
      this.resting = 0;
      this.keep(() => {});
    }, REST_MS);
  }

  place() {
    const isResized = this.currentSize !== this.size;
    if (isResized || !(this.resting || this.isTouched)) {
      if (this.isFollowing && !this.isTyping) {
        this.pane.scrollTop = this.pane.scrollHeight;
      } else if (!this.isFollowing && this.anchor?.row.isConnected) {
        this.pane.scrollTop = this.anchor.row.offsetTop + this.anchor.share * this.anchor.row.offsetHeight;
      }
    }
    this.top = this.pane.scrollTop;
    this.size = this.currentSize;
    this.back.hidden = this.isFollowing;
  }
}
