// The host's first page: making a recording, and finding an earlier one.

import { attempt, byId, clock, element } from "./page.js";

/** @typedef {{id: string, title: string, created: number, found?: {start: number, text: string}}} Listed */

const TYPING_MS = 250;

/** One a line, or parted by commas. @param {string} text */
export const termsIn = (text) =>
  text
    .split(/[\r\n,;，、；،]/)
    .map((term) => term.trim())
    .filter(Boolean);

/** @param {Listed[]} recordings */
function list(recordings) {
  const items = recordings.map(({ id, title, created, found }) => {
    const href = `/?recording=${id}${found ? `&at=${found.start}` : ""}`;
    const when = element("span", "quiet", ` ${new Date(created * 1000).toLocaleString()}`);
    const quote = found ? [element("small", "", `${clock(found.start)} `, element("bdi", "", found.text))] : [];
    return element("li", "", Object.assign(element("a", "", title || "Untitled"), { href }), when, ...quote);
  });
  const none = element("li", "quiet", byId("search").value ? "No recording has that." : "There are none yet.");
  byId("recordings").replaceChildren(...(items.length ? items : [none]));
}

/** @param {import("./api.js").Api} api */
export async function showStart(api) {
  const search = async () => {
    const text = byId("search").value;
    const { recordings } = await api.call(`recordings?${new URLSearchParams({ search: text })}`);
    if (text === byId("search").value) list(recordings);
  };
  await search();
  byId("start").hidden = false;
  let timer = 0;
  byId("search").oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => attempt(search), TYPING_MS);
  };
  // The browser may bring the page back as it was left.
  onpageshow = () => (byId("create").disabled = false);
  byId("new").onsubmit = async (event) => {
    event.preventDefault();
    const form = Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (event.target)));
    const language = String(form.language).trim() || null;
    const body = { ...form, language, terms: termsIn(String(form.terms)), context: "context" in form };
    byId("create").disabled = true;
    byId("create").disabled = await attempt(async () => {
      const { id } = await api.call("recordings", "POST", body);
      location.assign(`/?recording=${id}`);
    });
  };
}
