/** What stands in place of content, or above it. */
import { html, nothing } from "lit";
import { icon } from "./icons.js";

export function loading() {
  return html`<p class="state loading" role="status">Loading…</p>`;
}

/**
 * @param {string} what is so, such as "There are no pools."
 * @param {unknown} [advice] what to do about it
 */
export function empty(what, advice) {
  return html`<div class="state"><strong>${what}</strong>${advice ? html`<div>${advice}</div>` : nothing}</div>`;
}

/**
 * @param {import("../api/refusal.js").Refusal} refusal
 * @param {() => unknown} retry
 */
export function failure(refusal, retry) {
  const heading = { 401: "You are not signed in.", 403: "You cannot see this.", 404: "Not found." }[refusal.status];
  return html`
    <div class="state" role="alert">
      <strong>${heading ?? "This could not be loaded."}</strong>
      <p>${refusal.status === 401 ? "Sign in again, with cookies allowed for this address." : explain(refusal)}</p>
      ${refusal.status === 404 ? html`<a href="/">Go to your pools</a>` : nothing}
      ${refusal.passing || refusal.status === 401 ? html`<button type="button" @click=${retry}>Try again</button>` : nothing}
    </div>
  `;
}

/** @param {import("../api/refusal.js").Refusal} refusal */
export function explain(refusal) {
  if (refusal.status === 401) return "You are no longer signed in. Sign in again in another tab, and then retry.";
  return refusal.status === 500 && refusal.traceId ? `${refusal.message} Trace ${refusal.traceId}.` : refusal.message;
}

/**
 * @param {import("../api/refusal.js").Refusal} refusal of a change
 * @param {string} [advice] for when it is not known whether it was made
 */
export function explainChange(refusal, advice = "Check before you try again.") {
  return refusal.uncertain ? `${explain(refusal)} The change may have been made. ${advice}` : explain(refusal);
}

/**
 * @param {"info" | "warning" | "danger"} tone
 * @param {unknown} content
 */
export function notice(tone, content) {
  return html`
    <div class="notice ${tone}" role=${tone === "danger" ? "alert" : nothing}>
      ${icon(tone === "info" ? "info" : "alert")}
      <div>${content}</div>
    </div>
  `;
}
