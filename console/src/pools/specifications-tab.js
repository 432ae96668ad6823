import { html, nothing } from "lit";
import { count } from "../text/amounts.js";
import { describeSize } from "../text/sizes.js";
import { NONE, simulated } from "../ui/marks.js";
import { empty } from "../ui/states.js";
import { table } from "../ui/table.js";
import { View, view } from "../ui/view.js";
import { allFlavors, priceOf } from "./flavors.js";
import { WaitingSeats } from "./waiting-seats.js";

/** @extends {View<{ pool: Api.Pool }>} */
export class SpecificationsTab extends View {
  #flavors = allFlavors(this);

  render() {
    const { pool } = this.props;
    // A seat that waits is counted as creating, unless it is frozen.
    const mayWait = pool.nodeCounts?.creating || pool.nodeCounts?.frozen;
    return html`
      ${this.#flavors.show((flavors) => specifications(pool, flavors))}
      ${mayWait ? view(WaitingSeats, { pool }) : nothing}
    `;
  }
}

/**
 * @param {Api.Pool} pool
 * @param {import("./flavors.js").Flavors} flavors
 */
function specifications(pool, flavors) {
  const rows = pool.resources.map((resource) => ({ ...resource, about: flavors.get(resource.flavor) }));
  return html`<div class="stack tight">
    ${table({
      label: "Specifications",
      rows,
      key: ({ flavor }) => flavor,
      columns: [
        {
          label: "Flavor",
          kind: "text",
          cell: ({ flavor, about }) =>
            html`${flavor} ${simulated(about?.simulated ?? false)}<small>${describeSize(about?.size)}</small>`,
        },
        { label: "Architecture", minor: true, cell: ({ about }) => about?.size?.architecture || NONE },
        { label: "Count", kind: "number", cell: (row) => count(row.count) },
        {
          label: "Container engine",
          kind: "number",
          cell: (row) => `${row.containerEngineGib} GiB${row.containerEngineSizeEnforced ? "" : ", not enforced"}`,
        },
        { label: "Hourly price", kind: "number", cell: ({ about }) => priceOf(about, "hourlyPrice") ?? NONE },
        { label: "Monthly price", kind: "number", cell: ({ about }) => priceOf(about, "monthlyPrice") ?? NONE },
      ],
      empty: empty("The pool has no open seat.", "It is gone once its nodes have left."),
    })}
    <small>Sizes and today's prices are those of one seat. The Nodes tab has what each machine really offers.</small>
  </div>`;
}
