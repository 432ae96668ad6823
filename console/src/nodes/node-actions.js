/** What can be done to one node or to several, and why not. */
import { html } from "lit";
import { whyNot } from "../api/access.js";
import { call } from "../api/calls.js";
import { nameOf } from "../pools/pool-name.js";
import { words } from "../text/words.js";
import { attempt, button, menu } from "../ui/actions.js";
import { ask } from "../ui/dialog.js";
import { verbOf, whyBarred, whyPoolBars } from "./barriers.js";
import { nodeNames } from "./node-marks.js";
import { ownComment, subjectOf } from "./node-words.js";
import { drainNodes, rebootNodes, replaceNodes, resumeNodes } from "./operation-dialogs.js";
import { removeNodes, whyNotRemove } from "./remove-nodes.js";
import { resetNodes, upgradeDriver } from "./rolling-dialogs.js";

/** @typedef {import("../ui/actions.js").Action} Action */
/** @typedef {import("./ask-operation.js").Target} Target */
/** @typedef {{ pool: Api.Pool, surroundings: import("./barriers.js").Surroundings }} Context */

/** @type {[label: string, Api.Method, import("./barriers.js").Deed, (target: Target, nodes: readonly Api.Node[]) => unknown][]} */
const ACTIONS = [
  ["Replace", "ReplaceNodes", "REPLACE", replaceNodes],
  ["Reset", "ResetNodes", "RESET", resetNodes],
  ["Reboot", "RebootNodes", "REBOOT", rebootNodes],
  ["Drain", "DrainNodes", "DRAIN", drainNodes],
  ["Resume", "ResumeNodes", "RESUME", resumeNodes],
  ["Upgrade driver", "UpgradeDriver", "DRIVER_UPGRADE", upgradeDriver],
  ["Lock", "LockNodes", "LOCK", lockNodes],
  ["Unlock", "UnlockNodes", "UNLOCK", unlockNodes],
  ["Comment", "CommentNodes", "COMMENT", commentNodes],
];

/** How many of them have a button of their own, where there is room. */
const BUTTONS = 2;

/**
 * All but the removal.
 * @param {Context} context
 * @param {readonly Api.Node[]} nodes
 * @returns {Action[]}
 */
function actionsOn({ pool, surroundings }, nodes) {
  const target = { ...nameOf(pool), nodes: nodes.map((node) => node.name) };
  const needless = nodes.length > 1 ? undefined : nodes[0]?.locked ? "LOCK" : "UNLOCK";
  return ACTIONS.filter(([, , deed]) => deed !== needless).map(([label, method, deed, run]) => {
    const wholePool = deed === "DRIVER_UPGRADE" && nodes.length === 0;
    return {
      label: wholePool ? "Upgrade every node's driver" : label,
      why:
        whyNot(method, pool.project) ??
        (wholePool ? whyPoolBars(deed, surroundings) : whyBarred(deed, nodes, surroundings)),
      run: () => run(target, nodes),
    };
  });
}

/**
 * @param {Context} context
 * @param {readonly Api.Node[]} nodes
 * @returns {Action}
 */
function removalOf({ pool, surroundings }, nodes) {
  const verb = nodes.length === 0 ? pool.removalVerb : verbOf(nodes);
  const names = nodes.map((node) => node.name);
  return {
    label: verb ? words(verb) : "Remove",
    danger: true,
    why: (verb && whyNotRemove(verb, pool.project)) ?? whyBarred("REMOVAL", nodes, surroundings),
    run: () => verb && removeNodes(nameOf(pool), verb, names),
  };
}

/**
 * @param {Context} context
 * @param {Api.Node} node
 */
export function rowActions(context, node) {
  const removal = removalOf(context, [node]);
  return html`${button({ ...removal, name: `${removal.label} ${node.name}` })}
  ${menu({ name: `Actions on ${node.name}`, actions: () => actionsOn(context, [node]) })}`;
}

/**
 * For a node's page, or for a selection.
 * @param {Context} context
 * @param {readonly Api.Node[]} nodes
 */
export function actionBar(context, nodes) {
  const actions = actionsOn(context, nodes);
  return html`${actions.slice(0, BUTTONS).map(button)} ${button(removalOf(context, nodes))}
  ${menu({ name: "More node actions", face: "More", actions: () => actions.slice(BUTTONS) })}`;
}

/** @param {Target} target */
function lockNodes(target) {
  return attempt(() => call("LockNodes", target), `Locked ${subjectOf(target.nodes)} against removal.`);
}

/** @param {Target} target */
function unlockNodes(target) {
  return attempt(() => call("UnlockNodes", target), `Unlocked ${subjectOf(target.nodes)}.`);
}

/**
 * @param {Target} target
 * @param {readonly Api.Node[]} nodes
 */
function commentNodes(target, nodes) {
  const [first, ...others] = new Set(nodes.map(ownComment));
  const subject = subjectOf(target.nodes);
  const hint = "It takes the place of the last comment. Leave it empty to clear that.";
  return ask({
    title: `Comment on ${subject}`,
    confirm: "Save",
    values: { comment: others.length === 0 ? first : "" },
    fields: (form) => html`${nodeNames(target.nodes)} ${form.text("comment", "Comment", { hint })}`,
    submit: ({ comment }, options) => call("CommentNodes", { ...target, comment: comment.trim() }, options),
    done: (_, { comment }) => `${comment.trim() ? "Saved" : "Cleared"} the comment on ${subject}.`,
  });
}
