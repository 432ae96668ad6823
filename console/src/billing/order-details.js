import { html, nothing } from "lit";
import { call } from "../api/calls.js";
import { links } from "../shell/links.js";
import { count, money } from "../text/amounts.js";
import { copyButton } from "../ui/actions.js";
import { facts } from "../ui/layout.js";
import { at } from "../ui/marks.js";
import { Remote } from "../ui/remote.js";
import { notice } from "../ui/states.js";
import { table } from "../ui/table.js";
import { View } from "../ui/view.js";
import { compare, sum } from "./decimals.js";
import { monthsAround, span } from "./months.js";
import { orderLines } from "./spend.js";

/** The ledger cannot be asked for one order's charges, so this many thousands of its pool's are looked through. */
const MOST_PAGES = 10;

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
  const ledger = html`<a href=${links.billing(order.project, "charges", { pool: order.pool })}>the pool's charges</a>`;
  const missing = notice("info", html`Some lines are too deep in the ledger to show here. They are among ${ledger}.`);
  return html`
    ${
      purchases.length === 0
        ? nothing
        : table({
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
          })
    }
    ${addUp(order, purchases) ? nothing : missing}
  `;
}

/** @type {(order: Api.Order, purchases: Api.Charge[]) => boolean} */
const addUp = ({ total }, purchases) => compare(sum(purchases.map((each) => each.amount)), total?.amount ?? "0") === 0;

/**
 * @param {Api.Order} order
 * @param {import("../api/calls.js").Options} options
 */
async function readPurchases(order, options) {
  const { project, pool, createTime = "" } = order;
  /** @type {Api.Charge[]} */
  const found = [];
  for (const month of monthsAround(createTime)) {
    let pageToken = "";
    for (let page = 0; page < MOST_PAGES; page++) {
      const reply = await call("ListCharges", { project, pool, month, pageSize: 1000, pageToken }, options);
      found.push(...reply.charges.filter((charge) => charge.kind === "PURCHASE" && charge.order === order.id));
      if (found.length >= order.seats.length && addUp(order, found)) return found;
      pageToken = reply.nextPageToken;
      if (!pageToken) break;
    }
  }
  return found;
}
