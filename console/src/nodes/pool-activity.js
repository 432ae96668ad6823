import { call, listAll } from "../api/calls.js";
import { inPool, Remote } from "../ui/remote.js";
import { totalOf } from "./conditions.js";

/** What is going on in a pool, which decides what may be done to its nodes. */
export class PoolActivity {
  #counts;
  #running;

  /**
   * @param {import("lit").ReactiveControllerHost} host
   * @param {() => import("../shell/links.js").PoolName} name
   */
  constructor(host, name) {
    this.#counts = new Remote(
      host,
      name,
      ({ project, pool }, options) => call("ListConditionCounts", { projects: [project], pools: [pool] }, options),
      { on: inPool(() => name().pool), everySeconds: 15 },
    );
    this.#running = new Remote(
      host,
      name,
      (pool, options) => listAll("ListOperations", "operations", { ...pool, state: ["RUNNING"] }, options),
      { on: inPool(() => name().pool, "OperationStatusChange") },
    );
  }

  get counts() {
    return this.#counts.value?.conditionCounts[0];
  }

  /**
   * @param {Api.Pool} pool
   * @returns {import("./barriers.js").Surroundings}
   */
  surroundings(pool) {
    const staying = this.counts && totalOf(this.counts) - (pool.nodeCounts?.deleting ?? 0);
    return { running: this.#running.value ?? [], staying };
  }
}
