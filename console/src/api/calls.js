/** The public REST API, by method name. */
import { toHttp } from "./contract.js";
import { Refusal } from "./refusal.js";

/**
 * @typedef {object} Options
 * @property {AbortSignal} [signal]
 * @property {Map<string, string>} [keys] the idempotency key of each request sent with it, so that none acts twice
 */

/** Fires "ended" when a call finds that the person is not signed in. */
export const session = new EventTarget();

/** @type {(request: string, keys?: Map<string, string>) => string} */
function keyOf(request, keys) {
  const key = keys?.get(request) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  keys?.set(request, key);
  return key;
}

/**
 * @param {{ verb: string, url: string, body?: string }} http
 * @param {Options} [options]
 */
export async function send({ verb, url, body }, { signal, keys } = {}) {
  // Without this header, which another site's page cannot send, the gateway ignores the session's cookie.
  const headers = new Headers({ "Tarn-Session": "1" });
  if (verb !== "GET") headers.set("Idempotency-Key", keyOf(JSON.stringify([verb, url, body]), keys));
  if (body) headers.set("Content-Type", "application/json");
  const response = await fetch(url, { method: verb, headers, body, signal }).catch(unreachable);
  if (response.status === 401) session.dispatchEvent(new Event("ended"));
  if (!response.ok) throw await Refusal.of(response);
  return response;
}

/** @returns {never} */
export function unreachable() {
  throw Refusal.unreachable();
}

/**
 * Fails with a Refusal.
 * @template {Api.Method} M
 * @param {M} method
 * @param {Api.Request<M>} request
 * @param {Options} [options]
 * @returns {Promise<Api.Reply<M>>}
 */
export async function call(method, request, options) {
  const response = await send(toHttp(method, request), options);
  return response.json().catch(unreachable);
}

/**
 * Every item of a listing that is known to be short, such as a project's pools. Nodes and jobs are shown by the page.
 * @template {Api.Method} M
 * @template {keyof Api.Reply<M>} K
 * @param {M} method
 * @param {K} plural the reply's field that has the items
 * @param {Api.Request<M>} request
 * @param {Options} [options]
 * @returns {Promise<Api.Reply<M>[K]>}
 */
export async function listAll(method, plural, request, options) {
  /** @type {any} */
  const items = [];
  let pageToken = "";
  do {
    /** @type {any} */
    const page = await call(method, { ...request, pageSize: 1000, pageToken }, options);
    items.push(...page[plural]);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return items;
}

/**
 * Saves a reply of plain bytes as a file, once it has come whole.
 * @template {Api.Method} M
 * @param {M} method
 * @param {Api.Request<M>} request
 * @param {string} fileName
 */
export async function download(method, request, fileName) {
  const response = await send(toHttp(method, request));
  save(await response.blob().catch(unreachable), fileName);
}

/**
 * @param {Blob} content
 * @param {string} fileName
 */
export function save(content, fileName) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}
