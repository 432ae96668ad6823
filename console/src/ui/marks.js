/** Small things that stand in a cell or a line. */
import { html, nothing } from "lit";
import { fullTime, relativeTime } from "../text/times.js";
import { words } from "../text/words.js";
import { icon } from "./icons.js";

/** @typedef {"good" | "busy" | "warning" | "danger" | "quiet"} Tone */

/** For a value that is unknown, or that there is none of. */
export const NONE = html`<span class="muted">—</span>`;

/** @type {Record<Tone, import("./icons.js").Icon>} */
const ICONS = { good: "check", busy: "clock", warning: "alert", danger: "alert", quiet: "pause" };

/** The states of pools, nodes, machines, jobs, operations and terms. Any other is "busy". @type {Record<string, Tone>} */
const TONES = {
  ...toned("good", "RUNNING", "AVAILABLE", "SUCCEEDED", "ACTIVE", "IN_POOL", "FILLED"),
  ...toned("warning", "GRACE", "WARNING", "PENDING", "QUARANTINED", "TIMED_OUT"),
  ...toned("danger", "ABNORMAL", "FAILED", "FROZEN", "RETENTION"),
  ...toned("quiet", "CANCELLED", "PAUSED", "RETIRED", "SPARE", "DELETED"),
};

/** @type {(tone: Tone, ...states: string[]) => Record<string, Tone>} */
function toned(tone, ...states) {
  return Object.fromEntries(states.map((state) => [state, tone]));
}

/**
 * @param {unknown} label
 * @param {Tone} tone
 * @param {import("./icons.js").Icon} [shape]
 */
export function badge(label, tone, shape = ICONS[tone]) {
  return html`<span class="badge ${tone}">${icon(shape)}${label}</span>`;
}

/** @param {string} state as the API spells it */
export function stateBadge(state) {
  /** @type {Record<string, import("./icons.js").Icon>} */
  const shapes = { RUNNING: "play", CANCELLED: "cross", SPARE: "ring" };
  return badge(words(state), TONES[state] ?? "busy", shapes[state]);
}

/** @param {unknown} content */
export function chip(content) {
  return html`<span class="chip">${content}</span>`;
}

/** @param {boolean} isSimulated */
export function simulated(isSimulated) {
  return isSimulated ? html`<span class="chip outline">simulated</span>` : nothing;
}

/**
 * A part of a whole, as words over a thin bar.
 * @param {number} part
 * @param {number} whole
 * @param {unknown} label which says it all, as the bar is only a picture
 * @param {Tone} [tone]
 */
export function meter(part, whole, label, tone = "busy") {
  const percent = whole > 0 ? Math.min(100, (100 * part) / whole) : 0;
  return html`<span class="meter ${tone}">
    <span>${label}</span><span class="track"><span .style=${`width: ${percent}%`}></span></span>
  </span>`;
}

/** Such as "5 min ago", with the whole time on hover. @param {string | undefined} time */
export function when(time) {
  return time ? html`<time datetime=${time} title=${fullTime(time)}>${relativeTime(time)}</time>` : NONE;
}

/** The whole date and time. @param {string | undefined} time */
export function at(time) {
  return time ? html`<time datetime=${time}>${fullTime(time)}</time>` : NONE;
}
