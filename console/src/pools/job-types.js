import { html } from "lit";
import { call } from "../api/calls.js";
import { words } from "../text/words.js";
import { ask } from "../ui/dialog.js";
import { nameOf } from "./pool-name.js";

/** @type {Api.JobType[]} */
export const JOB_TYPES = ["TRAINING", "INFERENCE", "NOTEBOOK"];

/** @type {[string, string][]} */
export const JOB_TYPE_CHOICES = JOB_TYPES.map((type) => [type, words(type)]);

/** @param {readonly Api.JobType[]} types */
export function jobTypesInWords(types) {
  return words(JOB_TYPES.filter((type) => types.includes(type)).join(", "));
}

/** @param {{ jobTypes: readonly string[] }} values */
export function needsJobType({ jobTypes }) {
  return jobTypes.length === 0 ? "Choose at least one job type." : undefined;
}

/** @param {Api.Pool} pool */
export function setJobTypes(pool) {
  return ask({
    title: `Job types of ${pool.name}`,
    confirm: "Save",
    values: { jobTypes: pool.jobTypes },
    fields: (form) => html`
      ${form.checks("jobTypes", "Takes jobs of these types", JOB_TYPE_CHOICES)}
      <p class="muted">Jobs that the pool has already taken still run.</p>
    `,
    incomplete: needsJobType,
    submit: ({ jobTypes }, options) => call("SetPoolJobTypes", { ...nameOf(pool), jobTypes }, options),
    done: () => `Saved the job types of ${pool.name}.`,
  });
}
