import { html, nothing } from "lit";
import { call } from "../api/calls.js";
import { termLength } from "../pools/terms.js";
import { parameter } from "../shell/location.js";
import { count, money } from "../text/amounts.js";
import { words } from "../text/words.js";
import { clearFilters, isFiltered } from "../ui/filters.js";
import { at, NONE, simulated } from "../ui/marks.js";
import { isOpen, opener } from "../ui/opener.js";
import { Paged } from "../ui/paged.js";
import { empty } from "../ui/states.js";
import { table } from "../ui/table.js";
import { View, view } from "../ui/view.js";
import { AS_CHARGED } from "./ledger.js";
import { OrderDetails } from "./order-details.js";
import { chosenPool, PoolFilter } from "./pool-filter.js";

const FILTERS = ["pool", "order"];

/** @extends {View<{ project: string, budget: Api.Budget }>} */
export class OrdersTab extends View {
  #pools = new PoolFilter(this);

  #orders = new Paged(
    this,
    () => ({ project: this.props.project, pool: chosenPool(), order: parameter("order") }),
    async ({ order, ...request }, options) =>
      order
        ? { orders: [await call("GetOrder", { project: request.project, order }, options)], nextPageToken: "" }
        : call("ListOrders", request, options),
    AS_CHARGED,
  );

  render() {
    const order = parameter("order");
    return html`
      <div class="row">
        ${order ? html`<span>Only order <code>${order}</code></span>` : this.#pools.control()} ${clearFilters(FILTERS)}
      </div>
      ${this.#orders.show(({ orders }) => this.#table(orders))} ${this.#orders.controls()}
    `;
  }

  /** @param {Api.Order[]} orders */
  #table(orders) {
    const only = parameter("order");
    /** @param {Api.Order} order */
    const pool = ({ pool, type, createTime }) =>
      html`${pool} ${simulated(this.#pools.known?.simulatedPools.has(pool) ?? false)}
        <small class="narrow-only">${words(type)}, ${at(createTime)}</small>`;
    return table({
      label: "Orders",
      rows: orders,
      key: (order) => order.id,
      busy: this.#orders.busy,
      empty: isFiltered(FILTERS)
        ? empty("This pool has no order.", clearFilters(FILTERS))
        : empty(
            "There are no orders.",
            "One is placed whenever prepaid seats are bought or renewed. Pay-per-use needs none.",
          ),
      columns: [
        {
          label: "Details",
          kind: "actions",
          cell: ({ id }) => (only ? nothing : opener(id, `Details of order ${id}`)),
        },
        { label: "Placed", minor: true, cell: (order) => at(order.createTime) },
        { label: "Type", minor: true, cell: (order) => words(order.type) },
        { label: "Pool", kind: "text", cell: pool },
        { label: "Seats", kind: "number", minor: true, cell: (order) => count(order.seats.length) },
        { label: "Length", minor: true, cell: ({ months }) => (months ? termLength(months) : "Rest of the term") },
        { label: "Paid until", minor: true, cell: (order) => at(order.expireTime) },
        { label: "Total", kind: "number", cell: ({ total }) => (total ? money(total) : NONE) },
      ],
      below: (order) => (order.id === only || isOpen(order.id) ? view(OrderDetails, { order }) : undefined),
    });
  }
}
