// The listeners' page. Its address ends in #ID.KEY, which a browser sends to no server.

import { Api, Captions, byId, drawWords, element, notice } from "./captions.js";

/** @param {import("./captions.js").Line} line */
function draw(line) {
  const words = drawWords(line, (word) => (word.changed ? "changed" : ""));
  const item = element("li", !line.final ? "draft" : line.hidden ? "unclear" : "", ...(words.length ? words : [line.text]));
  if (!line.final && !words.length && line.end > 0) item.append("…");
  if (line.changed) item.append(element("small", "", "corrected"));
  // A screen reader would repeat each draft.
  return Object.assign(item, { dir: "auto", ariaHidden: String(!line.final) });
}

const [id, key = ""] = location.hash.slice(1).split(".");
const captions = new Captions(new Api(key), id, draw);
/** @type {Set<number>} */
const unspoken = new Set();
let zoom = 1;

/** A line is read as it stands when its turn comes, so a quick correction is what is heard. */
function speak() {
  const [seq] = unspoken;
  if (seq === undefined || speechSynthesis.speaking) return;
  unspoken.delete(seq);
  const line = captions.lines[seq];
  if (line.hidden || !line.text) return speak();
  const utterance = Object.assign(new SpeechSynthesisUtterance(line.text), { lang: byId("lines").lang });
  utterance.onend = utterance.onerror = speak;
  speechSynthesis.speak(utterance);
}

byId("aloud").disabled = !("speechSynthesis" in window);
byId("aloud").onchange = () => {
  unspoken.clear();
  speechSynthesis.cancel();
};
for (const [name, factor] of Object.entries({ smaller: 1 / 1.2, larger: 1.2 })) {
  byId(name).onclick = () => {
    zoom = Math.min(3, Math.max(0.5, zoom * factor));
    document.body.style.setProperty("--zoom", String(zoom));
    byId("scroller").scrollTop = byId("scroller").scrollHeight;
  };
}
addEventListener("hashchange", () => location.reload());

captions
  .follow(
    ({ title, language }) => {
      document.title = byId("title").textContent = title || "Live captions";
      byId("lines").lang = language ?? "";
    },
    ({ type, line }) => {
      if (!byId("aloud").checked || !line || !["transcript.committed", "transcript.corrected"].includes(type)) return;
      unspoken.add(line.seq);
      // The layers' changes follow a line at once.
      setTimeout(speak, 150);
    },
    new URLSearchParams(location.search).has("replay"),
  )
  .catch(() => {
    byId("lines").replaceChildren();
    byId("state").textContent = "";
    notice("This link is not whole, or the recording has been deleted.");
  });
