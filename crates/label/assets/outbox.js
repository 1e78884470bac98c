// Keeps work on this device until the server has it on disk, and sends it in order.

import { Refusal, button, call, counted, element } from "./page.js";

/**
 * `slot` names what the item is a version of. `about` is whatever the page needs to show it.
 * @template About
 * @typedef {{number?: number, project: string, slot: string, path: string, body: object | ArrayBuffer, about: About,
 *   refusal?: string}} Item
 */

const RETRY_SECONDS = 1;
const RENEW_SECONDS = 30;
/** Sending these again would not help. */
const FINAL_STATUSES = [400, 404, 413, 422];

/** Lets the server tell a request that is sent again from a new one. */
export function newRequestId() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("-");
}

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    const { transaction } = request;
    if (transaction) transaction.oncomplete = () => resolve(request.result);
    else request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
    if (transaction) transaction.onabort = () => reject(transaction.error);
  });
}

const opening = indexedDB.open("misheard-label", 1);
opening.onupgradeneeded = () => opening.result.createObjectStore("outbox", { keyPath: "number", autoIncrement: true });
const database = resultOf(opening);

/** @template T @param {(store: IDBObjectStore) => IDBRequest<T>} act */
async function stored(act) {
  return resultOf(act((await database).transaction("outbox", "readwrite").objectStore("outbox")));
}

/** @template About */
export class Outbox {
  /** Oldest first. @type {Item<About>[]} */
  items = [];
  /** Why the last attempt failed. */
  #trouble = "";
  #hasSaved = false;
  #isWoken = false;
  #endPause = () => {};
  /** Settles when the last item to be added is stored. @type {Promise<unknown>} */
  #storing = Promise.resolve();

  /**
   * `refresh` runs when all is sent, and never beside a request of the outbox, so its answer is never stale.
   * @param {string} project @param {() => Promise<void>} refresh @param {() => void} onChange
   */
  constructor(project, refresh, onChange) {
    this.project = project;
    this.refresh = refresh;
    this.onChange = onChange;
  }

  /** Takes up what an earlier visit left unsent. */
  async start() {
    /** @type {Item<About>[]} */
    const all = await stored((store) => store.getAll()).catch(() => []);
    this.items = all.filter((item) => item.project === this.project);
    addEventListener("online", () => this.wake());
    addEventListener("beforeunload", (event) => this.items.some((item) => !item.refusal) && event.preventDefault());
    // The page has counted that work as done, so it starts again from what the server has.
    button("discard").onclick = () => this.#drop((item) => Boolean(item.refusal)).then(() => location.reload());
    this.#run();
  }

  /** Resolves once the item is stored on the device. @param {Omit<Item<About>, "project">} fields */
  add(fields) {
    /** @type {Item<About>} */
    const item = { ...fields, project: this.project };
    this.items.push(item);
    this.#drop((old) => Boolean(old.refusal) && old.slot === item.slot);
    // With no room on the device it is still sent from memory.
    this.#storing = stored((store) => store.add(item)).then((number) => (item.number = Number(number)), console.warn);
    this.wake();
    return this.#storing;
  }

  /** The newest unsent version. @param {string} slot */
  unsent(slot) {
    return this.items.filter((item) => item.slot === slot).at(-1);
  }

  wake() {
    this.#isWoken = true;
    this.#endPause();
  }

  /** @param {(item: Item<About>) => boolean} isDone */
  async #drop(isDone) {
    const numbers = this.items.filter(isDone).flatMap((item) => item.number ?? []);
    this.items = this.items.filter((item) => !isDone(item));
    this.#report();
    // One that stays stored is only sent again, which changes nothing.
    await Promise.allSettled(numbers.map((number) => stored((store) => store.delete(number))));
  }

  async #run() {
    for (;;) {
      this.#isWoken = false;
      try {
        while (await this.#sendOldest());
        await this.refresh();
        this.#trouble = "";
      } catch (error) {
        this.#trouble = error instanceof Refusal ? `The server says: ${error.message}` : "No connection";
      }
      this.#report();
      if (this.#isWoken) continue;
      await new Promise((resolve) => {
        this.#endPause = () => resolve(null);
        setTimeout(resolve, 1000 * (this.#trouble ? RETRY_SECONDS : RENEW_SECONDS));
      });
    }
  }

  /** False when nothing is left. */
  async #sendOldest() {
    const item = this.items.find((each) => !each.refusal);
    if (!item) return false;
    await this.#storing;
    try {
      await call(item.path, item.body);
    } catch (error) {
      if (!(error instanceof Refusal && FINAL_STATUSES.includes(error.status))) throw error;
      item.refusal = error.message;
      return true;
    }
    this.#hasSaved = true;
    this.#trouble = "";
    await this.#drop((each) => each === item);
    return true;
  }

  #report() {
    const refusal = this.items.find((item) => item.refusal)?.refusal;
    const waiting = this.items.length;
    let text = waiting ? "Saving…" : this.#hasSaved ? "All saved" : "";
    if (refusal) text = `Not saved: ${refusal}`;
    if (this.#trouble) {
      text = waiting ? `${this.#trouble}. ${counted(waiting, "change")} not saved yet, and kept here` : this.#trouble;
    }
    const status = element("saved");
    if (status.textContent !== text) status.textContent = text;
    status.className = refusal || this.#trouble ? "bad" : waiting ? "quiet" : "good";
    button("discard").hidden = !refusal;
    this.onChange();
  }
}
