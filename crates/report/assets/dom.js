// Helpers for all of the page's scripts. Users' text only ever reaches the page as text nodes.
// The files are joined into one script without their imports, so each import stays on one line.

export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
export const count = (/** @type {number} */ number) => number.toLocaleString("en");

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} label @param {string} className @param {(button: HTMLButtonElement) => void} act */
export function button(label, className, act) {
  const element = make("button", { type: "button", className, dir: "ltr" }, label);
  element.addEventListener("click", () => act(element));
  return element;
}
