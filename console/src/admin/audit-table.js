import { html, nothing } from "lit";
import { fullTime } from "../text/times.js";
import { some, words } from "../text/words.js";
import { copyButton } from "../ui/actions.js";
import { facts } from "../ui/layout.js";
import { at, badge, NONE } from "../ui/marks.js";
import { isOpen, opener } from "../ui/opener.js";
import { table } from "../ui/table.js";

/**
 * @param {Api.AuditRecord[]} records
 * @param {unknown} empty
 * @param {boolean} busy
 */
export function auditTable(records, empty, busy) {
  return table({
    label: "Audit trail",
    rows: records,
    key: (record) => record.id,
    empty,
    busy,
    columns: [
      {
        label: "Details",
        kind: "actions",
        cell: ({ id, method, time }) => opener(id, `Details of ${method}${time ? `, ${fullTime(time)}` : ""}`),
      },
      { label: "Time", minor: true, cell: (record) => at(record.time) },
      { label: "User", minor: true, cell: (record) => record.user },
      {
        label: "Method",
        kind: "text",
        cell: ({ method, user, time }) => html`${method}<small class="narrow-only">${user}, ${at(time)}</small>`,
      },
      {
        label: "About",
        kind: "text",
        minor: true,
        cell: ({ pool, target, nodes }) => [pool, target, some(nodes, 2)].filter(Boolean).join(" · ") || NONE,
      },
      { label: "Outcome", cell: outcome },
    ],
    below: (record) => (isOpen(record.id) ? html`<div class="row-details">${details(record)}</div>` : undefined),
  });
}

/** @param {Api.AuditRecord} record */
function outcome({ outcome, reason }) {
  const tone = outcome === "DONE" ? "good" : outcome === "REFUSED" ? "warning" : "danger";
  return html`${badge(words(outcome), tone)}
  ${reason ? html`<span class="muted minor">${words(reason)}</span>` : nothing}`;
}

/** @param {Api.AuditRecord} record */
function details({ userId, pool, target, nodes, details, outcome, reason, traceId }) {
  return facts([
    ["Pool", pool],
    ["Target", target],
    ...Object.entries(details).sort().map(inWords),
    ["Reason", reason],
    ["Nodes", nodes.join(", "), "wide"],
    ["Outcome", outcome === "FAILED" ? "It broke off, and may be partly made." : ""],
    ["User's id", userId && html`<code>${userId}</code>`],
    ["Trace", traceId && html`<code>${traceId}</code>${copyButton(traceId, "the trace's id")}`],
  ]);
}

/** "hourlyPrice" as "Hourly price". @type {(detail: [string, string]) => [string, string]} */
const inWords = ([name, value]) => [words(name.replace(/(?<=[a-z])(?=[A-Z])/g, "_")), value];
