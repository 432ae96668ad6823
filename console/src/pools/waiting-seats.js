import { html, nothing } from "lit";
import { listAll } from "../api/calls.js";
import { removeNodes, whyNotRemove } from "../nodes/remove-nodes.js";
import { count } from "../text/amounts.js";
import { words } from "../text/words.js";
import { button } from "../ui/actions.js";
import { section } from "../ui/layout.js";
import { inPool, Remote } from "../ui/remote.js";
import { table } from "../ui/table.js";
import { View } from "../ui/view.js";
import { POOL_CHANGES } from "./pool-changes.js";
import { nameOf } from "./pool-name.js";

const SEATS_SHOWN = 50;

/** @extends {View<{ pool: Api.Pool }>} */
export class WaitingSeats extends View {
  #seats = new Remote(
    this,
    () => nameOf(this.props.pool),
    async (request, options) =>
      (await listAll("ListSeats", "seats", request, options)).filter(({ state }) => state === "WAITING"),
    { on: inPool(() => this.props.pool.name, ...POOL_CHANGES) },
  );

  /** @param {Api.Seat} seat */
  #removal({ id, removalVerb, locked }) {
    const { pool } = this.props;
    const last = pool.resources.reduce((sum, resource) => sum + resource.count, 0) === 1;
    return button({
      label: words(removalVerb),
      name: `${words(removalVerb)} seat ${id}`,
      danger: true,
      why:
        whyNotRemove(removalVerb, pool.project) ??
        (locked ? "The seat is locked against removal." : undefined) ??
        (last ? "This is the pool's last seat. Remove the pool instead." : undefined),
      run: () => removeNodes(nameOf(pool), removalVerb, [id], { waiting: true }),
    });
  }

  render() {
    return this.#seats.show((seats) => {
      if (seats.length === 0) return nothing;
      const more = seats.length - SEATS_SHOWN;
      return section(
        "Seats that wait for a machine",
        html`${table({
          label: "Waiting seats",
          rows: seats.slice(0, SEATS_SHOWN),
          key: ({ id }) => id,
          columns: [
            { label: "Seat", minor: true, cell: ({ id }) => html`<code>${id}</code>` },
            { label: "Flavor", cell: ({ flavor }) => flavor },
            { label: "Billing", minor: true, cell: ({ billingMode }) => words(billingMode) },
            { label: "Why it waits", kind: "text", cell: ({ waitReason }) => waitReason },
            { label: "Actions", kind: "actions", cell: (seat) => this.#removal(seat) },
          ],
          empty: nothing,
        })}
        ${more > 0 ? html`<small>${count(more)} more wait too. A resize closes pay-per-use ones in bulk.</small>` : nothing}`,
      );
    });
  }
}
