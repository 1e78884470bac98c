// The form above the rows, and which rows pass it.
import { data, markAt, pairOf, speakerColumn } from "./data.js";
import { byId, count, make } from "./dom.js";
import { phraseMatches, rowHasPhrase } from "./search.js";

/** @typedef {import("./data.js").Row} Row */
/** @typedef {import("./data.js").Result} Result */

/** A column of numbers or dates with more values than this is filtered by range. */
const MAX_LISTED_NUMBERS = 12;
const ISO_DATE = /^\d{4}-\d\d-\d\d/;

export const form = /** @type {HTMLFormElement} */ (byId("filters"));

/** A row's values in a column. One of several speakers has each of theirs. @param {Row} row @param {number} at */
export function valuesOf(row, at) {
  const turns = at === speakerColumn && !row.values[at] ? row.results.flatMap((it) => it.layout.speakers ?? []) : [];
  return turns.length > 0 ? [...new Set(turns.map(([, speaker]) => speaker))] : [row.values[at] ?? ""];
}

/** @param {string} label @param {string} name @param {string[][]} options Each a value and its text. */
function addChoice(label, name, options) {
  const select = make("select", { name }, ...options.map(([value, text]) => make("option", { value }, text)));
  form.append(make("label", {}, make("bdi", {}, label), select));
}

export function addFilters() {
  const all = ["", "all"];
  if (data.systems.length > 1) addChoice("System", "system", [all, ...data.systems.map((name, at) => [`${at}`, name])]);
  data.columns.forEach((column, at) => {
    const values = [...new Set(data.rows.flatMap((row) => valuesOf(row, at)))];
    const isLabel = /(speaker|spk|recording|chapter|_id|^id)$/i.test(column);
    const isDate = values.every((value) => !value || ISO_DATE.test(value));
    const hasOrder = isDate || values.every((value) => Number.isFinite(Number(value)));
    if (!isLabel && values.length > MAX_LISTED_NUMBERS && hasOrder) {
      for (const end of ["from", "to"]) {
        const input = make("input", { name: `${end}${at}`, type: isDate ? "date" : "number", step: "any" });
        form.append(make("label", {}, make("bdi", {}, `${column} ${end}`), input));
      }
    } else {
      values.sort(new Intl.Collator("en", { numeric: true }).compare);
      // The colon tells an empty value from no filter.
      addChoice(column, `slice${at}`, [all, ...values.map((value) => [`:${value}`, value || "(empty)"])]);
    }
  });
  const apart = data.systems.length > 1 ? [["apart", "where systems differ most"]] : [];
  addChoice("Order", "order", [["", "worst first"], ...apart, ["input", "as in the input"]]);
  const box = (/** @type {string} */ kind) =>
    make("label", {}, make("input", { type: "checkbox", name: "kind", value: kind }), make("bdi", {}, kind));
  if (data.kinds.length > 0)
    form.append(make("fieldset", {}, make("legend", {}, "Kinds of error"), ...data.kinds.map(box)));
}

/** Makes the form show `state`. */
export function fillForm(/** @type {URLSearchParams} */ state) {
  for (const control of form.querySelectorAll("input, select")) {
    const field = /** @type {HTMLInputElement} */ (control);
    if (field.type === "checkbox") field.checked = state.getAll(field.name).includes(field.value);
    else field.value = state.get(field.name) ?? "";
  }
}

/** The place of a number, or of a date's day, in its column's order. @param {string} value */
function placeOf(value) {
  return ISO_DATE.test(value) ? Date.parse(value.slice(0, 10)) : Number(value || NaN);
}

export class Filter {
  /** @param {URLSearchParams} state */
  constructor(state) {
    const system = state.get("system");
    this.state = state;
    this.id = state.get("id");
    this.query = (state.get("q") ?? "").trim();
    this.kinds = state.getAll("kind").filter(Boolean);
    this.system = system && data.systems[Number(system)] !== undefined ? Number(system) : null;
    this.systems = this.system === null ? [...data.systems.keys()] : [this.system];
    this.columns = [...data.columns.keys()].filter((at) => this.limits(at).some(Boolean));
  }

  /** @param {number} column */
  limits(column) {
    return ["slice", "from", "to"].map((name) => this.state.get(`${name}${column}`));
  }

  /** @param {string} value @param {number} column */
  allows(value, column) {
    const [slice, from, to] = this.limits(column);
    const number = placeOf(value);
    const isInRange = (!from || number >= placeOf(from)) && (!to || number <= placeOf(to));
    return (!slice || slice.normalize() === `:${value}`) && isInRange;
  }

  /** Whether a step lies in the chosen speaker's lines. @param {Result} result @param {number} step */
  isOfSpeaker(result, step) {
    const speaker = this.columns.includes(speakerColumn) ? markAt(result.layout.speakers, step) : undefined;
    return speaker === undefined || this.allows(speaker, speakerColumn);
  }

  /** @param {Result} result @param {number} step */
  isSoughtError(result, step) {
    const [mark, , , kind] = pairOf(result.steps[step]);
    return !!mark && (this.kinds.length === 0 || this.kinds.includes(kind ?? "")) && this.isOfSpeaker(result, step);
  }

  /** What to step through: the phrase, else the errors of the chosen kinds or speaker. @param {Result} result */
  matchesIn(result) {
    if (this.query) return phraseMatches(result, this.query).filter(([step]) => this.isOfSpeaker(result, step));
    const bySpeaker = this.columns.includes(speakerColumn) && result.layout.speakers;
    const steps = this.kinds.length > 0 || bySpeaker ? [...result.steps.keys()] : [];
    const errors = steps.filter((step) => this.isSoughtError(result, step));
    return errors.map((step) => /** @type {import("./search.js").Match} */ ([step, step]));
  }

  /** The rows of the page that pass, in order. */
  rows() {
    const hasKind = (/** @type {Result} */ result) => result.steps.some((_, at) => this.isSoughtError(result, at));
    const found = data.rows.filter(
      (row) =>
        (this.id === null || row.id === this.id) &&
        this.columns.every((at) => valuesOf(row, at).some((value) => this.allows(value, at))) &&
        (this.kinds.length === 0 || this.systems.some((at) => hasKind(row.results[at]))) &&
        (!this.query || rowHasPhrase(row, this.systems, this.query)),
    );
    const order = this.state.get("order");
    const rank = (/** @type {Row} */ row) => {
      const errors = row.results.filter((result) => !result.skipped).map((result) => result.errors);
      if (order === "apart") return Math.max(0, ...errors) - Math.min(...errors, Math.max(0, ...errors));
      return order ? 0 : Math.max(...this.systems.map((at) => row.results[at].weight));
    };
    return found.sort((a, b) => rank(b) - rank(a) || a.place - b.place);
  }

  /** How many rows of the whole set pass, if that was counted. */
  trueCount() {
    const counts = data.counts.find(({ columns }) => this.columns.every((at) => columns.includes(at)));
    if (!counts || this.query || this.id !== null) return undefined;
    const bits = data.kind_bits.reduce((bits, kind, bit) => (this.kinds.includes(kind) ? bits | (1 << bit) : bits), 0);
    const allowed = counts.values.map((values) => values.every((value, at) => this.allows(value, counts.columns[at])));
    const passing = counts.cells.filter(
      ([values, system, kinds]) =>
        allowed[values] && system === this.system && (this.kinds.length === 0 || kinds & bits),
    );
    return passing.reduce((sum, cell) => sum + cell[3], 0);
  }

  /** @param {number} found The rows of the page that pass. */
  inWords(found) {
    const kept = data.rows.length;
    if (kept === data.seen) return `Matching rows: ${count(found)} of ${count(kept)}.`;
    const all = this.trueCount();
    return all === undefined
      ? `Matching rows: ${count(found)} of the ${count(kept)} on this page. The other ${count(data.seen - kept)} were not searched.`
      : `Matching rows: ${count(all)} of ${count(data.seen)}. This page holds ${count(found)} of them.`;
  }
}
