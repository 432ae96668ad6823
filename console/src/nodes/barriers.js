/** Why the state of nodes or of their pool bars an action. The server has the last word, in the action's dialog. */
import { nounOf } from "../operations/wording.js";
import { count } from "../text/amounts.js";
import { words } from "../text/words.js";

export const LARGEST_BATCH = 1000;

/** @typedef {Exclude<Api.Operation.Type, "TYPE_UNSPECIFIED"> | "LOCK" | "UNLOCK" | "COMMENT"} Deed */

/**
 * What the rules need to know of the pool.
 * @typedef {object} Surroundings
 * @property {readonly Pick<Api.Operation, "id" | "type">[]} running its operations
 * @property {number} [staying] how many of its nodes are not leaving, once that is known
 */

/** @type {Partial<Record<Deed, Api.Operation.Type[]>>} */
const BARRED_BY = {
  REPLACE: ["RESET"],
  RESET: ["REPLACE", "DRIVER_UPGRADE"],
  DRIVER_UPGRADE: ["RESET", "DRIVER_UPGRADE"],
};

/**
 * @param {Deed} deed
 * @param {readonly Api.Node[]} nodes
 * @param {Surroundings} surroundings
 * @returns {string | undefined} a sentence
 */
export function whyBarred(deed, nodes, surroundings) {
  if (nodes.length === 0) return "Select some nodes first.";
  if (nodes.length > LARGEST_BATCH) return `Select at most ${count(LARGEST_BATCH)} nodes.`;
  switch (deed) {
    case "COMMENT":
      return undefined;
    case "LOCK":
      return nodes.every((node) => node.locked) ? `${subjectOf(nodes)} locked already.` : firstOf(nodes, leaving);
    case "UNLOCK":
      return nodes.some((node) => node.locked) ? undefined : `${subjectOf(nodes)} not locked.`;
    case "REMOVAL":
      return whyNotRemoved(nodes, surroundings);
    default:
      return (
        firstOf(nodes, (node) => leaving(node) ?? busy(deed, node, surroundings) ?? unfit(deed, node)) ??
        whyPoolBars(deed, surroundings) ??
        (deed === "RESUME" && !nodes.some(canResume) ? `${subjectOf(nodes)} not drained.` : undefined)
      );
  }
}

/**
 * @param {Deed} deed
 * @param {Surroundings} surroundings
 */
export function whyPoolBars(deed, { running }) {
  const rival = running.find(({ type }) => BARRED_BY[deed]?.includes(type));
  return rival && `A ${nounOf(rival.type)} is running in this pool. Wait for it, or cancel it under Records.`;
}

/** The one verb that removes them all, if there is one. @param {readonly Api.Node[]} nodes */
export function verbOf(nodes) {
  return nodes.every((node) => node.removalVerb === nodes[0].removalVerb) ? nodes[0]?.removalVerb : undefined;
}

/**
 * @param {readonly Api.Node[]} nodes
 * @param {Surroundings} surroundings
 */
function whyNotRemoved(nodes, { staying = Infinity }) {
  if (!verbOf(nodes)) {
    const verbs = new Intl.ListFormat("en-GB").format(new Set(nodes.map((node) => words(node.removalVerb))));
    return `These nodes are paid for in different ways, and need ${verbs}. Select those of one kind.`;
  }
  // One that is leaving can be removed again, to interrupt its jobs.
  const open = nodes.filter((node) => node.state !== "DELETING");
  const last = open.length > 0 && open.length >= staying;
  return (
    firstOf(open, (node) => (node.locked ? "is locked against removal. Unlock it first." : undefined)) ??
    (last ? "A pool cannot lose its last node. To give up every node, remove the pool." : undefined)
  );
}

/** @param {Api.Node} node */
function leaving(node) {
  return node.state === "DELETING" ? "is leaving the pool." : undefined;
}

/**
 * @param {Deed} deed
 * @param {Api.Node} node
 * @param {Surroundings} surroundings
 */
function busy(deed, node, { running }) {
  const type = running.find(({ id }) => id === node.operation)?.type;
  if (!node.operation || (deed === "RESUME" && type === "DRAIN")) return undefined;
  return `is busy with ${type ? `a ${nounOf(type)}` : "another operation"}.`;
}

/**
 * @param {Deed} deed
 * @param {Api.Node} node
 */
function unfit(deed, { state, faults, accelerators }) {
  const frozenBars = ["REPLACE", "RESET", "REBOOT", "DRIVER_UPGRADE"].includes(deed);
  if (state === "FROZEN" && frozenBars) return "is frozen. Renew the pool first.";
  if (deed === "RESET" && state === "ABNORMAL") return "is abnormal. Reboot or replace it instead.";
  if (deed === "RESET" && state !== "AVAILABLE") {
    return `is ${words(state).toLowerCase()}, and only an available node can be reset.`;
  }
  if (deed !== "DRIVER_UPGRADE") return undefined;
  if (accelerators.length === 0) return "has no accelerators.";
  const silent = faults.some(({ kind }) => kind === "AGENT_STALE" || kind === "AGENT_LOST");
  return silent ? "is silent. Reboot or replace it instead." : undefined;
}

/** A fault or a freeze hides whether it is drained too. @param {Api.Node} node */
function canResume(node) {
  return node.state !== "AVAILABLE";
}

/**
 * @param {readonly Api.Node[]} nodes
 * @param {(node: Api.Node) => string | undefined} rule the rest of a sentence that begins with the node's name
 */
function firstOf(nodes, rule) {
  const barred = nodes.find(rule);
  return barred && `${barred.name} ${rule(barred)}`;
}

/** @param {readonly Api.Node[]} nodes */
function subjectOf(nodes) {
  return nodes.length === 1 ? `${nodes[0].name} is` : "These nodes are";
}
