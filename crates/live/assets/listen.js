// The listeners' page. Its address ends in #ID.KEY, which a browser sends to no server.

import { Api } from "./api.js";
import { Captions } from "./captions.js";
import { Follower } from "./follow.js";
import { showInvitation } from "./invitation.js";
import { Narrator } from "./narrator.js";
import { byId, element, keepScreenOn, notice } from "./page.js";
import { RowList } from "./rows.js";

const ZOOM_STEP = 1.2;

const query = new URLSearchParams(location.search);
const isProjector = query.has("projector");
const [id, key = ""] = location.hash.slice(1).split(".");
const captions = new Captions(new Api(key), id, query.has("replay"));
const follower = new Follower(byId("scroller"), byId("lines"), byId("back"));
const narrator = new Narrator(captions, byId("announcements"));
const list = new RowList(byId("lines"), ({ text, item, row }) => {
  const isAdded = row[0].kind === "added";
  const isChanged = row.some((line) => line.changed || line.restored || line.deleted);
  item.dir = text.dir;
  item.querySelector("small")?.remove();
  if (isChanged) item.append(element("small", "", isAdded && row[0].text ? "added" : "corrected"));
});

function wireTextSize() {
  const name = isProjector ? "projectorZoom" : "zoom";
  let zoom = 1;
  /** @param {number} wanted */
  const setZoom = (wanted) => {
    zoom = Math.min(3, Math.max(0.5, wanted));
    follower.keep(() => document.body.style.setProperty("--zoom", String(zoom)));
    localStorage.setItem(name, String(zoom));
  };
  /** A browser that keeps nothing refuses its storage. @param {() => void} use */
  const withStorage = (use) => {
    try {
      use();
    } catch {}
  };
  withStorage(() => setZoom(Number(localStorage.getItem(name)) || 1));
  byId("smaller").onclick = () => withStorage(() => setZoom(zoom / ZOOM_STEP));
  byId("larger").onclick = () => withStorage(() => setZoom(zoom * ZOOM_STEP));
}

wireTextSize();
keepScreenOn();
document.body.classList.toggle("projector", isProjector);
addEventListener("hashchange", () => location.reload());
byId("aloud").disabled = !("speechSynthesis" in window);
byId("aloud").onchange = () => {
  narrator.isAloud = byId("aloud").checked;
  speechSynthesis.cancel();
};
byId("full-screen").hidden = !document.fullscreenEnabled;
byId("full-screen").onclick = () => document.documentElement.requestFullscreen();
document.onfullscreenchange = () => document.body.classList.toggle("full-screen", Boolean(document.fullscreenElement));

captions.onRecording = ({ title }) => {
  document.title = byId("title").textContent = title || "Live captions";
  narrator.begin();
  // It is asked for again at the next connection.
  if (isProjector) showInvitation(captions).catch(() => {});
};
captions.onChange = () => {
  const rows = captions.rows();
  if (byId("state").textContent !== captions.stateText) byId("state").textContent = captions.stateText;
  byId("waiting").hidden = rows.length > 0 || captions.recording?.phase !== "notStarted";
  follower.keep(() => list.draw(rows, captions.recording?.language));
  narrator.update(rows);
};
captions.follow().catch(() => {
  captions.onChange = () => {};
  byId("lines").replaceChildren();
  byId("state").textContent = "";
  notice("link", "This link is not whole, or the recording has been deleted.");
});
