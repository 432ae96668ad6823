import { html } from "lit";
import { links } from "../shell/links.js";
import { at, badge } from "../ui/marks.js";
import { table } from "../ui/table.js";

/** @type {Record<string, string>} */
export const TOPICS = {
  PoolStatusChange: "Pool state",
  PoolResourcesStatusChange: "Node counts",
  PoolTermChange: "Term",
  SelfHealing: "Self-healing",
  NodeStatusChange: "Node",
  OperationStatusChange: "Record",
  JobStatusChange: "Job",
  SchedulingChange: "Scheduling",
};

/** The pages of the subjects that have one. @type {Record<string, typeof links.node | undefined>} */
const PAGES = { NodeStatusChange: links.node, OperationStatusChange: links.record, JobStatusChange: links.job };

/**
 * @param {import("../shell/links.js").PoolName} pool
 * @param {Api.Event[]} events
 * @param {unknown} empty
 * @param {boolean} busy
 */
export function eventTable(pool, events, empty, busy) {
  /** @param {Api.Event} event */
  const topic = ({ cause, subject, newState }) => {
    const page = newState === "DELETED" ? undefined : PAGES[cause];
    return page ? html`<a href=${page(pool, subject)}>${TOPICS[cause]}</a>` : (TOPICS[cause] ?? cause);
  };
  /** @param {Api.Event} event */
  const message = (event) =>
    html`<span class="sentence">${event.message}</span
      ><small class="narrow-only">${topic(event)}, ${at(event.time)}</small>`;
  return table({
    label: "Events",
    rows: events,
    key: (event) => event.cursor,
    empty,
    busy,
    columns: [
      {
        label: "Type",
        cell: ({ type }) => (type === "WARNING" ? badge("Warning", "warning") : badge("Normal", "quiet", "info")),
      },
      { label: "Message", kind: "text", cell: message },
      { label: "About", minor: true, cell: topic },
      { label: "Time", minor: true, cell: (event) => at(event.time) },
    ],
  });
}
