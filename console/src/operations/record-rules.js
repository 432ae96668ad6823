/** @type {Api.Operation.State[]} */
export const STATES = ["RUNNING", "SUCCEEDED", "FAILED", "CANCELLED"];

/** @param {Pick<Api.Operation, "type" | "state" | "cancelCause">} operation */
export function whyNotCancel({ type, state, cancelCause }) {
  if (state !== "RUNNING") return "It has ended.";
  if (type === "REMOVAL") return "A removal cannot be cancelled. Resize the pool to get nodes back.";
  return cancelCause ? "It has been cancelled, and is finishing with the machines that it had begun on." : undefined;
}

/**
 * Those that failed, then those being worked on, then the rest in their turns.
 * @template {Pick<Api.NodeProgress, "state" | "step">} Progress
 * @param {readonly Progress[]} nodes
 */
export function mostUrgentFirst(nodes) {
  /** @param {Progress} node */
  const rank = ({ state, step }) =>
    state === "FAILED" ? 0 : state === "RUNNING" && step !== "WAITING_FOR_TURN" ? 1 : 2;
  return nodes.toSorted((one, other) => rank(one) - rank(other));
}
