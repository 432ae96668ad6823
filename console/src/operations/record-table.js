import { html, nothing } from "lit";
import { links } from "../shell/links.js";
import { elapsed } from "../text/times.js";
import { some, words } from "../text/words.js";
import { meter, NONE, stateBadge, when } from "../ui/marks.js";
import { table } from "../ui/table.js";
import { begunBy, progressOf, stepWords } from "./wording.js";

/** @param {Api.Operation} operation */
export function progressMeter({ nodes, state }) {
  const { done, failed, text } = progressOf(nodes);
  const tone = failed > 0 ? "danger" : state === "RUNNING" ? "busy" : state === "SUCCEEDED" ? "good" : "quiet";
  return meter(done, nodes.length, text, tone);
}

/** Why it failed or was cancelled, or else what it is doing. @param {Api.Operation} operation */
function detail({ failureCause, cancelCause, nodes }) {
  const steps = new Set(nodes.filter(({ state }) => state === "RUNNING").map(({ step }) => step));
  if (steps.size > 1) steps.delete("WAITING_FOR_TURN");
  return failureCause || cancelCause || [...steps].map(stepWords).join("; ");
}

/**
 * @param {import("../shell/links.js").PoolName} pool
 * @param {Api.Operation[]} operations
 * @param {unknown} empty
 * @param {boolean} busy
 */
export function recordTable(pool, operations, empty, busy) {
  /** @param {Api.Operation} operation */
  const subject = ({ id, type, nodes }) => {
    const names = nodes.map(({ node }) => node);
    return html`<a href=${links.record(pool, id)}>${words(type)}</a><small>${some(names, 2)}</small>`;
  };
  return html`<div class="record-table">
    ${table({
      label: "Records",
      rows: operations,
      key: ({ id }) => id,
      empty,
      busy,
      columns: [
        { label: "Operation", cell: subject },
        { label: "State", cell: ({ state }) => stateBadge(state) },
        { label: "Progress", cell: progressMeter },
        { label: "Step or cause", kind: "text", cell: (operation) => detail(operation) || NONE },
        { label: "By", cell: begunBy },
        { label: "Begun", cell: ({ createTime }) => when(createTime) },
        {
          label: "Took",
          kind: "number",
          minor: true,
          cell: ({ createTime, endTime }) => (createTime ? elapsed(createTime, endTime) : nothing),
        },
      ],
    })}
  </div>`;
}
