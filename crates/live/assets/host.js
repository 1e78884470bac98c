// The host's page: signing in, choosing a recording, and the controls around its lines.

import { Api, Captions, Refusal, byId, element, notice } from "./captions.js";
import { draw, showHistory, stepToUnsure } from "./editing.js";
import { send } from "./sources.js";

// The token comes after the #, and leaves the address at once: the page may be on a projector.
if (location.hash) sessionStorage.token = location.hash.slice(1);
history.replaceState(null, "", location.pathname + location.search);
addEventListener("hashchange", () => location.reload());
const api = new Api(sessionStorage.token ?? "");

/** @param {string} label @param {string} href @param {object} more */
const link = (label, href, more = {}) => Object.assign(element("a", "", label), { href }, more);

async function choose() {
  /** @type {{recordings: {id: string, title: string, created: number}[]}} */
  const { recordings } = await api.call("recordings");
  for (const { id, title, created } of recordings) {
    const when = element("span", "quiet", ` ${new Date(created * 1000).toLocaleString()}`);
    byId("recordings").append(element("li", "", link(title || "Untitled", `/?recording=${id}`), when));
  }
  byId("start").hidden = false;
  byId("new").onsubmit = (event) => {
    event.preventDefault();
    const form = Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (event.target)));
    const body = { ...form, language: form.language || null, terms: String(form.terms).split(/\r?\n/), context: "context" in form };
    api.call("recordings", "POST", body).then(({ id }) => location.assign(`/?recording=${id}`), notice);
  };
}

/** @param {number} position */
function prompt(position) {
  const words = /** @type {HTMLElement[]} */ ([...byId("script").children]);
  words.forEach((word, index) => (word.className = index < position ? "quiet" : index === position ? "next" : ""));
  byId("script").scrollTo({ top: (words[position] ?? words.at(-1))?.offsetTop - 40, behavior: "smooth" });
}

/** @param {import("./captions.js").Recording} recording */
function describe({ id, title, listenerUrl, confidence, script, scriptPosition }) {
  const [path, address] = [`recordings/${id}`, location.origin + listenerUrl];
  byId("room").hidden = false;
  byId("title").textContent = title;
  byId("threshold").value = String(confidence.hideBelow);
  byId("drafts").checked = confidence.showDrafts;
  Object.assign(byId("link"), { href: address, textContent: address });
  byId("copy").onclick = () => navigator.clipboard.writeText(address).catch(notice);
  const files = [
    ...["srt", "vtt", "txt", "jsonl"].map((format) => [format, api.url(`${path}/transcript`, { format })]),
    ["wav", api.url(`${path}/audio`)],
    ["json", api.url(`${path}/export`)],
  ].flatMap(([ending, url]) => [link(ending === "json" ? "full log" : ending, url, { download: `${title || id}.${ending}` }), " · "]);
  byId("downloads").replaceChildren(...files, link("replay", address.replace("#", "?replay#"), { target: "_blank" }));
  byId("prompter").hidden = !script;
  byId("script").replaceChildren(...(script.match(/\S+\s*/g) ?? []).map((word) => element("span", "", word)));
  prompt(scriptPosition ?? 0);
}

/** @param {string} path */
function wireSources(path) {
  /** @param {boolean} isSending */
  const setSending = (isSending) => {
    byId("microphone").disabled = byId("file").disabled = isSending;
    byId("stop").disabled = !isSending;
    if (!isSending) byId("file").value = "";
    onbeforeunload = isSending ? (event) => event.preventDefault() : null;
  };
  /** @param {File | null} file */
  const start = async (file) => {
    setSending(true);
    try {
      byId("stop").onclick = await send((rate) => api.socket(`${path}/audio`, { sampleRate: String(rate) }), file, () => setSending(false));
    } catch (error) {
      setSending(false);
      notice(error);
    }
  };
  byId("microphone").onclick = () => start(null);
  byId("file").onchange = () => [...(byId("file").files ?? [])].forEach(start);
}

/** @param {string} id */
function host(id) {
  /** @type {Captions} */
  const captions = new Captions(api, id, (line) => draw(captions, line));
  wireSources(captions.path);
  byId("threshold").onchange = byId("drafts").onchange = () => {
    const confidence = { hideBelow: byId("threshold").valueAsNumber, showDrafts: byId("drafts").checked };
    api.call(captions.path, "PATCH", { confidence }).catch(notice);
  };
  byId("delete").onclick = () => {
    if (!confirm("Delete its audio, lines and history for good?")) return;
    api.call(captions.path, "DELETE").then(() => location.assign("/"), notice);
  };
  byId("next").onmousedown = (event) => event.preventDefault();
  byId("next").onclick = stepToUnsure;
  addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
    if (key.toLowerCase() === "n" && !ctrlKey && !metaKey && !(target instanceof HTMLInputElement)) stepToUnsure();
  });
  let pending = 0;
  const refreshHistory = () => {
    clearTimeout(pending);
    pending = setTimeout(() => showHistory(captions).catch(notice), 50);
  };
  return captions.follow(
    (recording) => {
      describe(recording);
      refreshHistory();
    },
    ({ correction, scriptPosition, status }) => {
      if (correction) refreshHistory();
      if (scriptPosition !== undefined) prompt(scriptPosition);
      if (status?.message) notice(status.message);
    },
  );
}

const id = new URLSearchParams(location.search).get("recording");
(id ? host(id) : choose()).catch((error) => {
  byId("room").hidden = true;
  if (!(error instanceof Refusal && error.status === 401)) return notice(error);
  notice(api.secret && "That token is not this server's.");
  byId("sign-in").hidden = false;
  byId("sign-in").onsubmit = (event) => {
    event.preventDefault();
    sessionStorage.token = byId("token").value.trim();
    location.reload();
  };
});
