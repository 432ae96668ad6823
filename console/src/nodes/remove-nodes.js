/** Delete, Unsubscribe and Release. */
import { html, nothing } from "lit";
import { whyNot } from "../api/access.js";
import { call } from "../api/calls.js";
import { links } from "../shell/links.js";
import { money } from "../text/amounts.js";
import { plural, words } from "../text/words.js";
import { ask } from "../ui/dialog.js";
import { nodeNames } from "./node-marks.js";
import { subjectOf } from "./node-words.js";
import { drainOrForce, removalPreview, rewordJobsRefusal, runningJobsField, WAIT_FOR_JOBS } from "./removal-parts.js";

const VERBS = /** @type {const} */ ({
  DELETE: { method: "DeleteNodes", doing: "Deleting", effect: "Nothing more is charged once a node has left." },
  UNSUBSCRIBE: { method: "UnsubscribeNodes", doing: "Unsubscribing", effect: "The prepaid term ends early." },
  RELEASE: { method: "ReleaseNodes", doing: "Releasing", effect: "The term has expired, and will not be renewed." },
});

/** @param {Api.RemovalVerb} verb */
function factsOf(verb) {
  return VERBS[verb === "REMOVAL_VERB_UNSPECIFIED" ? "DELETE" : verb];
}

/**
 * The role that the person lacks for this verb.
 * @param {Api.RemovalVerb} verb
 * @param {string} project
 */
export function whyNotRemove(verb, project) {
  return whyNot(factsOf(verb).method, project);
}

/**
 * Shows the refund and the jobs hit, and then closes the seats.
 * @param {import("../shell/links.js").PoolName} pool
 * @param {Api.RemovalVerb} verb
 * @param {string[]} nodes their names; or, with `waiting`, the ids of seats that have no machine yet
 * @param {{ waiting?: boolean }} [options]
 */
export function removeNodes(pool, verb, nodes, { waiting = false } = {}) {
  const { method, doing, effect } = factsOf(verb);
  const subject = waiting ? plural(nodes.length, "waiting seat") : subjectOf(nodes);
  /** @type {(values: typeof WAIT_FOR_JOBS, options: import("../api/calls.js").Options, validateOnly?: boolean) => Promise<Api.DeleteNodesResponse>} */
  const remove = (values, options, validateOnly = false) =>
    call(method, { ...pool, nodes, ...drainOrForce(values), validateOnly }, options).catch(rewordJobsRefusal);
  const records = links.pool(pool, "records", { type: "REMOVAL", node: nodes[0] });
  return ask({
    title: `${words(verb)} ${subject}`,
    confirm: words(verb),
    danger: true,
    values: WAIT_FOR_JOBS,
    fields: (form) =>
      waiting
        ? html`<p>The pool stops waiting for a machine. This cannot be undone.</p>`
        : html`<p>${effect} Each seat closes, and its machine is wiped for another pool. This cannot be undone.</p>
            ${nodeNames(nodes)} ${runningJobsField(form)}`,
    preview: (values, options) => remove(values, options, true),
    showPreview: (outcome, values) => removalPreview(pool, outcome, values),
    submit: (values, options) => remove(values, options),
    done: ({ refund }) =>
      html`${doing} ${subject}. ${refund?.amount ? `Refunded ${money(refund)}.` : nothing}
      ${waiting ? nothing : html`<a href=${records}>See its record</a>`}`,
  });
}
