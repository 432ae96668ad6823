/** The operations that take a few nodes at a time. */
import { html } from "lit";
import { call } from "../api/calls.js";
import { count } from "../text/amounts.js";
import { plural, some } from "../text/words.js";
import { askOperation } from "./ask-operation.js";
import { subjectOf } from "./node-words.js";
import { paceOf } from "./pace.js";
import { drainOrForce, runningJobsField, WAIT_FOR_JOBS } from "./removal-parts.js";

/** @typedef {import("./ask-operation.js").Target} Target */

const ONE_AT_A_TIME = { pace: "1", unit: "nodes" };

/** @param {Pick<import("../ui/form.js").Form<typeof ONE_AT_A_TIME>, "text" | "select">} form */
function paceFields(form) {
  return html`<div class="fields">
    ${form.text("pace", "At a time")}
    ${form.select("unit", "Counted as", [
      ["nodes", "Number of nodes"],
      ["percent", "Percentage"],
    ])}
  </div>`;
}

/** @param {Api.Operation} operation */
function rollout({ nodes, maxCount }) {
  if (nodes.length === 1) return undefined;
  return html`<p>
    <strong>${count(maxCount)} of ${plural(nodes.length, "node")}</strong> at a time. The first to fail halts the rest.
  </p>`;
}

/** @param {readonly string[]} values */
function distinct(values) {
  return [...new Set(values.filter(Boolean))];
}

/**
 * @param {Target} target
 * @param {readonly Api.Node[]} nodes
 */
export function resetNodes(target, nodes) {
  const installed = distinct(nodes.map((node) => node.operatingSystem));
  const offered = nodes[0].offeredSystems.filter((os) => nodes.every((node) => node.offeredSystems.includes(os)));
  const kept = installed.length === 1 ? `${installed[0]} (installed)` : "The one that each node has";
  const others = offered.filter((os) => installed.length > 1 || os !== installed[0]);
  return askOperation(target, {
    confirm: "Reset",
    danger: true,
    effect: "This installs the system afresh, and wipes all that jobs have left. It cannot be undone.",
    values: { ...WAIT_FOR_JOBS, ...ONE_AT_A_TIME, os: "" },
    fields: (form) =>
      html`${form.select("os", "Operating system", [["", kept], ...others])} ${paceFields(form)}
      ${runningJobsField(form)}`,
    incomplete: (values) => paceOf(values).problem,
    outlook: rollout,
    send: (request, values, options) =>
      call("ResetNodes", { ...request, ...drainOrForce(values), ...paceOf(values), os: values.os }, options),
  });
}

/**
 * @param {Target} target with no nodes, all that have accelerators
 * @param {readonly Api.Node[]} nodes
 */
export function upgradeDriver(target, nodes) {
  const installed = distinct(nodes.map((node) => node.driverVersion));
  return askOperation(target, {
    confirm: "Upgrade",
    title: `Upgrade the driver of ${nodes.length > 0 ? subjectOf(target.nodes) : "every node with accelerators"}`,
    effect: "A node is out of service while its driver is installed. One that has the version already is skipped.",
    values: { ...WAIT_FOR_JOBS, ...ONE_AT_A_TIME, version: "" },
    fields: (form) => html`
      ${form.text("version", "Driver version", {
        placeholder: "580.95.05",
        hint: installed.length > 0 ? `Installed: ${some(installed)}.` : undefined,
      })}
      ${paceFields(form)} ${runningJobsField(form, { mayRefuse: false })}
    `,
    incomplete: (values) => (values.version.trim() ? paceOf(values).problem : "Give the version to install."),
    outlook: rollout,
    send(request, values, options) {
      const { force } = drainOrForce(values);
      const driverVersion = values.version.trim();
      return call("UpgradeDriver", { ...request, ...paceOf(values), force, driverVersion }, options);
    },
  });
}
