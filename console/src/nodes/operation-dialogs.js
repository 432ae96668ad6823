/** The operations that take all of their nodes at once. */
import { html, nothing } from "lit";
import { call } from "../api/calls.js";
import { duration, seconds } from "../text/times.js";
import { askOperation } from "./ask-operation.js";
import { drainOrForce, runningJobsField, WAIT_FOR_JOBS } from "./removal-parts.js";

/** @typedef {import("./ask-operation.js").Target} Target */

/** @type {[string, string][]} */
const DEADLINES = [
  ["", "No limit"],
  ...["300s", "1800s", "3600s", "21600s", "86400s", "604800s"].map(
    (length) => /** @type {[string, string]} */ ([length, duration(seconds(length))]),
  ),
];

/** @param {Target} target */
export function replaceNodes(target) {
  return askOperation(target, {
    confirm: "Replace",
    danger: true,
    effect:
      "A node works on until there is a spare machine of its flavor. The spare then takes its seat at no charge, " +
      "and the old machine is quarantined.",
    values: WAIT_FOR_JOBS,
    fields: (form) => runningJobsField(form, { mayRefuse: false }),
    send: (request, values, options) => call("ReplaceNodes", { ...request, ...drainOrForce(values) }, options),
  });
}

/** @param {Target} target */
export function rebootNodes(target) {
  return askOperation(target, {
    confirm: "Reboot",
    danger: true,
    effect: "A node takes no new job, reboots once it is empty, and then returns to service.",
    values: WAIT_FOR_JOBS,
    fields: (form) => runningJobsField(form),
    send: (request, values, options) => call("RebootNodes", { ...request, ...drainOrForce(values) }, options),
  });
}

/** @param {Target} target */
export function drainNodes(target) {
  return askOperation(target, {
    confirm: "Drain",
    effect: "A drained node takes no new job until it is resumed. It is still paid for.",
    values: { ...WAIT_FOR_JOBS, deadline: "", comment: "" },
    fields: (form) => html`
      ${form.text("comment", "Comment", { hint: "Optional. It is shown until the node is resumed." })}
      ${runningJobsField(form, { mayRefuse: false })}
      ${
        form.values.jobs === "wait"
          ? form.select("deadline", "Wait at most", DEADLINES, { hint: "Jobs that are left then are requeued." })
          : nothing
      }
    `,
    send(request, values, options) {
      const { force } = drainOrForce(values);
      const deadline = force ? undefined : values.deadline || undefined;
      return call("DrainNodes", { ...request, force, deadline, comment: values.comment.trim() }, options);
    },
  });
}

/** @param {Target} target */
export function resumeNodes(target) {
  return askOperation(target, {
    confirm: "Resume",
    effect: "This ends a drain, forgives flapping and clears the comment. A node with no other fault takes jobs again.",
    values: {},
    send: (request, _, options) => call("ResumeNodes", request, options),
  });
}

/**
 * Takes it out of service, or puts it back.
 * @param {Target} target
 * @param {Api.Accelerator} device
 */
export function switchAccelerator(target, { index, uuid, disabled }) {
  const accelerator = uuid || `${index}`;
  const subject = `accelerator ${index} of ${target.nodes[0]}`;
  return disabled
    ? askOperation(target, {
        confirm: "Enable",
        title: `Enable ${subject}`,
        effect: "Jobs can have it again, and a fault of it counts against the node.",
        values: {},
        send: (request, _, options) => call("EnableAccelerator", { ...request, accelerator }, options),
      })
    : askOperation(target, {
        confirm: "Disable",
        title: `Disable ${subject}`,
        effect: "No job gets it, and a fault of it no longer counts. The rest of the node goes on working.",
        values: WAIT_FOR_JOBS,
        fields: (form) => runningJobsField(form, { mayRefuse: false }),
        send: (request, values, options) =>
          call("DisableAccelerator", { ...request, accelerator, force: drainOrForce(values).force }, options),
      });
}
