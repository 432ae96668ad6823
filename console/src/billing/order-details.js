import { html, nothing } from "lit";
import { listAll } from "../api/calls.js";
import { count, money } from "../text/amounts.js";
import { copyButton } from "../ui/actions.js";
import { facts } from "../ui/layout.js";
import { at } from "../ui/marks.js";
import { Remote } from "../ui/remote.js";
import { table } from "../ui/table.js";
import { View } from "../ui/view.js";
import { span } from "./months.js";
import { orderLines } from "./spend.js";

/** @extends {View<{ order: Api.Order }>} */
export class OrderDetails extends View {
  #purchases = new Remote(this, () => this.props.order, readPurchases, { fixed: true });

  render() {
    const { order } = this.props;
    return html`<div class="row-details stack tight">
      ${facts([
        ["Order", html`<code>${order.id}</code>${copyButton(order.id, "the order's id")}`],
        ["Placed by", order.user || "Auto-renewal"],
        ["Paid from", at(order.startTime)],
        ["Paid until", at(order.expireTime)],
      ])}
      ${this.#purchases.show((purchases) => lines(order, purchases))}
    </div>`;
  }
}

/**
 * @param {Api.Order} order
 * @param {Api.Charge[]} purchases
 */
function lines(order, purchases) {
  if (purchases.length === 0) return nothing;
  return table({
    label: `Lines of order ${order.id}`,
    rows: orderLines(purchases),
    key: (line) => line.key,
    empty: nothing,
    columns: [
      { label: "Flavor", cell: ({ each }) => each.flavor },
      { label: "Period", minor: true, cell: ({ each }) => span(each.periodStart, each.periodEnd) },
      { label: "Seats", kind: "number", cell: (line) => count(line.seats) },
      { label: "Each", kind: "number", minor: true, cell: ({ each }) => money(each) },
      { label: "Amount", kind: "number", cell: ({ each, total }) => money({ ...each, amount: total }) },
    ],
  });
}

/**
 * @param {Api.Order} order
 * @param {import("../api/calls.js").Options} options
 */
async function readPurchases({ project, id }, options) {
  const charges = await listAll("ListCharges", "charges", { project, order: id }, options);
  return charges.filter((charge) => charge.kind === "PURCHASE");
}
