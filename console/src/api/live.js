/** The one watch that a tab holds: on the project that it shows. */
import { follow } from "./streams.js";

/** @typedef {(typeof CAUSES)[number]} Cause */

/** @typedef {{ pool: string, event: Api.Event }} Change */

export const CAUSES = /** @type {const} */ ([
  "PoolStatusChange",
  "PoolResourcesStatusChange",
  "PoolTermChange",
  "SelfHealing",
  "NodeStatusChange",
  "OperationStatusChange",
  "JobStatusChange",
  "SchedulingChange",
]);

/** Each is given the change, or nothing when anything may have changed. @type {Set<(change?: Change) => void>} */
export const listeners = new Set();

/** Has all that is shown read afresh. */
export function refreshAll() {
  listeners.forEach((listener) => listener());
}

/**
 * @param {string} project
 * @param {AbortSignal} signal
 * @param {(connected: boolean) => void} onConnection
 */
export function watchProject(project, signal, onConnection) {
  return follow("WatchProjectEvents", () => ({ project, cause: [...CAUSES] }), {
    signal,
    onDrop: () => onConnection(false),
    onMessage({ pool, event }) {
      if (event) {
        listeners.forEach((listener) => listener({ pool, event }));
      } else {
        // The watch has begun, and what happened before it was missed.
        onConnection(true);
        refreshAll();
      }
    },
  });
}
