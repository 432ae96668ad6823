import { html, nothing } from "lit";
import { links } from "../shell/links.js";
import { count } from "../text/amounts.js";
import { words } from "../text/words.js";
import { NONE, when } from "../ui/marks.js";
import { conditionMark } from "./conditions.js";
import { rowActions } from "./node-actions.js";
import { memoryMeter, named, slotsLink, traits, unitsMeter } from "./node-marks.js";
import { slotsByJob } from "./slots.js";

const JOBS_SHOWN = 3;
const RANGES_SHOWN = 2;

/**
 * nodes.css lays them out by their place on a narrow screen.
 * @param {import("./node-actions.js").Context} context
 * @returns {import("../ui/table.js").Column<Api.Node>[]}
 */
export function nodeColumns(context) {
  return [
    {
      label: "Name",
      sort: "name",
      cell: (node) =>
        html`<a href=${links.node(node, node.name)}>${node.name}</a> <small>${node.flavor} ${traits(node)}</small>`,
    },
    { label: "Condition", cell: (node) => conditionMark(node.condition) },
    { label: "State", cell: state },
    { label: "CPUs", sort: "cpu", cell: (node) => named("CPUs", unitsMeter(node.cpuMillis)) },
    { label: "Memory", sort: "memory", cell: (node) => named("Memory", memoryMeter(node.memoryBytes)) },
    {
      label: "Accelerators",
      sort: "accelerators",
      cell: (node) => named("Accelerators", unitsMeter(node.acceleratorMillis)),
    },
    { label: "Jobs", cell: jobs },
    { label: "Billing", cell: billing },
    {
      label: "Comment",
      kind: "text",
      cell: ({ comment }) => (comment ? html`<span class="comment" title=${comment}>${comment}</span>` : NONE),
    },
    { label: "Actions", kind: "actions", cell: (node) => rowActions(context, node) },
  ];
}

/** @param {Api.Node} node */
function state(node) {
  const text = words(node.state);
  return node.operation
    ? html`${text}<small><a href=${links.record(node, node.operation)}>In an operation</a></small>`
    : text;
}

/** @param {Api.Node} node */
function jobs(node) {
  const all = slotsByJob(node);
  if (all.length === 0) return NONE;
  const shown = all.length > JOBS_SHOWN ? all.slice(0, JOBS_SHOWN - 1) : all;
  const more = all.length - shown.length;
  return html`<div class="slots">
    ${shown.map((held) => slotsLink(node, held, RANGES_SHOWN))}
    ${more > 0 ? html`<a href=${links.node(node, node.name)}>${count(more)} more</a>` : nothing}
  </div>`;
}

/** @param {Api.Node} node */
function billing({ billingMode, expireTime, removalVerb }) {
  const expiry = html`<small>${removalVerb === "RELEASE" ? "expired" : "expires"} ${when(expireTime)}</small>`;
  return html`${words(billingMode)}${expireTime ? expiry : nothing}`;
}
