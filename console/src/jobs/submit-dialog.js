import { html } from "lit";
import { call } from "../api/calls.js";
import { nameOf } from "../pools/pool-name.js";
import { links } from "../shell/links.js";
import { ask } from "../ui/dialog.js";
import { view } from "../ui/view.js";
import { SubmitFields } from "./submit-fields.js";
import { tryReading } from "./typed-amounts.js";
import { NO_JOB, readJob } from "./typed-job.js";

/**
 * @param {Api.Pool} pool
 * @param {Partial<import("./typed-job.js").TypedJob>} [typed] to start from
 */
export function submitJob(pool, typed = {}) {
  const type = pool.jobTypes.includes("TRAINING") ? "TRAINING" : (pool.jobTypes[0] ?? "");
  return ask({
    title: `Submit a job to ${pool.name}`,
    confirm: "Submit",
    wide: true,
    values: { ...NO_JOB, type, ...typed },
    fields: (form) => view(SubmitFields, { pool, form }),
    incomplete: (values) => tryReading(() => readJob(values, pool.jobTypes)).problem,
    submit: (values, options) => call("SubmitJob", { ...nameOf(pool), ...readJob(values, pool.jobTypes) }, options),
    done: ({ id, name }) => html`Submitted job <a href=${links.job(nameOf(pool), id)}>${name || id}</a>.`,
  });
}
