// The host's page: signing in, and the controls around a recording's lines.

import { Api, Refusal } from "./api.js";
import { Captions } from "./captions.js";
import { Editing } from "./editing.js";
import { Follower } from "./follow.js";
import { History } from "./history.js";
import { showInvitation } from "./invitation.js";
import { Problem, attempt, button, byId, explain, keepScreenOn, notice, saveFile, sleep } from "./page.js";
import { Prompter } from "./prompter.js";
import { Sources } from "./sources.js";
import { showStart, termsIn } from "./start.js";

/** @typedef {import("./captions.js").Recording} Recording */

const api = new Api(sessionStorage.token ?? "");
let onToken = () => {};

/** The page is never loaded again for a token, since it may hold audio that waits. @param {string} token */
function useToken(token) {
  api.secret = sessionStorage.token = token;
  onToken();
}

/** The token comes after the #, and leaves the address at once: the page may be on a projector. */
function takeTokenFromAddress() {
  if (location.hash) useToken(location.hash.slice(1));
  history.replaceState(null, "", location.pathname + location.search);
}

/** Asks for the token whenever the server refuses it. @param {() => Promise<void>} work */
async function signedIn(work) {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Refusal)) {
        notice("server", explain(error));
        await sleep(2000);
        continue;
      }
      if (error.status !== 401) throw error;
    }
    notice("server", ...(api.secret ? ["That token is not this server's."] : []));
    byId("sign-in").hidden = false;
    await new Promise((resolve) => (onToken = () => resolve(null)));
    byId("sign-in").hidden = true;
    notice("server");
  }
}

/**
 * Gives the function that shows a recording's settings. A field that is being typed in keeps its text.
 * @param {Captions} captions
 */
function wireSettings(captions) {
  const fields = { title: byId("new-title"), terms: byId("new-terms"), script: byId("new-script") };
  const change = (/** @type {object} */ body) => attempt(() => api.call(captions.path, "PATCH", body));
  const showHiding = () => {
    byId("threshold").value = String(captions.recording?.confidence.hideBelow);
    byId("drafts").checked = Boolean(captions.recording?.confidence.showDrafts);
  };
  byId("threshold").onchange = byId("drafts").onchange = async () => {
    const confidence = { hideBelow: byId("threshold").valueAsNumber, showDrafts: byId("drafts").checked };
    const isValid = byId("threshold").reportValidity();
    if (!isValid || !(await change({ confidence }))) showHiding();
  };
  byId("settings").oninput = () => (byId("saved").textContent = "");
  byId("settings").onsubmit = async (event) => {
    event.preventDefault();
    const changed = Object.entries(fields).filter(([, field]) => field.value !== field.defaultValue);
    const typed = changed.map(([name, field]) => ({ name, field, text: field.value }));
    const body = Object.fromEntries(typed.map(({ name, text }) => [name, name === "terms" ? termsIn(text) : text]));
    if (typed.length && !(await change(body))) return;
    typed.forEach(({ field, text }) => (field.defaultValue = text));
    byId("saved").textContent = "Saved";
  };
  return (/** @type {Recording} */ { title, terms, script }) => {
    showHiding();
    /** @type {[HTMLInputElement, string][]} */
    const stored = [
      [fields.title, title],
      [fields.terms, terms.join("\n")],
      [fields.script, script.replace(/\r\n?/g, "\n")],
    ];
    for (const [field, text] of stored) {
      if (field.value === field.defaultValue) field.value = text;
      field.defaultValue = text;
    }
  };
}

/** Buttons, since a link would have to hold the host's token. @param {Captions} captions */
function wireDownloads(captions) {
  const transcripts = ["srt", "vtt", "txt", "jsonl"].map((format) => [format, format, `transcript?format=${format}`]);
  for (const [label, ending, route] of [...transcripts, ["wav", "wav", "audio"], ["full log", "json", "export"]]) {
    const name = () => `${captions.recording?.title || captions.recording?.id}.${ending}`;
    const download = async () => saveFile(await api.file(`${captions.path}/${route}`), name());
    byId("downloads").append(button(label, `Download as .${ending}`, () => attempt(download)));
  }
}

/** @param {Captions} captions @param {Sources} sources @param {Editing} editing */
function wireActions(captions, sources, editing) {
  byId("copy").onclick = () =>
    attempt(async () => {
      getSelection()?.selectAllChildren(byId("link"));
      try {
        await navigator.clipboard.writeText(byId("link").textContent);
      } catch {
        throw new Problem("The browser does not let this page copy. The link is selected, for you to copy it.");
      }
    });
  byId("end").onclick = () =>
    attempt(async () => {
      sources.stop();
      await sources.delivered;
      await api.call(captions.path, "PATCH", { ended: true });
    });
  byId("delete").onclick = () => {
    if (!confirm("Delete its audio, lines and history for good?")) return;
    attempt(async () => {
      await api.call(captions.path, "DELETE");
      sources.abandon();
      location.assign("/");
    });
  };
  byId("next").onmousedown = (event) => event.preventDefault();
  byId("next").onclick = () => editing.stepToUnsure();
  addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
    const isTyping = target instanceof Element && target.matches("input, textarea");
    if (key.toLowerCase() === "n" && !ctrlKey && !metaKey && !isTyping) editing.stepToUnsure();
  });
}

/** @param {string} id @param {string | null} at The second that a search has found. */
async function host(id, at) {
  const captions = new Captions(api, id);
  const editing = new Editing(captions, new Follower(byId("scroller"), byId("lines"), byId("back")));
  const changes = new History(captions, editing);
  const sources = new Sources(captions);
  const prompter = new Prompter();
  const showSettings = wireSettings(captions);
  wireDownloads(captions);
  wireActions(captions, sources, editing);
  keepScreenOn();

  captions.onRecording = (recording, isReloaded) => {
    byId("room").hidden = false;
    byId("title").textContent = recording.title;
    byId("projector").setAttribute("href", recording.listenerUrl.replace("#", "?projector#"));
    byId("replay").setAttribute("href", recording.listenerUrl.replace("#", "?replay#"));
    showSettings(recording);
    prompter.show(recording);
    if (captions.connection === "lost") notice("action");
    // Both are asked for again at the next connection.
    changes.refresh(isReloaded).catch(() => {});
    showInvitation(captions).then(
      ({ localOnly }) => (byId("local-only").hidden = !localOnly),
      () => {},
    );
  };
  captions.onEvent = ({ correction, scriptPosition }) => {
    if (correction) changes.add(correction);
    if (scriptPosition !== undefined) prompter.move(scriptPosition);
  };
  captions.onChange = () => {
    if (byId("state").textContent !== captions.stateText) byId("state").textContent = captions.stateText;
    byId("end").disabled = captions.recording?.phase === "ended";
    editing.draw();
    const found = at && captions.lines.find((line) => line.start >= Number(at) && line.text);
    if (found) editing.viewOf(found.seq)?.item.focus();
    if (captions.recording) at = null;
  };
  try {
    await signedIn(() => captions.follow());
  } catch {
    sources.abandon();
    captions.onChange = () => {};
    byId("room").hidden = true;
    byId("state").textContent = "";
    notice("server", "There is no such recording. It may have been deleted.");
  }
}

takeTokenFromAddress();
addEventListener("hashchange", takeTokenFromAddress);
byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  useToken(byId("token").value.trim());
};
const query = new URLSearchParams(location.search);
const id = query.get("recording");
if (id) {
  host(id, query.get("at"));
} else {
  signedIn(() => showStart(api)).then(
    () => notice("server"),
    (error) => notice("server", explain(error)),
  );
}
