// Searches, filters and pages the turns that went wrong. The view is kept in the address's query, since on a bench's
// page the fragment belongs to the rows.
import { button, byId, count, make } from "./dom.js";

/** Marks, letter case and punctuation make no difference, as they are often what was misheard. @param {string} text */
function foldTurn(text) {
  const bare = text.normalize("NFKD").toLowerCase().replaceAll("đ", "d");
  return bare.replace(/[\u0300-\u036f'’\p{Cf}]/gu, "").replace(/[\s\p{P}]+/gu, " ").trim();
}

/** As `src/tables/csv.rs` writes text, so that no cell runs as a formula. @param {string[][]} rows */
function turnsAsCsv(rows) {
  const field = (/** @type {string} */ text) => {
    const plain = text.replace(/[\u2068\u2069]/g, "");
    return `"${/^\s*[=+\-@]/.test(plain) ? "'" : ""}${plain.replaceAll('"', '""')}"`;
  };
  return `\ufeff${rows.map((row) => `${row.map(field).join(",")}\r\n`).join("")}`;
}

function showTurns() {
  const TURNS_A_PAGE = 25;
  const template = /** @type {HTMLTemplateElement} */ (byId("turn-data"));
  /** @type {string[][]} */
  const [head, ...turns] = JSON.parse(template.content.textContent ?? "");
  const column = (/** @type {string} */ name) => head.indexOf(name);
  const slices = [...head.keys()].slice(column("detail") + 1);
  const searched = ["id", "reference", "transcript", "label", "match", "detail"].map(column);
  const filters = /** @type {HTMLFormElement} */ (byId("turn-filters"));
  const search = /** @type {HTMLInputElement} */ (filters.elements.namedItem("q"));
  const address = new URLSearchParams(location.search);
  /** @type {string[] | undefined} */
  let folded;
  let page = Math.floor(Number(address.get("page"))) || 1;

  /** A list of a column's values, the commonest first, unless all turns have the same. @param {number} at */
  function addChoice(at) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const turn of turns) counts.set(turn[at], (counts.get(turn[at]) ?? 0) + 1);
    if (counts.size < 2) return [];
    const ranked = [...counts].sort((a, b) => b[1] - a[1]);
    const options = ranked.map(([value, times]) => new Option(`${value} (${count(times)})`, value));
    const name = slices.includes(at) ? `by-${head[at]}` : head[at];
    const select = make("select", { name, ariaLabel: `Turns by ${head[at]}` }, new Option("any", ""), ...options);
    select.value = counts.has(address.get(name) ?? "") ? (address.get(name) ?? "") : "";
    filters.append(make("label", {}, make("bdi", {}, head[at]), select));
    return [{ at, select }];
  }
  const choices = [...["system", "outcome", "reason", "intent"].map(column), ...slices].flatMap(addChoice);
  const hasSystems = choices.some(({ at }) => at === column("system"));
  const tagged = [...(hasSystems ? ["system"] : []), "outcome", "reason"].map(column);
  const listed = ["reference", "transcript", "label", "match", "confidence", "detail"];

  function found() {
    const phrase = foldTurn(search.value);
    const typed = search.value.trim();
    const chosen = choices.filter(({ select }) => select.value);
    if (phrase) folded ??= turns.map((turn) => searched.map((at) => foldTurn(turn[at])).join("\n"));
    return turns.filter((turn, row) => {
      if (chosen.some(({ at, select }) => turn[at] !== select.value)) return false;
      return phrase ? folded?.[row].includes(phrase) : searched.some((at) => turn[at].includes(typed));
    });
  }

  /** @param {string[]} turn */
  function drawTurn(turn) {
    const tag = (/** @type {string[]} */ ...parts) => make("span", { className: "tag" }, ...parts);
    const tags = [...tagged.map((at) => tag(turn[at])), ...slices.map((at) => tag(head[at], ": ", turn[at]))];
    const lines = listed.filter((name) => turn[column(name)]);
    const line = (/** @type {string} */ name) => [
      make("dt", {}, name === "detail" ? "why" : name),
      make("dd", {}, turn[column(name)]),
    ];
    const header = make("header", {}, make("h3", {}, turn[column("id")]), ...tags);
    return make("li", { className: "turn" }, header, make("dl", {}, ...lines.flatMap(line)));
  }

  /** @param {string[][]} rows */
  function download(rows) {
    const href = URL.createObjectURL(new Blob([turnsAsCsv([head, ...rows])], { type: "text/csv" }));
    make("a", { href, download: "turns-that-went-wrong.csv" }).click();
  }

  function draw() {
    const rows = found();
    const pages = Math.max(1, Math.ceil(rows.length / TURNS_A_PAGE));
    page = Math.min(pages, Math.max(1, page));
    byId("turn-list").replaceChildren(...rows.slice((page - 1) * TURNS_A_PAGE, page * TURNS_A_PAGE).map(drawTurn));
    const all = `${count(turns.length)} ${turns.length === 1 ? "turn" : "turns"}`;
    const isFiltered = rows.length < turns.length;
    byId("turn-status").replaceChildren(
      isFiltered ? `${count(rows.length)} of ${all}. ` : `${all}, wrong actions first. `,
      isFiltered ? button("Show all turns", "plain", () => filters.reset()) : "",
      " ",
      rows.length > 0 ? button("CSV", "plain", () => download(rows)) : "",
    );
    const link = (/** @type {string} */ label, /** @type {number} */ to) =>
      to === page || to < 1 || to > pages ? "" : button(label, "plain", () => turnTo(to));
    const place = pages > 1 ? make("span", {}, `Page ${count(page)} of ${count(pages)}`) : "";
    const back = [link("First", 1), link("Previous", page - 1)];
    byId("turn-pages").replaceChildren(...back, place, link("Next", page + 1), link("Last", pages));
  }

  function remember() {
    const fields = [search, ...choices.map(({ select }) => select)].filter((field) => field.value);
    const view = new URL(location.href);
    view.search = `${new URLSearchParams(fields.map((field) => [field.name, field.value]))}`;
    if (page > 1) view.searchParams.set("page", `${page}`);
    history.replaceState(null, "", view);
  }

  /** @param {number} to */
  function turnTo(to) {
    page = to;
    draw();
    filters.scrollIntoView();
    byId("turn-status").focus({ preventScroll: true });
    remember();
  }

  filters.addEventListener("submit", (event) => event.preventDefault());
  // The fields are cleared only after the event.
  filters.addEventListener("reset", () => setTimeout(() => turnTo(1)));
  filters.addEventListener("input", () => {
    page = 1;
    draw();
    remember();
  });
  search.value = address.get("q") ?? "";
  draw();
  if (location.search && !location.hash) filters.scrollIntoView();
}

showTurns();
