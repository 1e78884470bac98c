// The typing page: which clip is open, and what becomes of what was typed.

import { MARKS, bindEditor, box, label, player, setLabel, showPasses } from "./editor.js";
import { Outbox, newRequestId } from "./outbox.js";
import { Refusal, bindKeys, button, call, connect, counted, element } from "./page.js";
import { find, make, notice, onSubmit, relabel, show } from "./page.js";

/** @typedef {import("./editor.js").Label} Label */
/** @typedef {"first" | "second" | "settle"} Pass */
/** @typedef {Label & {action: "saved" | "skipped"}} Own */
/** @typedef {{key: string, number: number, language: string | null, passes: Label[], own: Own | null}} Task */
/** @typedef {{done: number, total: number, open: number, held: number, skipped: number}} Progress */
/** @typedef {{clips: Task[], recent: Task[], progress: Progress[]}} Assignment */

/** @type {Pass[]} */
const PASSES = ["first", "second", "settle"];
const INVITATIONS = { first: "Type more clips", second: "Do the second pass", settle: "Settle differences" };
const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });
const PERSON = "misheard:label:person";
const DEVICE = "misheard:label:device";
/** After this the page stops renewing its claims, and its clips go to others. */
const IDLE_MINUTES = 5;

const project = await connect();
/** @type {Outbox<Task>} */
const outbox = new Outbox(project.id, refresh, showRecent);
/** @type {Map<string, Promise<ArrayBuffer>>} */
const audio = new Map();
const device = localStorage.getItem(DEVICE) ?? newRequestId();
localStorage.setItem(DEVICE, device);
let person = "";
let pass = PASSES.find((each) => each === sessionStorage.getItem("pass")) ?? "first";
/** Null until the server has answered for this person and pass. @type {Assignment | null} */
let assignment = null;
/** @type {Task | null} */
let current = null;
let lastActive = Date.now();

const isIdle = () => Date.now() - lastActive > IDLE_MINUTES * 60_000;
const slotOf = (/** @type {Task} */ task) => [project.id, person.toLowerCase(), pass, task.key].join(":");
const draftOf = (/** @type {Task} */ task) => `misheard:label:draft:${slotOf(task)}`;

async function refresh() {
  if (!person || isIdle()) return;
  const asked = { project: project.id, person, device, pass };
  /** @type {Assignment} */
  const answer = await (await call("/api/next", asked)).json();
  if (asked.person !== person || asked.pass !== pass) return;
  assignment = answer;
  for (const { slot, about } of outbox.items) if (slot === slotOf(about)) noteDone(about);
  const isTaken = current && !current.own && !answer.clips.some((task) => task.key === current?.key);
  if (!current || (isTaken && !label().text)) open(answer.clips[0] ?? null);
  else if (!player.seconds) loadAudio(current);
  answer.clips.forEach((task) => audioOf(task).catch(() => {}));
  showProgress();
}

/** Moves a clip from those to do to those that are done. @param {Task} task */
function noteDone(task) {
  if (!assignment) return;
  assignment.clips = assignment.clips.filter((each) => each.key !== task.key);
  assignment.recent = [task, ...assignment.recent.filter((each) => each.key !== task.key)];
}

/** @param {Task} task */
function audioOf({ key }) {
  const known = audio.get(key);
  if (known) return known;
  const fetching = call(`/api/clips/${key}/audio`).then((response) => response.arrayBuffer());
  audio.set(key, fetching);
  fetching.catch((error) => error instanceof Refusal && error.status === 422 ? null : audio.delete(key));
  return fetching;
}

/** @param {Task} task */
async function loadAudio(task) {
  try {
    const wav = await audioOf(task);
    if (current !== task || player.seconds) return;
    player.load(wav);
    player.playFrom(0);
    box.readOnly = false;
    box.placeholder = pass === "settle" ? "Start from A or B, or type what you hear" : "Type what you hear";
    notice("");
  } catch (error) {
    if (current !== task) return;
    const cause = error instanceof Refusal ? `${error.message}. Skip it.` : "there is no connection.";
    box.placeholder = "";
    notice(`This clip cannot be played: ${cause}`);
    if (!(error instanceof Refusal)) setTimeout(() => outbox.wake(), 1000);
  }
}

/** @param {Task | null} task */
function open(task) {
  const hadFocus = !element("clip").hidden;
  current = task;
  const wanted = [task, assignment?.recent[0], ...(assignment?.clips ?? [])].map((each) => each?.key);
  for (const key of audio.keys()) if (!wanted.includes(key)) audio.delete(key);
  player.load(null);
  notice("");
  // While the next clip is on its way the box stays, and so does a phone's keyboard.
  element("clip").hidden = !task && !hadFocus;
  box.readOnly = !task?.own;
  box.lang = task?.language ?? "";
  const draft = task && localStorage.getItem(draftOf(task));
  setLabel(draft ? JSON.parse(draft) : (task?.own ?? { text: "", mark: null }));
  element("draft").hidden = !draft;
  showPasses(task?.passes ?? []);
  const language = task?.language ? ` · ${LANGUAGES.of(task.language.split("-")[0])}` : "";
  element("which").textContent = task ? `Clip ${task.number}${language}` : "Waiting for the next clip";
  element("again").hidden = task?.own?.action !== "saved";
  box.placeholder = task ? "Loading the audio…" : "";
  relabel("skip", task?.own ? "Leave as it is" : "Skip");
  showRecent();
  if (!task) return;
  element("finished").hidden = true;
  box.focus({ preventScroll: true });
  loadAudio(task);
}

function keepDraft() {
  notice("");
  element("draft").hidden = false;
  if (current) localStorage.setItem(draftOf(current), JSON.stringify({ ...label(), text: box.value }));
}

function save() {
  if (!current || box.readOnly) return;
  const { text, mark } = label();
  if (!text && !mark) notice("Type what you hear, or mark the clip.");
  else if (text && mark === "no_speech") notice("A clip with no speech has no text. Clear the box, or the mark.");
  else finish(current, { action: "saved", text, mark });
}

function skip() {
  if (current && !current.own) return finish(current, { action: "skipped", text: "", mark: null });
  if (current) localStorage.removeItem(draftOf(current));
  goOn();
}

/** @param {Task} task @param {Own} own */
function finish(task, own) {
  const done = { ...task, own };
  const draft = draftOf(task);
  const body = { project: project.id, request: newRequestId(), clip: task.key, person, pass, ...own };
  noteDone(done);
  const adding = outbox.add({ slot: slotOf(task), path: "/api/versions", body, about: done });
  adding.then(() => localStorage.removeItem(draft));
  goOn();
}

function goOn() {
  open(assignment?.clips[0] ?? null);
  outbox.wake();
}

function openEarlier() {
  const recent = assignment?.recent ?? [];
  const earlier = recent[recent.findIndex((task) => task.key === current?.key) + 1];
  if (earlier) open(earlier);
}

function showRecent() {
  const recent = assignment?.recent ?? [];
  const list = element("recent");
  button("earlier").disabled = recent.length === 0;
  const rows = recent.map((task) => {
    const unsent = outbox.unsent(slotOf(task));
    const words = task.own?.action === "skipped" ? "(skipped)" : task.own?.mark ? `(${MARKS[task.own.mark]})` : "";
    const state = unsent ? (unsent.refusal ? "refused" : "not saved yet") : "saved";
    return { task, state, text: `${task.own?.text} ${words}`.trim(), isOpen: task.key === current?.key };
  });
  // Drawing the same list again would take the focus from someone who is moving through it.
  const drawn = JSON.stringify(rows);
  if (list.dataset.drawn === drawn) return;
  list.dataset.drawn = drawn;
  const items = rows.map(({ task, state, text, isOpen }) => {
    const entry = make("button", { onclick: () => open(task), ariaCurrent: String(isOpen) });
    entry.append(
      make("b", { textContent: String(task.number) }),
      make("span", { textContent: text, dir: "auto" }),
      make("small", { textContent: state, className: state === "saved" ? "good" : "bad" }),
    );
    return entry;
  });
  list.replaceChildren(...items);
}

function showProgress() {
  if (!assignment) return;
  const all = assignment.progress;
  const own = all[PASSES.indexOf(pass)];
  PASSES.forEach((each, index) => {
    button(each).hidden = all[index].total === 0 && each !== pass;
    element(`${each}-count`).textContent = `${all[index].done} of ${all[index].total}`;
  });
  Object.assign(find("progress", HTMLProgressElement), { max: own.total || 1, value: own.done });
  if (current || outbox.items.some((item) => !item.refusal)) return;
  const next = PASSES.find((each, index) => each !== pass && all[index].open > 0);
  const forOthers = own.total - own.done - own.held - own.skipped;
  const isAllDone = all.every(({ done, total }) => done === total);
  element("left").textContent = [
    isAllDone ? "All the clips are done. Thank you." : "Nothing is left for you here.",
    own.held ? `Others are working on ${counted(own.held, "clip")}.` : "",
    own.skipped ? `You skipped ${counted(own.skipped, "clip")}, which you can open from your list.` : "",
    forOthers > 0 ? `Another person must type ${counted(forOthers, "clip")}.` : "",
    pass === "first" && !next && all[1].done < all[1].total ? "The second pass needs another person." : "",
  ].join(" ");
  const onward = button("onward");
  onward.hidden = !next;
  onward.textContent = INVITATIONS[next ?? pass];
  onward.onclick = () => next && choosePass(next);
  const isNew = element("finished").hidden;
  element("clip").hidden = true;
  element("finished").hidden = false;
  if (isNew && next) onward.focus();
}

/** @param {Pass} chosen */
function choosePass(chosen) {
  pass = chosen;
  sessionStorage.setItem("pass", pass);
  for (const each of PASSES) button(each).ariaPressed = String(each === pass);
  element("finished").hidden = true;
  assignment = null;
  goOn();
}

/** @param {string} name */
function begin(name) {
  person = name.trim().replace(/\s+/g, " ");
  localStorage.setItem(PERSON, person);
  Object.assign(button("person"), { textContent: person, hidden: !person });
  element("tabs").hidden = !person;
  show(person ? "work" : "start");
  choosePass(pass);
  if (!person) find("name", HTMLInputElement).select();
}

onSubmit("start", () => begin(find("name", HTMLInputElement).value));
button("person").onclick = () => {
  // With no connection the claims simply run out.
  call("/api/leave", { person, device, pass }).catch(() => {});
  pass = "first";
  begin("");
};
for (const each of PASSES) button(each).onclick = () => choosePass(each);
button("save").onclick = save;
button("skip").onclick = skip;
button("earlier").onclick = openEarlier;
for (const name of ["keydown", "pointerdown", "input"]) {
  addEventListener(name, () => {
    if (isIdle()) outbox.wake();
    lastActive = Date.now();
  });
}
bindEditor(keepDraft, save);
bindKeys();
await outbox.start();
begin(localStorage.getItem(PERSON) ?? "");
