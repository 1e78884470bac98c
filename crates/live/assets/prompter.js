// The script, with the speaker's place in it: in the side pane, or over the whole screen as a teleprompter.

import { byId, element } from "./page.js";
import { directionOf } from "./rows.js";

export class Prompter {
  script = "";
  /** @type {HTMLElement[]} */
  words = [];
  position = 0;

  constructor() {
    byId("prompt").onclick = () => this.fillScreen(!byId("prompter").classList.contains("full"));
    addEventListener("keydown", ({ key }) => key === "Escape" && this.fillScreen(false));
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || this.fillScreen(false));
    new ResizeObserver(() => this.scroll("instant")).observe(byId("script"));
  }

  /** An iPhone has no full screen, and gets the whole window. @param {boolean} isFull */
  fillScreen(isFull) {
    byId("prompter").classList.toggle("full", isFull);
    byId("prompt").textContent = isFull ? "Close" : "Teleprompter";
    if (isFull) byId("prompter").requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  }

  /** @param {import("./captions.js").Recording} recording */
  show({ script, scriptPosition, language }) {
    byId("prompter").hidden = !script.trim();
    if (script !== this.script) {
      this.script = script;
      this.position = 0;
      this.words = (script.match(/\P{White_Space}+\p{White_Space}*/gu) ?? []).map((word) => element("span", "", word));
      byId("script").replaceChildren();
      this.words.forEach((word) => byId("script").append(word));
      byId("script").dir = directionOf(language ?? "", script);
    }
    this.move(scriptPosition ?? 0);
  }

  /** @param {number} position */
  move(position) {
    for (let index = Math.min(position, this.position); index <= Math.max(position, this.position); index++) {
      const word = this.words[index];
      if (word) word.className = index < position ? "quiet" : index === position ? "next" : "";
    }
    if (position !== this.position) {
      this.position = position;
      this.scroll("smooth");
    }
  }

  /** @param {ScrollBehavior} behavior */
  scroll(behavior) {
    const word = this.words[this.position] ?? this.words.at(-1);
    if (word) byId("script").scrollTo({ top: word.offsetTop - byId("script").clientHeight / 4, behavior });
  }
}
