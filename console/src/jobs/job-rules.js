/** What may be done with a job, and by whom. Each "why" is undefined where nothing is in the way. */
import { whyNot } from "../api/access.js";

export const UNFINISHED = /** @type {const} */ (["QUEUED", "STARTING", "RUNNING", "STOPPING"]);
export const FINAL = /** @type {const} */ (["SUCCEEDED", "FAILED", "CANCELLED", "TIMED_OUT"]);

/** @param {Api.Job} job */
export function hasEnded(job) {
  return FINAL.some((state) => state === job.state);
}

/**
 * Why the person may not stop a job, or read its command and log. The API sends the command only to those who may,
 * which is surer than comparing names: a name can pass to another account.
 * @param {Api.Job} job
 * @param {string} project
 */
export function whyNotControl(job, project) {
  if (job.command.length > 0 || job.script) return undefined;
  return (
    whyNot("CancelJob", project) ?? `It was submitted by ${job.user}. ${whyNot("JOBS_MANAGE", project) ?? ""}`.trim()
  );
}

/** @type {(job: Api.Job, project: string) => string | undefined} */
const whyNotChange = (job, project) => whyNotControl(job, project) ?? (hasEnded(job) ? "It has ended." : undefined);

/** @type {typeof whyNotChange} */
export const whyNotCancel = whyNotChange;

/** @type {typeof whyNotChange} */
export const whyNotHold = (job, project) => {
  const waits = job.tasks ? job.tasks.queued > 0 : job.state === "QUEUED";
  return (
    whyNotChange(job, project) ?? (job.held ? "It is held." : waits ? undefined : "Only a queued job can be held.")
  );
};

/** @type {typeof whyNotChange} */
export const whyNotRelease = (job, project) => whyNotChange(job, project) ?? (job.held ? undefined : "It is not held.");

/** @param {Api.Pool} pool */
export function whyTakesNoJobs({ state }) {
  /** @type {Partial<Record<Api.Pool.State, string>>} */
  const reasons = {
    FROZEN: "The pool is frozen. Renew it to run jobs.",
    DELETING: "The pool is being deleted.",
    FAILED: "The pool could not be created.",
  };
  return reasons[state];
}

/** @param {Api.Pool} pool */
export function whyNotSubmit(pool) {
  return whyNot("SubmitJob", pool.project) ?? whyTakesNoJobs(pool);
}
