import { html, nothing } from "lit";
import { listeners } from "../api/live.js";
import { Refusal } from "../api/refusal.js";
import { failure, loading, notice } from "./states.js";

/**
 * When a value is read again, besides after the person's own changes and when the watch begins.
 * @typedef {object} Freshness
 * @property {(change: import("../api/live.js").Change) => boolean} [on] the events that may have changed it
 * @property {number} [everySeconds] for what no event tells of, such as readings and tags; 30 by default
 * @property {boolean} [fixed] never, unless the last try met a refusal that passes
 * @property {number} [delayMillis] how long a changed request must stand before it is sent, as while someone types
 */

/** Events come in bursts, and one reading serves them all. */
const SHORTEST_GAP_MILLIS = 1000;

/**
 * A value from the API that is kept current for as long as its view is shown.
 * @template Request, Value
 */
export class Remote {
  /** The latest that was read. While `busy`, it is an earlier request's. @type {Value | undefined} */
  value;
  /** @type {Refusal | undefined} */
  refusal;
  /** The request has changed, and is not yet answered. */
  busy = true;

  #host;
  #request;
  #read;
  #freshness;
  /** @type {string | undefined} */
  #key;
  #current = new AbortController();
  #reading = false;
  /** How many more readings the events so far call for. */
  #owed = 0;
  #earliest = 0;
  #timer = 0;

  /**
   * @param {import("lit").ReactiveControllerHost} host
   * @param {() => Request | undefined} request asked at every drawing; a new one is read at once, and none not at all
   * @param {(request: Request, options: import("../api/calls.js").Options) => Promise<Value>} read
   * @param {Freshness} [freshness]
   */
  constructor(host, request, read, freshness = {}) {
    this.#host = host;
    this.#request = request;
    this.#read = read;
    this.#freshness = freshness;
    host.addController(this);
  }

  hostConnected() {
    if (!this.#freshness.fixed) listeners.add(this.#hear);
    this.#host.requestUpdate();
  }

  hostDisconnected() {
    listeners.delete(this.#hear);
    this.#stop();
    this.#key = undefined;
  }

  hostUpdate() {
    if (this.#host instanceof Element && !this.#host.isConnected) return;
    const key = JSON.stringify(this.#request());
    if (key === this.#key) return;
    const delay = this.#key === undefined ? 0 : (this.#freshness.delayMillis ?? 0);
    this.#key = key;
    this.#stop();
    this.busy = true;
    this.refusal = undefined;
    if (key === undefined) this.value = undefined;
    else this.#timer = setTimeout(this.reload, delay);
  }

  #stop() {
    clearTimeout(this.#timer);
    this.#current.abort();
    this.#current = new AbortController();
    this.#reading = false;
  }

  /** @param {import("../api/live.js").Change} [change] */
  #hear = (change) => {
    if (change && !this.#freshness.on?.(change)) return;
    // The second is for a service whose copy of the fact was behind at the first.
    this.#owed = 2;
    if (!this.#reading) this.#plan();
  };

  #plan() {
    clearTimeout(this.#timer);
    const { fixed, everySeconds = 30 } = this.#freshness;
    if (fixed && !this.refusal?.passing) return;
    const quiet = 1000 * (this.refusal?.passing ? Math.min(5, everySeconds) : everySeconds);
    const wait = this.#owed > 0 ? this.#earliest - performance.now() : quiet;
    this.#timer = setTimeout(() => (document.hidden ? this.#planWhenSeen() : this.reload()), wait);
  }

  #planWhenSeen() {
    document.addEventListener("visibilitychange", this.reload, { once: true, signal: this.#current.signal });
  }

  reload = async () => {
    const request = this.#request();
    if (request === undefined) return;
    this.#stop();
    const { signal } = this.#current;
    const began = performance.now();
    this.#reading = true;
    this.#owed = Math.max(0, this.#owed - 1);
    try {
      const value = await this.#read(request, { signal });
      if (signal.aborted) return;
      this.value = value;
      this.refusal = undefined;
    } catch (error) {
      if (signal.aborted) return;
      this.refusal = Refusal.from(error);
      if (this.busy || !this.refusal.passing) this.value = undefined;
    }
    this.#reading = this.busy = false;
    // A slow service is asked less often.
    this.#earliest = began + Math.max(SHORTEST_GAP_MILLIS, 3 * (performance.now() - began));
    this.#plan();
    this.#host.requestUpdate();
  };

  /**
   * The value, or else that it is loading, or why it cannot be had.
   * @param {(value: Value) => unknown} draw
   * @param {() => unknown} [retry]
   */
  show(draw, retry = this.reload) {
    if (this.value === undefined) return this.refusal ? failure(this.refusal, retry) : loading();
    const stale = this.refusal && notice("warning", `This may be out of date. ${this.refusal.message}`);
    return html`${stale ?? nothing}${draw(this.value)}`;
  }
}

/**
 * For `Freshness.on`: the events of one pool, of these causes or else of any.
 * @param {() => string} pool
 * @param {import("../api/live.js").Cause[]} causes
 * @returns {NonNullable<Freshness["on"]>}
 */
export function inPool(pool, ...causes) {
  return (change) =>
    change.pool === pool() && (causes.length === 0 || causes.some((cause) => cause === change.event.cause));
}
