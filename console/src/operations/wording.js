/** What a record says of an operation. */
import { count } from "../text/amounts.js";
import { words } from "../text/words.js";

/** @type {Partial<Record<Api.Operation.Type, string>>} */
const NOUNS = {
  REPLACE: "replacement",
  DISABLE_ACCELERATOR: "withdrawal of an accelerator",
  ENABLE_ACCELERATOR: "return of an accelerator",
};

/** @type {Partial<Record<Api.NodeProgress.Step, string>>} */
const STEPS = {
  WAITING_FOR_TURN: "Waiting for its turn",
  WAITING_FOR_SPARE: "Waiting for a spare machine",
  WAITING_FOR_JOBS: "Waiting for jobs to end",
  SWAPPING: "Preparing the spare machine",
  INSTALLING_SYSTEM: "Installing the system",
  INSTALLING_DRIVER: "Installing the driver",
};

/** As it stands in a sentence. @param {Api.Operation.Type} type */
export function nounOf(type) {
  return NOUNS[type] ?? words(type).toLowerCase();
}

/** @param {Api.NodeProgress.Step} step */
export function stepWords(step) {
  return STEPS[step] ?? words(step);
}

/** @param {Pick<Api.Operation, "user" | "automatic">} operation */
export function begunBy({ user, automatic }) {
  return automatic ? "Self-healing" : user || "Tarn";
}

/** Such as "3 of 5 done, 1 failed". @param {readonly Pick<Api.NodeProgress, "state">[]} nodes */
export function progressOf(nodes) {
  const [done, failed, cancelled] = ["SUCCEEDED", "FAILED", "CANCELLED"].map(
    (state) => nodes.filter((node) => node.state === state).length,
  );
  const text = [
    `${count(done)} of ${count(nodes.length)} done`,
    ...(failed > 0 ? [`${count(failed)} failed`] : []),
    ...(cancelled > 0 ? [`${count(cancelled)} cancelled`] : []),
  ].join(", ");
  return { done, failed, text };
}
