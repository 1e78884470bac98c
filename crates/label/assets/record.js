// The recording page: who reads, a check of the level, and then one prompt after another.

import { Microphone, levelOf } from "./microphone.js";
import { Outbox, newRequestId } from "./outbox.js";
import { Refusal, bindKeys, button, call, connect, counted, element } from "./page.js";
import { find, make, notice, onSubmit, relabel, show } from "./page.js";
import { Player } from "./player.js";

/** @typedef {{key: string, text: string, language: string | null, recorded: boolean}} Prompt */

const FIELDS = ["speaker", "accent", "condition"];
const READER = "misheard:label:reader";
/** About three seconds. */
const CHECKED_BLOCKS = 70;
const ADVICE = {
  silent: "Nothing reaches the microphone. It may be muted.",
  quiet: "That is very quiet. Come closer to the microphone.",
  good: "The level is good.",
  loud: "That is too loud, and the sound is clipped. Move back a little.",
};

const project = await connect();
/** An item is about whether it holds audio. @type {Outbox<boolean>} */
const outbox = new Outbox(project.id, async () => {}, render);
const player = new Player(find("wave", HTMLCanvasElement), element("time"), render);
const microphone = new Microphone(onBlock);
/** @type {Record<string, string>} */
let reader = JSON.parse(localStorage.getItem(READER) ?? "{}");
/** @type {Prompt[]} */
let prompts = [];
let position = 0;
/** Settles once the take is in the outbox, to whether it was flawless. @type {Promise<boolean> | null} */
let recording = null;
/** @type {Int16Array[]} */
let lately = [];

const slotOf = (/** @type {Prompt} */ { key }) => [reader.speaker, reader.condition, key].join("\n").toLowerCase();

/** @param {Int16Array} block @param {number} decibels @param {number} takeSeconds */
function onBlock(block, decibels, takeSeconds) {
  for (const meter of document.querySelectorAll("meter")) meter.value = decibels;
  if (recording) element("time").textContent = `${takeSeconds.toFixed(1)} s`;
  if (element("check").hidden) return;
  lately = [...lately.slice(1 - CHECKED_BLOCKS), block];
  const level = levelOf(lately);
  const verdict = element("level");
  // A pause after a good sentence is no fault.
  const isFaint = level === "silent" || level === "quiet";
  if (isFaint && (lately.length < CHECKED_BLOCKS || verdict.className === "good")) return;
  if (verdict.textContent !== ADVICE[level]) verdict.textContent = ADVICE[level];
  verdict.className = level === "good" ? "good" : "bad";
}

async function askWhoReads() {
  microphone.close();
  player.load(null);
  prompts = [];
  button("person").hidden = true;
  for (const name of FIELDS) find(name, HTMLInputElement).value = reader[name] ?? "";
  show("start");
  element("speaker").focus();
  /** @type {Record<string, string[]>} */
  const known = await call("/api/fields").then((response) => response.json(), () => ({}));
  for (const [name, values] of Object.entries(known)) {
    element(`${name}s`).replaceChildren(...values.map((value) => make("option", { value })));
  }
}

async function checkLevel() {
  reader = Object.fromEntries(FIELDS.map((name) => [name, find(name, HTMLInputElement).value.trim()]));
  localStorage.setItem(READER, JSON.stringify(reader));
  try {
    await microphone.open();
    prompts = await (await call(`/api/prompts?${new URLSearchParams(reader)}`)).json();
  } catch (error) {
    return notice(error instanceof TypeError ? "The server does not answer." : /** @type {Error} */ (error).message);
  }
  for (const prompt of prompts) prompt.recorded = outbox.unsent(slotOf(prompt))?.about ?? prompt.recorded;
  const done = prompts.filter((prompt) => prompt.recorded).length;
  element("welcome").textContent = done
    ? `${reader.speaker} has read ${done} of the ${prompts.length} prompts before. If that was not you, change the name.`
    : `There ${prompts.length === 1 ? "is" : "are"} ${counted(prompts.length, "prompt")} to read.`;
  const who = [reader.speaker, reader.condition].filter(Boolean).join(", ");
  Object.assign(button("person"), { textContent: who, hidden: false });
  Object.assign(element("level"), { textContent: "Listening…", className: "quiet" });
  lately = [];
  notice("");
  show("check");
  button("begin").focus();
}

/** The first prompt from `start` on that has no take, or the end of the list. @param {number} start */
function unreadFrom(start) {
  const found = prompts.findIndex((prompt, index) => index >= start && !prompt.recorded);
  return found < 0 ? prompts.length : found;
}

/** @param {number} index */
async function open(index) {
  position = index;
  const prompt = prompts.at(position);
  player.load(null);
  notice("");
  show(prompt ? "work" : "finished");
  render();
  (prompt ? element("prompt") : button(unreadFrom(0) < prompts.length ? "rest" : "review")).focus();
  if (!prompt?.recorded) return;
  const unsent = outbox.unsent(slotOf(prompt))?.body;
  const query = new URLSearchParams({ prompt: prompt.key, ...reader });
  try {
    const wav = unsent instanceof ArrayBuffer ? unsent : await (await call(`/api/takes?${query}`)).arrayBuffer();
    if (prompts[position] === prompt && !recording && !player.seconds) player.load(wav);
  } catch (error) {
    // The server refused the take, or it was withdrawn on another device.
    if (error instanceof Refusal && error.status === 404) prompt.recorded = false;
    else notice("Your take cannot be played until the server answers.");
    render();
  }
}

/** An empty `wav` withdraws the earlier takes. @param {Prompt} prompt @param {ArrayBuffer} wav */
function keep(prompt, wav) {
  const query = new URLSearchParams({ project: project.id, request: newRequestId(), prompt: prompt.key, ...reader });
  prompt.recorded = wav.byteLength > 0;
  outbox.add({ slot: slotOf(prompt), path: `/api/takes?${query}`, body: wav, about: prompt.recorded });
  player.load(prompt.recorded ? wav : null);
}

/** @param {Prompt} prompt */
async function take(prompt) {
  try {
    await microphone.open();
  } catch (error) {
    notice(/** @type {Error} */ (error).message);
    return false;
  }
  const { wav, level, isCut } = await microphone.record();
  if (level !== "silent") keep(prompt, wav);
  if (level === "silent") notice(`${ADVICE.silent} That take was not kept.`);
  else if (isCut) notice("The take reached the longest that is allowed, and was stopped. Record it again.");
  else if (level !== "good") notice(`${ADVICE[level]} The take is kept until you record it again.`);
  return level === "good" && !isCut;
}

function toggleRecording() {
  if (recording) return microphone.stop();
  notice("");
  player.load(null);
  recording = take(prompts[position]).finally(() => {
    recording = null;
    render();
  });
  render();
}

/** During a take it stops first, and stays if the take has a fault. */
async function next() {
  const from = position;
  microphone.stop();
  if ((await recording) === false || position !== from) return;
  open(unreadFrom(position + 1));
}

function render() {
  const done = prompts.filter((prompt) => prompt.recorded).length;
  Object.assign(find("progress", HTMLProgressElement), { max: prompts.length || 1, value: done });
  element("thanks").textContent = `You have read ${done} of the ${prompts.length} prompts. ${
    outbox.items.length ? "Keep this page open until all is saved." : "Thank you. You may close this page."
  }`;
  button("rest").hidden = done === prompts.length;
  const prompt = prompts.at(position);
  if (!prompt) return;
  const unsent = outbox.unsent(slotOf(prompt));
  const kept = unsent ? (unsent.refusal ? "refused" : "not saved yet") : prompt.recorded ? "saved" : "not read yet";
  element("which").textContent = `Prompt ${position + 1} of ${prompts.length} · ${recording ? "recording" : kept}`;
  Object.assign(element("prompt"), { textContent: prompt.text, lang: prompt.language ?? "" });
  element("work").classList.toggle("recording", Boolean(recording));
  relabel("record", recording ? "Stop" : prompt.recorded ? "Record again" : "Record");
  relabel("play", player.audio.paused ? "Play" : "Pause");
  relabel("next", recording || prompt.recorded ? "Next" : "Skip");
  button("record").classList.toggle("main", !prompt.recorded || Boolean(recording));
  button("next").classList.toggle("main", prompt.recorded && !recording);
  button("play").disabled = !player.seconds;
  button("withdraw").disabled = !prompt.recorded || Boolean(recording);
  button("earlier").disabled = position === 0 || Boolean(recording);
  button("person").disabled = Boolean(recording);
}

onSubmit("start", checkLevel);
button("person").onclick = askWhoReads;
button("begin").onclick = () => open(unreadFrom(0));
button("rest").onclick = () => open(unreadFrom(0));
button("review").onclick = () => open(prompts.length - 1);
button("record").onclick = toggleRecording;
button("play").onclick = () => player.toggle();
button("next").onclick = next;
button("earlier").onclick = () => open(position - 1);
button("withdraw").onclick = () => keep(prompts[position], new ArrayBuffer(0));
bindKeys();
await outbox.start();
askWhoReads();
