/** The parts of every dialog that takes nodes from the jobs on them: removals, shrinks and operations. */
import { html, nothing } from "lit";
import { Refusal } from "../api/refusal.js";
import { links } from "../shell/links.js";
import { count, money } from "../text/amounts.js";
import { plural } from "../text/words.js";

const JOBS_NAMED = 20;

/** The first values of a form that has `runningJobsField`. Waiting harms no job, and its preview names them. */
export const WAIT_FOR_JOBS = { jobs: "wait" };

/**
 * @param {{ radios: import("../ui/form.js").Form<{ jobs: string }>["radios"] }} form
 * @param {{ mayRefuse?: boolean, interrupt?: string }} [options] `mayRefuse` is false where the API always waits;
 *   `interrupt` is the last choice's label, for jobs that have nowhere to be requeued
 */
export function runningJobsField(form, { mayRefuse = true, interrupt = "Interrupt and requeue them" } = {}) {
  return form.radios("jobs", "Running jobs", [
    { value: "wait", label: "Wait for them to end" },
    { value: "interrupt", label: interrupt },
    ...(mayRefuse ? [{ value: "refuse", label: "Go ahead only if there are none" }] : []),
  ]);
}

/** The request's fields for what was chosen. @param {{ jobs: string }} values */
export function drainOrForce({ jobs }) {
  return { drain: jobs === "wait", force: jobs === "interrupt" };
}

/**
 * For a call's `catch`: words NODE_HAS_JOBS for the choices of `runningJobsField`.
 * @param {unknown} error
 * @returns {never}
 */
export function rewordJobsRefusal(error) {
  if (error instanceof Refusal && error.reason === "NODE_HAS_JOBS" && error.values.jobs) {
    const more = Number(error.values.jobCount) - error.values.jobs.split(",").length;
    const named = error.values.jobs + (more > 0 ? ` and ${count(more)} more` : "");
    error.message = `Jobs are running: ${named}. Choose to wait for them, or to interrupt them.`;
  }
  throw error;
}

/**
 * @param {import("../shell/links.js").PoolName} pool
 * @param {readonly string[]} jobs
 * @param {{ jobs: string }} values
 * @param {number} [total] where `jobs` are only the first
 */
export function jobsHit(pool, jobs, values, total = jobs.length) {
  if (jobs.length === 0) return html`<p>No running job is hit.</p>`;
  const fate = values.jobs === "interrupt" ? "interrupted" : "waited for";
  // Another tab, so that the dialog keeps what was chosen.
  const link = (/** @type {string} */ job) =>
    html`<a class="code" href=${links.job(pool, job)} target="_blank">${job}</a>`;
  return html`<p><strong>${plural(total, "running job")}</strong> will be ${fate}:</p>
    <p class="row">
      ${jobs.slice(0, JOBS_NAMED).map(link)}
      ${total > JOBS_NAMED ? html`<span>and ${count(total - JOBS_NAMED)} more</span>` : nothing}
    </p>`;
}

/**
 * The reply of a removal with `validateOnly`.
 * @param {import("../shell/links.js").PoolName} pool
 * @param {{ jobs: readonly string[], total?: number, refund?: Api.Money }} outcome
 * @param {{ jobs: string }} values
 */
export function removalPreview(pool, { jobs, total, refund }, values) {
  const takenBack = jobs.length > 0 && values.jobs === "wait";
  return html`
    ${
      refund?.amount
        ? html`<p>Refund: <strong>${money(refund)}</strong></p>
            <small>
              What was paid, less the hours used and a fee.
              ${takenBack ? "The hours for which jobs keep a node are charged when it leaves." : nothing}
            </small>`
        : html`<p>There is no refund.</p>`
    }
    ${jobsHit(pool, jobs, values, total)}
  `;
}
