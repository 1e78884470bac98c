// Draws the rows of the report. Users' text only ever reaches the page as text nodes.

/** @typedef {[mark: string, said: string | null, heard: string | null, kind: string | null]} Pair */
/** @typedef {string | Pair} Step A string is a hit, typed alike on both sides. */
/**
 * @typedef {object} Result
 * @property {boolean} missing
 * @property {boolean} skipped
 * @property {number} errors
 * @property {number} size
 * @property {number} weight
 * @property {string | null} why
 * @property {Step[]} steps
 * @property {number} cut The steps left off the end.
 */
/**
 * @typedef {object} Row
 * @property {string} id
 * @property {number} place
 * @property {string | null} audio
 * @property {string[]} values One per column.
 * @property {string[]} texts The reference, then each hypothesis.
 * @property {Result[]} results One per system.
 * @property {string[]} [folded] The id and texts, as a search compares them.
 */

const ROWS_A_PAGE = 25;
const CELLS_AT_ONCE = 200;
/** Hits kept on each side of a folded run, and the shortest run worth folding. */
const [CONTEXT, LONG_RUN] = [6, 40];
/** A column of numbers with more values than this is filtered by range. */
const MAX_LISTED_NUMBERS = 12;

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {{systems: string[], columns: string[], kinds: string[], by_letter: boolean, rows: Row[]}} */
const data = JSON.parse(byId("data").textContent ?? "");
const form = /** @type {HTMLFormElement} */ (byId("filters"));
/** The filters and page number. They are kept in the address, so a view can be linked to. */
let state = new URLSearchParams();

const count = (/** @type {number} */ number) => number.toLocaleString("en");
const fold = (/** @type {string} */ text) =>
  text.normalize("NFKC").toLowerCase().replace(/\s+/g, data.by_letter ? "" : " ");
const query = () => fold(state.get("q") ?? "").trim();

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} label @param {string} name @param {string[][]} options Each a value and its text. */
function addChoice(label, name, options) {
  const select = make("select", { name }, ...options.map(([value, text]) => make("option", { value }, text)));
  form.append(make("label", {}, make("bdi", {}, label), select));
}

function addFilters() {
  const all = ["", "all"];
  if (data.systems.length > 1) addChoice("System", "system", [all, ...data.systems.map((name, at) => [`${at}`, name])]);
  addChoice("Kind of error", "kind", [all, ...data.kinds.map((kind) => [kind, kind])]);
  data.columns.forEach((column, at) => {
    const values = [...new Set(data.rows.map((row) => row.values[at] ?? ""))];
    if (values.length > MAX_LISTED_NUMBERS && values.every((value) => Number.isFinite(Number(value)))) {
      for (const end of ["from", "to"]) {
        const input = make("input", { name: `${end}${at}`, type: "number", step: "any" });
        form.append(make("label", {}, make("bdi", {}, `${column} ${end}`), input));
      }
    } else {
      values.sort(new Intl.Collator("en", { numeric: true }).compare);
      // The colon tells an empty value from no filter.
      addChoice(column, `slice${at}`, [all, ...values.map((value) => [`:${value}`, value || "(empty)"])]);
    }
  });
  addChoice("Order", "order", [["", "worst first"], ["input", "as in the input"]]);
}

/** @param {string} value @param {number} at */
function isInSlice(value, at) {
  const [slice, from, to] = ["slice", "from", "to"].map((name) => state.get(`${name}${at}`));
  const number = value === "" ? NaN : Number(value);
  return (!slice || slice === `:${value}`) && (!from || number >= Number(from)) && (!to || number <= Number(to));
}

/** The rows that pass the filters, in order, each with the systems to show. */
function matches() {
  const [id, kind, system, words] = [state.get("id"), state.get("kind"), state.get("system"), query()];
  const systems = [...data.systems.keys()].filter((at) => !system || system === `${at}`);
  const hasKind = (/** @type {Step} */ step) => typeof step !== "string" && step[3] === kind;
  const found = data.rows.filter((row) => {
    if ((id !== null && row.id !== id) || !row.values.every(isInSlice)) return false;
    if (kind && !systems.some((at) => row.results[at].steps.some(hasKind))) return false;
    if (!words) return true;
    const [name, said, ...heard] = (row.folded ??= [row.id, ...row.texts].map(fold));
    return [name, said, ...systems.map((at) => heard[at] ?? "")].some((text) => text.includes(words));
  });
  const weight = (/** @type {Row} */ row) => Math.max(...systems.map((at) => row.results[at].weight));
  found.sort((a, b) => (state.get("order") ? 0 : weight(b) - weight(a)) || a.place - b.place);
  return { found, systems };
}

/** A cell per step, except that right letters are joined, so that they keep their shapes and marks. */
function cellsOf(/** @type {Step[]} */ steps) {
  /** @type {Pair[]} */
  const cells = [];
  for (const step of steps) {
    const [mark, said, heard, kind] = typeof step === "string" ? ["", step, step, null] : step;
    const last = cells.at(-1);
    const joins = data.by_letter && !mark && last?.[0] === "";
    if (joins && ((last[1] ?? "").length < 8 || /^[\p{M}\p{Script=Arabic}]/u.test(said ?? ""))) {
      last[1] = (last[1] ?? "") + (said ?? "");
      last[2] = (last[2] ?? "") + (heard ?? "");
    } else {
      cells.push([mark, said, heard, kind]);
    }
  }
  return cells;
}

/** @param {Pair} cell @param {boolean} sought */
function drawCell([mark, said, heard, kind], sought) {
  const side = (/** @type {string | null} */ text) => {
    if (text === null) return mark ? "∗" : "";
    return mark && text === " " ? "␣" : text.replace(/^\p{M}/u, "◌$&");
  };
  const className = `cell ${mark} ${sought ? "sought" : ""}`.trim();
  const cell = make("span", { className }, make("span", {}, side(said)), make("span", {}, side(heard)));
  if (mark) cell.append(make("small", {}, make("b", {}, mark), kind ? ` ${kind}` : ""));
  return cell;
}

/** An alignment. A long one opens at what is sought, folds its runs of hits and is drawn a piece at a time. */
function drawAlignment(/** @type {Step[]} */ steps) {
  const cells = cellsOf(steps);
  const [words, kind] = [query().split(" ").filter(Boolean), state.get("kind")];
  const bare = (/** @type {string | null} */ text) => fold(text ?? "").replace(/^\p{P}+|\p{P}+$/gu, "");
  const sought = cells.map((cell) =>
    words.length > 0 ? words.includes(bare(cell[1])) || words.includes(bare(cell[2])) : !!kind && cell[3] === kind,
  );

  /** @param {string} label @param {number} from @param {number} to @param {boolean} folds */
  const button = (label, from, to, folds) => {
    const element = make("button", { type: "button", className: "more", dir: "ltr" }, label);
    element.addEventListener("click", () => {
      const drawn = piece(from, to, folds);
      element.replaceWith(...drawn);
      drawn[0].tabIndex = -1;
      drawn[0].focus();
    });
    return element;
  };

  /** @param {number} from @param {number} to @param {boolean} folds @returns {HTMLElement[]} */
  const piece = (from, to, folds) => {
    const drawn = [];
    let at = from;
    const drawUpTo = (/** @type {number} */ end) => {
      for (; at < end; at++) drawn.push(drawCell(cells[at], sought[at]));
    };
    while (at < to && drawn.length < CELLS_AT_ONCE) {
      let end = at;
      while (folds && end < to && !cells[end][0] && !sought[end]) end++;
      if (end - at >= LONG_RUN) {
        drawUpTo(at + CONTEXT);
        drawn.push(button("… no errors …", at, end - CONTEXT, false));
        at = end - CONTEXT;
      }
      drawUpTo(Math.max(end, at + 1));
    }
    if (at < to) drawn.push(button(`Show more (${Math.ceil((100 * (to - at)) / cells.length)}% left)`, at, to, folds));
    return drawn;
  };

  const first = sought.indexOf(true);
  const start = first >= CELLS_AT_ONCE ? first - CONTEXT : 0;
  const earlier = start > 0 ? [button("Show from the start", 0, start, true)] : [];
  const className = data.by_letter ? "alignment letters" : "alignment";
  return make("div", { className, dir: "auto" }, ...earlier, ...piece(start, cells.length, true));
}

/** @param {Result} result @param {string} system */
function drawResult(result, system) {
  const rate = result.size > 0 ? `${((100 * result.errors) / result.size).toFixed(1)}%` : "no rate";
  const facts = [result.skipped ? "skipped" : `errors ${count(result.errors)} / ${count(result.size)} (${rate})`];
  if (result.why) facts.push(result.why);
  if (result.missing) facts.push("no hypothesis");
  if (result.cut > 0) facts.push(`the last ${count(result.cut)} steps are left out`);
  const heading = make("p", { className: "aside" }, make("bdi", {}, system), ` · ${facts.join(" · ")}`);
  return make("div", { className: "result" }, heading, drawAlignment(result.steps));
}

/** @param {Row} row @param {number[]} systems */
function drawRow(row, systems) {
  const tag = (/** @type {string} */ value, /** @type {number} */ at) =>
    make("span", { className: "tag" }, make("bdi", {}, data.columns[at]), ": ", make("bdi", {}, value || "(empty)"));
  const header = make("header", {}, make("h3", {}, make("bdi", {}, row.id)), ...row.values.map(tag));
  if (row.audio) {
    header.append(make("audio", { preload: "none", controls: true, ariaLabel: `Audio of ${row.id}`, src: row.audio }));
  }
  return make("article", {}, header, ...systems.map((at) => drawResult(row.results[at], data.systems[at])));
}

/** A link to the present view on another page. @param {string} label @param {number} page */
function pageLink(label, page) {
  const target = new URLSearchParams(state);
  target.set("page", `${page}`);
  return make("a", { href: `#${target}` }, label);
}

function draw() {
  const { found, systems } = matches();
  const pages = Math.max(1, Math.ceil(found.length / ROWS_A_PAGE));
  const page = Math.min(pages, Math.max(1, Math.floor(Number(state.get("page"))) || 1));
  const shown = found.slice((page - 1) * ROWS_A_PAGE, page * ROWS_A_PAGE);
  byId("list").replaceChildren(...shown.map((row) => drawRow(row, systems)));
  byId("status").replaceChildren(`Matching rows: ${count(found.length)} of ${count(data.rows.length)}. `);
  if (found.length < data.rows.length) byId("status").append(make("a", { href: "#page=1" }, "Show all"));
  byId("pages").replaceChildren(
    page > 1 ? pageLink("Previous", page - 1) : "",
    pages > 1 ? make("span", {}, `Page ${page} of ${pages}`) : "",
    page < pages ? pageLink("Next", page + 1) : "",
  );
}

/** Takes the state from the address, unless that only names a section. */
function followAddress() {
  if (location.hash && !location.hash.includes("=")) return false;
  state = new URLSearchParams(location.hash.slice(1));
  for (const control of form.querySelectorAll("input, select")) {
    const field = /** @type {HTMLInputElement | HTMLSelectElement} */ (control);
    field.value = state.get(field.name) ?? "";
  }
  draw();
  if (location.hash) {
    byId("rows").scrollIntoView();
    byId("status").focus({ preventScroll: true });
  }
  return true;
}

addFilters();
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  state = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, `${value}`]).filter(([, v]) => v));
  draw();
  history.replaceState(null, "", `#${state.size > 0 ? state : "page=1"}`);
});
addEventListener("hashchange", followAddress);
if (!followAddress()) draw();
