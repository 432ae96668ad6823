import { html, nothing } from "lit";
import { links } from "../shell/links.js";
import { count } from "../text/amounts.js";
import { duration, seconds } from "../text/times.js";
import { plural } from "../text/words.js";
import { menu } from "../ui/actions.js";
import { NONE, when } from "../ui/marks.js";
import { table } from "../ui/table.js";
import { jobActions } from "./job-actions.js";
import { jobState, nodeLinks } from "./job-marks.js";
import { runTime, sizeOf, spreadOf, taskSummary, whyItWaits } from "./job-words.js";

/** @typedef {import("../shell/links.js").PoolName} PoolName */

/** @param {unknown} content */
const below = (content) => (content ? html`<small>${content}</small>` : nothing);

/**
 * @param {PoolName} pool
 * @param {Api.Job[]} jobs
 * @param {unknown} empty
 * @param {boolean} busy
 */
export function jobTable(pool, jobs, empty, busy) {
  return table({
    label: "Jobs",
    rows: jobs,
    key: (job) => job.id,
    empty,
    busy,
    columns: [
      {
        label: "Job",
        cell: ({ id, name }) =>
          html`<a class="job-name" href=${links.job(pool, id)} title=${name || nothing}>${name || id}</a>
            ${below(name && id)}`,
      },
      { label: "State", cell: (job) => html`${jobState(job)}${below(stateDetail(job))}` },
      { label: "Nodes, or why it waits", kind: "text", cell: (job) => whereOrWhy(pool, job) },
      { label: "Asked for", minor: true, cell: (job) => html`${sizeOf(job.resources)}${below(spreadOf(job))}` },
      { label: "Queue", minor: true, cell: (job) => job.queue },
      { label: "User", minor: true, cell: ({ user }) => html`<span class="job-user" title=${user}>${user}</span>` },
      { label: "Submitted", minor: true, cell: (job) => when(job.createTime) },
      {
        label: "Run time",
        kind: "number",
        minor: true,
        cell: (job) =>
          html`${runTime(job) || NONE}${below(job.timeLimit && `limit ${duration(seconds(job.timeLimit))}`)}`,
      },
      {
        label: "Actions",
        kind: "actions",
        cell: (job) => menu({ name: `Actions for ${job.name || job.id}`, actions: () => jobActions(pool, job) }),
      },
    ],
  });
}

/** @param {Api.Job} job */
function stateDetail({ queuePosition, exitCode }) {
  if (queuePosition) return `position ${count(queuePosition)}`;
  return exitCode ? `exit code ${exitCode}` : "";
}

/**
 * @param {PoolName} pool
 * @param {Api.Job} job
 */
function whereOrWhy(pool, job) {
  const start = job.estimatedStartTime && html`Estimated start ${when(job.estimatedStartTime)}`;
  const wait = job.state === "QUEUED" ? html`${whyItWaits(job)}${below(start)}` : undefined;
  if (job.tasks) {
    const tasks = links.pool(pool, "jobs", { array: job.id });
    return html`<div><a href=${tasks}>Array of ${plural(job.tasks.total, "task")}</a></div>
      ${wait}${below(taskSummary(job.tasks))}`;
  }
  return wait ?? (job.nodes.length > 0 ? nodeLinks(pool, job.nodes, 2) : NONE);
}
