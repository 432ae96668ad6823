import { html } from "lit";
import { call } from "../api/calls.js";
import { plural } from "../text/words.js";
import { attempt } from "../ui/actions.js";
import { ask } from "../ui/dialog.js";
import { whyNotCancel, whyNotHold, whyNotRelease } from "./job-rules.js";

/**
 * Hold or Release, whichever the job is not, and Cancel.
 * @param {import("../shell/links.js").PoolName} at
 * @param {Api.Job} job
 * @returns {import("../ui/actions.js").Action[]}
 */
export function jobActions({ project, pool }, job) {
  const request = { project, pool, job: job.id };
  const kind = job.tasks ? "array" : "job";
  const title = `${kind} ${job.name || job.id}`;
  const hold = {
    label: "Hold",
    why: whyNotHold(job, project),
    run: () => attempt(() => call("HoldJob", request), `Held ${title}. It keeps its place.`),
  };
  const release = {
    label: "Release",
    why: whyNotRelease(job, project),
    run: () => attempt(() => call("ReleaseJob", request), `Released ${title}.`),
  };
  const cancel = () =>
    ask({
      title: `Cancel ${title}?`,
      confirm: `Cancel ${kind}`,
      dismiss: "Keep it",
      danger: true,
      values: {},
      fields: () => html`<p>${whatCancellingDoes(job)} This cannot be undone.</p>`,
      submit: (_, options) => call("CancelJob", request, options),
      done: ({ state }) => `${state === "CANCELLED" ? "Cancelled" : "Stopping"} ${title}.`,
    });
  return [
    job.held ? release : hold,
    { label: `Cancel ${kind}`, danger: true, why: whyNotCancel(job, project), run: cancel },
  ];
}

/** @param {Api.Job} job */
function whatCancellingDoes({ id, user, state, tasks, nodes }) {
  const effect = tasks
    ? `has ${plural(tasks.queued, "queued task")} and ${plural(tasks.running, "running task")}. All are cancelled`
    : state === "QUEUED"
      ? "leaves the queue, and does not run"
      : `is stopped on ${plural(nodes.length, "node")}. Work that it has not saved is lost`;
  return `${tasks ? "Array" : "Job"} ${id}, of ${user}, ${effect}. Jobs that wait for it to succeed are cancelled too.`;
}
