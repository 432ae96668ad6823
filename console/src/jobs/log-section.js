import { html, nothing } from "lit";
import { parameter } from "../shell/location.js";
import { selectFilter } from "../ui/filters.js";
import { section } from "../ui/layout.js";
import { empty } from "../ui/states.js";
import { view } from "../ui/view.js";
import { JobLog } from "./job-log.js";
import { hasEnded, whyNotControl } from "./job-rules.js";

/**
 * The log of the URL's `rank`, or why there is none to show.
 * @param {import("../shell/links.js").PoolName} at
 * @param {Api.Job} job
 */
export function logSection({ project, pool }, job) {
  const none = whyNoLog(job, project);
  if (none) return section("Log", html`<div class="card brief">${none}</div>`);
  const ranks = Array.from(
    { length: job.nodeCount },
    (_, rank) =>
      /** @type {const} */ ([rank ? `${rank}` : "", job.nodes[rank] ? `${rank}: ${job.nodes[rank]}` : `${rank}`]),
  );
  const rank = Math.max(
    0,
    ranks.findIndex(([value]) => value === parameter("rank")),
  );
  const controls = ranks.length > 1 ? selectFilter("rank", "Rank", ranks) : nothing;
  return view(JobLog, { log: { project, pool, job: job.id, rank }, controls });
}

/**
 * @param {Api.Job} job
 * @param {string} project
 */
function whyNoLog(job, project) {
  const why = whyNotControl(job, project);
  if (why) return empty("You cannot read this job's log or command.", why);
  if (job.runs > 0) return undefined;
  return hasEnded(job)
    ? empty("The job never ran, so it has no log.")
    : empty("The job has not started.", "Its output appears here as it is written.");
}
