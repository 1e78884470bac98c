// Draws the rows of the report. The filters are kept in the address, so that a view can be linked to and gone back to.
import { LEAD_IN, drawAlignment } from "./alignment.js";
import { writingOf } from "./cells.js";
import { data, markAt } from "./data.js";
import { byId, count, make } from "./dom.js";
import { Filter, addFilters, fillForm, form, valuesOf } from "./filters.js";

/** @typedef {import("./data.js").Row} Row */
/** @typedef {import("./data.js").Result} Result */

const ROWS_A_PAGE = 25;
/** The filters, the page of rows and the place in a row. The address may name a `section` besides. */
let state = new URLSearchParams();
/** The field that made the last entry of the history. Typing on in it changes that entry, and adds none. */
let typingIn = "";
const sectionLinks = [...document.querySelectorAll("a")].filter((link) => /^#[\w-]+$/.test(link.hash));
const sections = sectionLinks.map((link) => link.hash.slice(1));

/** The present view, with some changes. @param {Record<string, string | number | null>} changes */
function addressWith(changes) {
  const target = new URLSearchParams(state);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) target.delete(name);
    else target.set(name, `${value}`);
  }
  return `#${target}`;
}

/** The step that the address points to, by its number or by a time in seconds. @param {Result} result */
function stepSought(result) {
  const seconds = state.get("t");
  const step = seconds
    ? result.layout.times?.find((mark) => mark[1] >= Number(seconds))?.[0]
    : (state.get("step") ?? NaN);
  return state.has("id") && Number(step) in result.steps ? Number(step) : undefined;
}

/** @param {Row} row @param {number} system @param {Filter} filter @param {HTMLAudioElement | undefined} audio */
function drawResult(row, system, filter, audio) {
  const result = row.results[system];
  const rate = result.size > 0 ? `${((100 * result.errors) / result.size).toFixed(1)}%` : "no rate";
  const facts = [result.skipped ? "skipped" : `errors ${count(result.errors)} / ${count(result.size)} (${rate})`];
  if (result.why) facts.push(result.why);
  if (result.missing) facts.push("no hypothesis");
  if (result.cut > 0) facts.push(`the last ${count(result.cut)} steps are left out`);
  const heading = make("p", { className: "aside" }, make("bdi", {}, data.systems[system]), ` · ${facts.join(" · ")}`);
  const step = stepSought(result);
  const seconds = step === undefined ? undefined : markAt(result.layout.times, step);
  if (audio && seconds !== undefined)
    audio.src = `${row.audio?.split("#")[0]}#t=${Math.max(0, seconds - LEAD_IN).toFixed(1)}`;
  const link = (/** @type {number} */ at) => addressWith({ id: row.id, system, step: at, page: null, t: null });
  const view = { writing: writingOf(row), matches: filter.matchesIn(result), step, audio, link };
  return make("div", { className: "result" }, heading, ...drawAlignment(result, view));
}

/** @param {Row} row @param {Filter} filter */
function drawRow(row, filter) {
  const tag = (/** @type {string} */ column, /** @type {number} */ at) => {
    const values = valuesOf(row, at);
    const value = values.length > 1 ? `${values.length} in all` : values[0] || "(empty)";
    return make("span", { className: "tag" }, make("bdi", {}, column), ": ", make("bdi", {}, value));
  };
  const header = make("header", {}, make("h3", {}, make("bdi", {}, row.id)), ...data.columns.map(tag));
  const audio = row.audio
    ? header.appendChild(
        make("audio", { preload: "none", controls: true, ariaLabel: `Audio of ${row.id}`, src: row.audio }),
      )
    : undefined;
  return make("article", {}, header, ...filter.systems.map((system) => drawResult(row, system, filter, audio)));
}

function draw() {
  const filter = new Filter(state);
  const found = filter.rows();
  const pages = Math.max(1, Math.ceil(found.length / ROWS_A_PAGE));
  const page = Math.min(pages, Math.max(1, Math.floor(Number(state.get("page"))) || 1));
  const shown = found.slice((page - 1) * ROWS_A_PAGE, page * ROWS_A_PAGE);
  byId("list").replaceChildren(...shown.map((row) => drawRow(row, filter)));
  byId("status").replaceChildren(`${filter.inWords(found.length)} `);
  if (found.length < data.rows.length) byId("status").append(make("a", { href: "#page=1" }, "Show all"));
  byId("pages").replaceChildren(
    page > 1 ? make("a", { href: addressWith({ page: page - 1 }) }, "Previous") : "",
    pages > 1 ? make("span", {}, `Page ${page} of ${pages}`) : "",
    page < pages ? make("a", { href: addressWith({ page: page + 1 }) }, "Next") : "",
  );
  sectionLinks.forEach((link, at) => {
    link.href = state.size > 0 ? addressWith({ section: sections[at] }) : `#${sections[at]}`;
  });
}

/** @param {boolean} isFirst */
function followAddress(isFirst) {
  const fragment = location.hash.slice(1);
  const next = new URLSearchParams(fragment.includes("=") ? fragment : "");
  const section = fragment.includes("=") ? next.get("section") : fragment;
  next.delete("section");
  typingIn = "";
  if (isFirst || `${next}` !== `${state}`) {
    state = next;
    fillForm(state);
    draw();
  }
  if (section) {
    document.getElementById(section)?.scrollIntoView();
  } else if (fragment) {
    byId("rows").scrollIntoView();
    if (state.has("step") || state.has("t")) document.querySelector(".current")?.scrollIntoView({ block: "center" });
    byId("status").focus({ preventScroll: true });
  }
}

addFilters();
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", (event) => {
  const field = /** @type {HTMLInputElement} */ (event.target);
  state = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, `${value}`]).filter(([, v]) => v));
  draw();
  const address = `#${state.size > 0 ? state : "page=1"}`;
  if (typingIn === field.name) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  typingIn = ["search", "number"].includes(field.type) ? field.name : "";
});
addEventListener("hashchange", () => followAddress(false));
followAddress(true);
