// What both pages share: the token, requests, notices and keys.

/** @typedef {{id: string, conventions: string | null}} Project */

const TOKEN = "misheard:label:token";
/** Long enough to decode a clip late in a long recording, or to send a take over a poor connection. */
const SECONDS_FOR_AUDIO = 300;
const SECONDS_FOR_TEXT = 20;

/** @template {HTMLElement} T @param {string} id @param {new () => T} type @returns {T} */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page lacks #${id}.`);
  return found;
}

export const element = (/** @type {string} */ id) => find(id, HTMLElement);
export const button = (/** @type {string} */ id) => find(id, HTMLButtonElement);

/** @template {keyof HTMLElementTagNameMap} K @param {K} tag @param {Partial<HTMLElementTagNameMap[K]>} properties */
export function make(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/** Shows one of the page's views. @param {string} id */
export function show(id) {
  for (const view of document.querySelectorAll(".view")) view.toggleAttribute("hidden", view.id !== id);
}

/** @param {string} text */
export function notice(text) {
  element("notice").textContent = text;
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** An answer of the server, as against a lost connection. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Posts `body` if there is one. @param {string} path @param {object | ArrayBuffer} [body] */
export async function call(path, body) {
  const isAudio = path.includes("/takes") || path.endsWith("/audio");
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    body: body instanceof ArrayBuffer ? body : JSON.stringify(body),
    headers: { Authorization: `Bearer ${localStorage.getItem(TOKEN)}` },
    signal: AbortSignal.timeout(1000 * (isAudio ? SECONDS_FOR_AUDIO : SECONDS_FOR_TEXT)),
  });
  if (response.ok) return response;
  // What is not our JSON comes from a proxy, and counts as no answer.
  throw new Refusal(response.status, (await response.json()).error.message);
}

/** Takes the token from the link, or asks for it. @returns {Promise<Project>} */
export async function connect() {
  addEventListener("hashchange", () => location.reload());
  if (location.hash.length > 1) localStorage.setItem(TOKEN, location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
  for (;;) {
    try {
      /** @type {Project} */
      const project = await (await call("/api/project")).json();
      if (project.conventions !== null) element("conventions").textContent = project.conventions;
      element("conventions").classList.toggle("own", project.conventions !== null);
      notice("");
      return project;
    } catch (error) {
      const isRefused = error instanceof Refusal && error.status === 401;
      if (isRefused) await askForToken();
      else notice("The server does not answer. This page keeps trying.");
      if (!isRefused) await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
}

async function askForToken() {
  notice(localStorage.getItem(TOKEN) ? "The server did not accept that token." : "");
  show("sign-in");
  const input = find("token", HTMLInputElement);
  input.select();
  await new Promise((resolve) => onSubmit("sign-in", () => resolve(null)));
  localStorage.setItem(TOKEN, input.value.replace(/[^!-~]/g, ""));
}

/** @param {string} id @param {() => void} act */
export function onSubmit(id, act) {
  element(id).onsubmit = (event) => {
    event.preventDefault();
    act();
  };
}

/** As `aria-keyshortcuts` writes it. Keys of other alphabets and of AZERTY's top row go by their place. */
function nameOf(/** @type {KeyboardEvent} */ event) {
  const byPlace = event.code.replace(/^(Key|Digit)/, "");
  const isNamed = event.key.length > 1;
  const key = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : isNamed ? event.key : byPlace;
  return event.ctrlKey ? `Control+${key}` : key;
}

/** Makes each button's `aria-keyshortcuts` press it, and shows the key on it. */
export function bindKeys() {
  const buttons = [...document.querySelectorAll("button")].filter((each) => each.hasAttribute("aria-keyshortcuts"));
  const keyOf = (/** @type {HTMLElement} */ each) => each.getAttribute("aria-keyshortcuts") ?? "";
  for (const each of buttons) {
    const key = keyOf(each).replace("Control", "Ctrl").replace("Escape", "Esc");
    each.append(make("kbd", { textContent: key.replace("ArrowLeft", "←"), ariaHidden: "true" }));
    // The text box keeps the focus, so a phone's keyboard stays up.
    each.onmousedown = (event) => event.preventDefault();
  }
  addEventListener("keydown", (event) => {
    // An input method uses Enter, Esc and Ctrl for itself. Safari says so only by the key code.
    if (event.isComposing || event.keyCode === 229 || event.altKey || event.metaKey || event.shiftKey) return;
    const key = nameOf(event);
    const isOnControl = event.target instanceof Element && event.target.matches("button, input, summary, textarea");
    if (isOnControl && (key === "Enter" || key === "Space")) return;
    const target = buttons.find((each) => keyOf(each) === key && each.offsetParent);
    if (!target) return;
    event.preventDefault();
    if (!event.repeat || "repeats" in target.dataset) target.click();
  });
}

/** Sets a button's words, and leaves its key. @param {string} id @param {string} text */
export function relabel(id, text) {
  /** @type {Text} */ (button(id).firstChild).data = text;
}
