import { html, nothing } from "lit";
import { elapsed } from "../text/times.js";
import { at } from "../ui/marks.js";
import { timelineSteps } from "./timeline-steps.js";

/** @type {Record<string, import("../ui/marks.js").Tone>} */
const TONES = { RUNNING: "good", SUCCEEDED: "good", FAILED: "danger", TIMED_OUT: "warning", CANCELLED: "quiet" };

/**
 * @param {Api.Job} job
 * @param {readonly Api.Event[]} events
 */
export function jobTimeline(job, events) {
  const steps = timelineSteps(job, events);
  return html`<ol class="card job-timeline" aria-label="Timeline">
    ${steps.map(({ time, state, label, detail }, index) => {
      const gap = index > 0 ? elapsed(steps[index - 1].time, time) : "0 s";
      return html`<li class=${TONES[state] ?? "busy"}>
        <div class="row">
          <strong>${label}</strong>${gap === "0 s" ? nothing : html`<small>${gap} later</small>`}
          <small class="row end">${at(time)}</small>
        </div>
        ${detail ? html`<p class="muted">${detail}</p>` : nothing}
      </li>`;
    })}
  </ol>`;
}
