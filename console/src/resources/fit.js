/** "Would my job fit?": the job in the URL, and the scheduler's answer for each pool. */
import { call } from "../api/calls.js";
import { Refusal } from "../api/refusal.js";
import { whyTakesNoJobs } from "../jobs/job-rules.js";
import { sentence } from "../jobs/job-words.js";
import { NO_SIZE } from "../jobs/typed-job.js";
import { chosen, parameter } from "../shell/location.js";
import { inTurns } from "./in-turns.js";

export const FIT_PARAMETERS = ["cpus", "memory", "gpus", "model", "nodes", "exclusive"];

/** An answer names every node of its pool. */
export const MOST_POOLS = 20;

/**
 * @typedef {object} Fit
 * @property {"now" | "later" | "never"} starts
 * @property {string} reason why not now
 * @property {number} withRoom how many nodes have room for its part
 * @property {Map<string, string>} obstacles what keeps it off each node, or "" where nothing does
 */

/** @returns {import("../jobs/typed-job.js").TypedSize} */
export function sizeInUrl() {
  const [cpus, memory, gpus, model, nodes] = FIT_PARAMETERS.map(parameter);
  return {
    ...NO_SIZE,
    cpus,
    memory,
    gpus,
    model,
    nodes,
    exclusive: chosen("exclusive", ["true", "1", "yes"]).length > 0,
  };
}

/**
 * @param {Api.Room} room
 * @returns {Fit}
 */
export function fitOf({ fits, waitCause, waitReason, nodeGroups }) {
  const obstacles = new Map(
    nodeGroups.flatMap(({ cause, description, nodes }) =>
      nodes.map((node) => [node, cause === "WAIT_CAUSE_UNSPECIFIED" ? "" : description]),
    ),
  );
  return {
    starts: fits ? "now" : waitCause === "NEVER_FITS" ? "never" : "later",
    reason: sentence(waitReason?.replace("This job can never start in this pool. ", "")),
    withRoom: [...obstacles.values()].filter((obstacle) => !obstacle).length,
    obstacles,
  };
}

/**
 * By the pool's name. A pool that refuses the question gives that as its reason.
 * @param {readonly Api.Pool[]} pools
 * @param {ReturnType<typeof import("../jobs/typed-job.js").readSize>} size
 * @param {import("../api/calls.js").Options} options
 */
export async function findFits(pools, size, options) {
  /** @type {(reason: string) => Fit} */
  const never = (reason) => ({ starts: "never", reason, withRoom: 0, obstacles: new Map() });
  const fits = await inTurns(pools, async (pool) => {
    const why = whyTakesNoJobs(pool);
    if (why) return never(why);
    return call("FindRoom", { project: pool.project, pool: pool.name, ...size }, options).then(fitOf, (error) => {
      if (error instanceof Refusal && !error.passing) return never(error.message);
      throw error;
    });
  });
  return new Map(pools.map(({ name }, index) => [name, fits[index]]));
}
