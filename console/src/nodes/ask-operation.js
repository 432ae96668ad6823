import { html, nothing } from "lit";
import { nounOf } from "../operations/wording.js";
import { links } from "../shell/links.js";
import { ask } from "../ui/dialog.js";
import { nodeNames } from "./node-marks.js";
import { subjectOf } from "./node-words.js";
import { jobsHit, rewordJobsRefusal } from "./removal-parts.js";

/** @typedef {import("../shell/links.js").PoolName & { nodes: string[] }} Target */

/**
 * @template {{ jobs?: string }} Values
 * @typedef {object} OperationQuestion
 * @property {string} confirm
 * @property {string} [title] by default the verb and the nodes
 * @property {string} effect
 * @property {boolean} [danger]
 * @property {Values} values with `jobs` if it hits any
 * @property {(form: import("../ui/form.js").Form<Values>) => unknown} [fields]
 * @property {(values: Values) => string | undefined} [incomplete]
 * @property {(operation: Api.Operation) => unknown} [outlook]
 * @property {(request: Target & { validateOnly: boolean }, values: Values, options: import("../api/calls.js").Options) => Promise<Api.Operation>} send
 */

/**
 * Shows what an operation would do, begins it, and points to its record.
 * @template {{ jobs?: string }} Values
 * @param {Target} target
 * @param {OperationQuestion<Values>} question
 */
export function askOperation(target, { confirm, title, effect, fields, outlook, send, ...question }) {
  return ask({
    ...question,
    confirm,
    title: title ?? `${confirm} ${subjectOf(target.nodes)}`,
    fields: (form) =>
      html`<p>${effect}</p>
        ${nodeNames(target.nodes)} ${fields?.(form)}`,
    preview: (values, options) => send({ ...target, validateOnly: true }, values, options).catch(rewordJobsRefusal),
    showPreview: (operation, { jobs }) =>
      html`${outlook?.(operation)} ${jobs ? jobsHit(target, operation.jobs, { jobs }) : nothing}`,
    submit: (values, options) => send({ ...target, validateOnly: false }, values, options).catch(rewordJobsRefusal),
    done: ({ id, type, nodes }) =>
      html`The ${nounOf(type)} ${type.endsWith("ACCELERATOR") ? "on" : "of"} ${subjectOf(nodes.map(({ node }) => node))}
        has begun. <a href=${links.record(target, id)}>See its record</a>`,
  });
}
