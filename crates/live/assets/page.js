// Elements and notices. Text only ever becomes text nodes.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @param {string} label @param {string} title @param {(event: MouseEvent) => unknown} onclick */
export const button = (label, title, onclick) =>
  Object.assign(element("button", "", label), { type: "button", title, onclick });

/** @param {number} seconds */
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Gives `parent` these children. Those that it has stay in place, and so keep the focus.
 * @param {Element} parent @param {Element[]} children
 */
export function setChildren(parent, children) {
  const wanted = new Set(children);
  [...parent.children].forEach((child) => wanted.has(child) || child.remove());
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * Each cause has its own notice, so that the end of one neither clears nor leaves another.
 * @type {Map<string, HTMLElement>}
 */
const notices = new Map();

/** With no content, it clears the notice. @param {string} cause @param {(Node | string)[]} content */
export function notice(cause, ...content) {
  notices.get(cause)?.remove();
  notices.delete(cause);
  if (!content.length) return;
  const dismiss = Object.assign(
    button("×", "Dismiss", () => notice(cause)),
    { className: "dismiss", ariaLabel: "Dismiss" },
  );
  const shown = element("p", "", element("span", "", ...content), dismiss);
  notices.set(cause, shown);
  byId("notice").append(shown);
}

/** An error whose message is written for the person at the page. */
export class Problem extends Error {}

/** @param {unknown} error */
export function explain(error) {
  if (error instanceof Problem) return error.message;
  console.error(error);
  return "That did not work. Please try again.";
}

/** Does what a person asked for, and says so if it fails. @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
    notice("action");
    return true;
  } catch (error) {
    notice("action", explain(error));
    return false;
  }
}

/** @param {Blob} blob @param {string} name */
export function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A phone that sleeps stops both its microphone and its captions. */
export function keepScreenOn() {
  const request = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", request);
  request();
}
