/** What a node's page says of it, besides its accelerators and its history. */
import { html, nothing } from "lit";
import { nounOf } from "../operations/wording.js";
import { links } from "../shell/links.js";
import { bytes, bytesOf, count, units } from "../text/amounts.js";
import { words } from "../text/words.js";
import { facts, figures } from "../ui/layout.js";
import { at, NONE, stateBadge } from "../ui/marks.js";
import { empty, notice } from "../ui/states.js";
import { table } from "../ui/table.js";
import { slotsLink } from "./node-marks.js";
import { ownComment } from "./node-words.js";
import { slotsByJob } from "./slots.js";

/** @param {Api.Node} node */
export function faultNotices({ faults, state }) {
  const tone = state === "ABNORMAL" ? "danger" : "warning";
  return faults.map(({ kind, message }) => notice(tone, html`<strong>${words(kind)}.</strong> ${message}`));
}

/**
 * @param {Api.Node} node
 * @param {import("./barriers.js").Surroundings} surroundings
 */
export function nodeFacts(node, { running }) {
  const type = running.find(({ id }) => id === node.operation)?.type;
  const record = links.record(node, node.operation);
  return html`<div class="card">
    ${facts([
      ["State", stateBadge(node.state)],
      ["Operation", node.operation && html`<a href=${record}>${type ? words(nounOf(type)) : "See its record"}</a>`],
      ["Flavor", node.flavor],
      ["Operating system", node.operatingSystem],
      ["Driver", node.driverVersion],
      ["Container engine", node.containerEngine],
      ["Billing", words(node.billingMode)],
      [node.removalVerb === "RELEASE" ? "Expired" : "Expires", node.expireTime && at(node.expireTime)],
      ["Joined the pool", at(node.createTime)],
      ["Seat", html`<code>${node.seat}</code>`],
      ["Enforcement", node.enforcement?.message, "wide"],
      ["Users", node.singleUser ? "Runs only platform-admins' jobs" : ""],
      ["Reason for its state", node.faults.length > 0 && node.state === "ABNORMAL" ? "" : node.stateReason, "wide"],
      ["Comment", ownComment(node), "wide"],
    ])}
  </div>`;
}

/**
 * What jobs hold, and under it what is measured.
 * @param {Api.Node} node
 * @param {Api.Reading | undefined} reading
 */
export function nodeFigures({ cpuMillis, memoryBytes, acceleratorMillis }, reading) {
  const { cpuMillis: busy, memoryUsedBytes: resident, diskUsedBytes: stored, diskTotalBytes: disk } = reading ?? {};
  /** @param {Api.Node.Millis | undefined} millis */
  const held = (millis) => (millis ? `${units(millis.used)} / ${units(millis.total)}` : NONE);
  return figures([
    {
      label: "CPUs held by jobs",
      value: held(cpuMillis),
      note: `${units(cpuMillis?.available ?? 0)} available · measured use ${busy === undefined ? "—" : units(busy)}`,
    },
    {
      label: "Memory held by jobs",
      value: memoryBytes ? bytesOf(memoryBytes.used, memoryBytes.total) : NONE,
      note: `${bytes(memoryBytes?.available ?? 0)} available · measured use ${resident === undefined ? "—" : bytes(resident)}`,
    },
    ...(acceleratorMillis?.physical
      ? [
          {
            label: "Accelerators held by jobs",
            value: held(acceleratorMillis),
            note: `${units(acceleratorMillis.available)} available`,
          },
        ]
      : []),
    { label: "Disk used", value: stored === undefined || disk === undefined ? NONE : bytesOf(stored, disk) },
  ]);
}

/**
 * @param {Api.Node} node
 * @param {Api.Reading | undefined} reading
 */
export function nodeJobs(node, reading) {
  const runs = new Map(reading?.runs.map((run) => [run.job, run]));
  /** @type {<T>(value: T | undefined, format: (value: T) => string) => unknown} */
  const known = (value, format) => (value === undefined ? NONE : format(value));
  const submit = html`<a href=${links.pool(node, "jobs")}>See the pool's jobs</a>`;
  return table({
    label: "Jobs",
    rows: slotsByJob(node),
    key: ({ job }) => job,
    empty: empty("No job runs on this node.", node.state === "AVAILABLE" ? submit : nothing),
    columns: [
      { label: "Job / CPU slots", kind: "text", cell: (held) => slotsLink(node, held) },
      { label: "User", minor: true, cell: ({ job }) => runs.get(job)?.user || NONE },
      { label: "Slots", kind: "number", minor: true, cell: ({ slots }) => count(slots) },
      { label: "CPUs used", kind: "number", cell: ({ job }) => known(runs.get(job)?.cpuMillis, units) },
      { label: "Memory used", kind: "number", cell: ({ job }) => known(runs.get(job)?.memoryBytes, bytes) },
    ],
  });
}
