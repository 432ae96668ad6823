import { html, nothing } from "lit";
import { links } from "../shell/links.js";
import { count } from "../text/amounts.js";
import { duration, seconds } from "../text/times.js";
import { some, words } from "../text/words.js";
import { copyButton } from "../ui/actions.js";
import { facts } from "../ui/layout.js";
import { at } from "../ui/marks.js";
import { commandLine } from "./command-line.js";
import { nodeLinks } from "./job-marks.js";
import { whyNotControl } from "./job-rules.js";
import { awaitedEnd, runTime, sizeOf, spreadOf } from "./job-words.js";

/** @typedef {import("../shell/links.js").PoolName} PoolName */

const MOST_NODES = 16;

/**
 * @param {PoolName} pool
 * @param {Api.Job} job
 * @param {boolean} poolGone there are then no pages of its nodes and queues to link to
 */
export function jobFacts(pool, job, poolGone) {
  /** @param {string[]} names */
  const nodes = (names) =>
    names.length === 0 ? "" : poolGone ? some(names, MOST_NODES) : nodeLinks(pool, names, MOST_NODES);
  const queue = html`<a href=${links.pool(pool, "jobs", { queue: job.queue })}>${job.queue}</a>`;
  const array = html`<p><a href=${links.job(pool, job.arrayId)}>${job.arrayId}</a>, task ${job.arrayIndex}</p>`;
  const limit = job.timeLimit ? duration(seconds(job.timeLimit), 3) : "None";
  return html`<div class="card job-facts">
    ${facts([
      ["Id", html`${job.id}${copyButton(job.id, "the job's id")}`],
      ["Array", job.arrayId && array],
      ["Indexes", job.array?.indexes],
      ["Tasks at once", job.array?.maxRunning ? `At most ${count(job.array.maxRunning)}` : ""],
      ["Pool", poolGone ? `${pool.pool}, which has been deleted` : ""],
      ["User", job.user],
      ["Type", words(job.type)],
      ["Queue", poolGone ? job.queue : queue],
      ["Priority", job.priority],
      [
        job.tasks ? "Each task asked for" : "Asked for",
        html`${sizeOf(job.resources)}<br /><small>${spreadOf(job)}</small>`,
      ],
      ["Submitted", at(job.createTime)],
      ["Started", job.startTime && at(job.startTime)],
      ["Ended", job.endTime && at(job.endTime)],
      ["Run time", runTime(job)],
      ["Time limit", limit],
      ["Exit code", job.exitCode],
      ["Runs", job.runs > 1 ? job.runs : ""],
      ["Requeues", job.requeues > 0 ? `${job.requeues} of ${job.maxRequeues}` : ""],
      ["Retries", job.retries > 0 ? `${job.retriesUsed} of ${job.retries}` : ""],
      ["Nodes", nodes(job.nodes), job.nodes.length > 2 ? "wide" : undefined],
      ["Accelerators", job.ranks.length === 1 ? devices(job.ranks[0]) : ""],
      ["Asked nodes", nodes(job.askedNodes), "wide"],
      ["Waits for", job.dependencies.length > 0 ? dependencies(pool, job.dependencies) : "", "wide"],
      ["Image", job.image, "wide"],
      ["Folder", job.workdir, "wide"],
      [job.script ? "Script" : "Command", command(pool, job), "wide"],
      ["Arguments", job.script && commandLine(job.command), "wide"],
    ])}
    ${environment(job)}
  </div>`;
}

/** @param {Api.JobRank} rank */
function devices({ accelerators }) {
  const models = [...new Set(accelerators.map(({ model }) => model))].join(", ");
  return accelerators.length > 0
    ? html`${accelerators.map(({ index }) => `#${index}`).join(", ")}<br /><small>${models}</small>`
    : "";
}

/**
 * @param {PoolName} pool
 * @param {Api.JobDependency[]} all
 */
export function dependencies(pool, all) {
  /** @type {(dependency: Api.JobDependency, index: number) => unknown} */
  const one = (each, index) =>
    html`${index > 0 ? ", " : ""}<a href=${links.job(pool, each.job)}>${each.job}</a> ${awaitedEnd(each)}`;
  return html`<p>${all.map(one)}</p>`;
}

/**
 * @param {PoolName} pool
 * @param {Api.Job} job
 */
function command({ project }, job) {
  const why = whyNotControl(job, project);
  return why
    ? html`<span class="muted">Not shown. ${why}</span>`
    : code(job.script.trimEnd() || commandLine(job.command));
}

/** Folded away, as it may have secrets. @param {Api.Job} job */
function environment(job) {
  const lines = Object.entries(job.environment).map(([name, value]) => `${name}=${commandLine([value])}`);
  if (lines.length === 0) return nothing;
  return html`<details>
    <summary>Environment (${count(lines.length)})</summary>
    ${code(lines.sort().join("\n"))}
  </details>`;
}

/** @param {string} text */
function code(text) {
  return html`<pre tabindex="0">${text}</pre>`;
}
