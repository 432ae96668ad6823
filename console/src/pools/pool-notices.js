import { html, nothing } from "lit";
import { links } from "../shell/links.js";
import { at, when } from "../ui/marks.js";
import { notice } from "../ui/states.js";
import { nameOf } from "./pool-name.js";
import { expiresSoon } from "./terms.js";

/** What is amiss with a pool, and what to do about it. @param {Api.Pool} pool */
export function poolNotices(pool) {
  return html`${aboutTerm(pool)}${aboutState(pool)}`;
}

/** @param {Api.Pool} pool */
function aboutTerm(pool) {
  const { term } = pool;
  if (term?.stage === "RETENTION") {
    return notice(
      "danger",
      html`<strong>The term has expired, and the prepaid nodes are frozen.</strong> Renew to use them again. Otherwise
        they are released on ${at(term.releaseTime)}.`,
    );
  }
  if (term?.stage === "GRACE") {
    return notice(
      "warning",
      html`<strong>The term has expired.</strong> The prepaid nodes work until ${at(term.freezeTime)}, and are then
        frozen. Renew to keep them, or release them now.`,
    );
  }
  return expiresSoon(pool)
    ? notice(
        "warning",
        html`<strong>The term expires ${when(term?.expireTime)}.</strong> Renew it, or turn auto-renewal on.`,
      )
    : nothing;
}

/** @param {Api.Pool} pool */
function aboutState(pool) {
  const { state, message, nodeCounts } = pool;
  /** @type {(tab: string, label: string) => unknown} */
  const link = (tab, label) => html`<a href=${links.pool(nameOf(pool), tab)}>${label}</a>`;
  if (state === "DELETING") {
    const advice = "Wait for its jobs to end, or stop them.";
    return notice(
      "info",
      html`<strong>The pool is being removed.</strong> It is gone once its nodes are empty. ${advice}`,
    );
  }
  if (state === "ABNORMAL" || state === "FAILED") {
    return notice(
      "danger",
      html`<strong>No job can start.</strong> ${message} Resume, reboot or replace ${link("nodes", "its nodes")}, or see
        ${link("events", "what happened")}.`,
    );
  }
  // The notice about the term says all there is to say of a frozen pool.
  if (!message || state === "FROZEN") return nothing;
  return notice("info", html`${message} ${nodeCounts?.creating ? link("specifications", "See its seats.") : nothing}`);
}
