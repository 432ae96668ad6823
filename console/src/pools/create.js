import { html, nothing } from "lit";
import { whyNot } from "../api/access.js";
import { call } from "../api/calls.js";
import { links } from "../shell/links.js";
import { ask } from "../ui/dialog.js";
import { View, view } from "../ui/view.js";
import { whyNotChange, whyNotRent } from "./action-rules.js";
import { modeChoices } from "./billing-modes.js";
import { JOB_TYPE_CHOICES, JOB_TYPES, needsJobType } from "./job-types.js";
import { allNetworks } from "./networks.js";
import { nameOf, typedName, whatIsWrongWithName } from "./pool-name.js";
import { showPrice } from "./price.js";
import { SeatFields } from "./seat-fields.js";
import { changesOf, NEW_ROW, whatIsWrong } from "./seat-rows.js";
import { tagsIn, whatIsWrongWithTags } from "./tag-rules.js";
import { TERM_LENGTHS } from "./terms.js";

/**
 * @typedef {object} Values
 * @property {string} name
 * @property {import("./seat-rows.js").Row[]} rows
 * @property {Api.Billing.Mode} mode
 * @property {string} months
 * @property {boolean} autoRenew
 * @property {Api.Pool.Placement} placement
 * @property {Api.JobType[]} jobTypes
 * @property {string} network
 * @property {string} tags
 */

/** @typedef {import("../ui/form.js").Form<Values>} Form */

const PLACEMENTS = [
  { value: "PACK", label: "Pack", hint: "Fills one node before the next, which keeps whole nodes free." },
  { value: "SPREAD", label: "Spread", hint: "Takes the node with the most idle CPUs." },
];

/**
 * @param {string} project
 * @returns {import("../ui/actions.js").Action}
 */
export function createAction(project) {
  return { label: "Create pool", primary: true, why: whyNot("CreatePool", project), run: () => createPool(project) };
}

/** @param {string} project */
function createPool(project) {
  /** @type {Values} */
  const values = {
    name: "",
    rows: [NEW_ROW],
    mode: whyNotRent("PAY_PER_USE", project) ? "PREPAID" : "PAY_PER_USE",
    months: "1",
    autoRenew: false,
    placement: "PACK",
    jobTypes: JOB_TYPES,
    network: "",
    tags: "",
  };
  return ask({
    title: "Create a pool",
    confirm: "Create",
    wide: true,
    values,
    fields: (form) => fields(form, project),
    incomplete: (values) =>
      whatIsWrongWithName(typedName(values.name)) ??
      whatIsWrong(values.rows) ??
      whyNotChange(changesOf(values.rows), project) ??
      needsJobType(values) ??
      whatIsWrongWithTags(tagsIn(values.tags)),
    preview: (values, options) => call("QuotePool", { project, create: requestOf(values) }, options),
    showPreview: (quote) => showPrice(quote),
    submit: (values, options) => call("CreatePool", { project, ...requestOf(values) }, options),
    done: (pool) =>
      html`Created <a href=${links.pool(nameOf(pool))}>${pool.name}</a>. Spare machines now fill its seats.`,
  });
}

/** @param {Values} values */
function requestOf({ name, rows, mode, months, autoRenew, placement, jobTypes, network, tags }) {
  return {
    name: typedName(name),
    resources: changesOf(rows).resources,
    billing: mode === "PREPAID" ? { mode, months: Number(months), autoRenew } : { mode },
    placement,
    jobTypes,
    network,
    tags: Object.fromEntries(tagsIn(tags)),
  };
}

/**
 * @param {Form} form
 * @param {string} project
 */
function fields(form, project) {
  return html`
    ${form.text("name", "Name", { hint: "4 to 32 lowercase letters, digits and hyphens. It cannot be changed." })}
    ${view(SeatFields, { rows: form.values.rows, onChange: (rows) => form.set({ rows }) })}
    <div class="billing-fields">
      ${form.radios(
        "mode",
        "Billing",
        modeChoices((mode) => whyNotRent(mode, project)),
      )}
      ${
        form.values.mode === "PREPAID"
          ? html`<div class="stack tight">
              ${form.select("months", "Term", TERM_LENGTHS)} ${form.check("autoRenew", "Renew automatically")}
            </div>`
          : nothing
      }
    </div>
    <details>
      <summary>Placement, job types, network and tags</summary>
      <div class="stack">
        ${form.radios("placement", "Placement", PLACEMENTS)} ${form.checks("jobTypes", "Job types", JOB_TYPE_CHOICES)}
        ${view(NetworkField, { form, project })}
        ${form.lines("tags", "Tags", { placeholder: "team=vision", hint: "One key=value on each line." })}
      </div>
    </details>
  `;
}

/** @extends {View<{ form: Form, project: string }>} */
class NetworkField extends View {
  #networks = allNetworks(this, () => this.props.project);

  render() {
    /** @type {(network: Api.Network) => [string, string]} */
    const choiceOf = ({ name, cidr }) => [name, `${name} (${cidr})`];
    return this.#networks.show((networks) =>
      this.props.form.select("network", "Network", [["", "None"], ...networks.map(choiceOf)], {
        hint: "On a network, the pool takes only machines whose address is inside it. It cannot be changed.",
      }),
    );
  }
}
