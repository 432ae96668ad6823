import { html, nothing } from "lit";
import { here, parameters } from "../shell/location.js";
import { count, money } from "../text/amounts.js";
import { toggled } from "../ui/controls.js";
import { meter, NONE } from "../ui/marks.js";
import { table } from "../ui/table.js";
import { isZero } from "./decimals.js";
import { givenBack } from "./spend.js";

/** @typedef {import("./spend.js").Spend} Spend */

const SHOWN_AT_FIRST = 12;

/**
 * Sums, each with a bar in proportion to the largest.
 * @param {object} spend
 * @param {"pool" | "tag" | "month"} spend.by also its value of the URL's `all`
 * @param {string} spend.heading of the names
 * @param {readonly Spend[]} spend.rows
 * @param {(name: string | undefined) => unknown} spend.name
 * @param {string} spend.currency
 * @param {unknown} spend.empty
 * @param {boolean} spend.busy
 */
export function spendTable({ by, heading, rows, name, currency, empty, busy }) {
  const largest = rows.reduce((most, row) => Math.max(most, Number(row.total)), 0);
  const all = parameters("all").includes(by);
  /** @param {string} amount */
  const part = (amount) => (isZero(amount) ? NONE : money({ amount, currency }));
  /** @param {Spend} row */
  const total = ({ total: amount }) =>
    meter(Math.max(0, Number(amount)), largest, html`<b>${money({ amount, currency })}</b>`);
  /** @type {import("../ui/table.js").Column<Spend>} */
  const refunds = { label: "Refunded or adjusted", kind: "number", minor: true, cell: (row) => part(givenBack(row)) };
  return html`<div class="spend stack tight">
    ${table({
      label: `Spend by ${by}`,
      rows: all ? rows : rows.slice(0, SHOWN_AT_FIRST),
      key: (row) => JSON.stringify([row.name]),
      empty,
      busy,
      columns: [
        { label: heading, kind: "text", cell: (row) => name(row.name) },
        { label: "Usage", kind: "number", minor: true, cell: (row) => part(row.usage) },
        { label: "Prepaid", kind: "number", minor: true, cell: (row) => part(row.purchases) },
        ...(rows.some((row) => !isZero(givenBack(row))) ? [refunds] : []),
        { label: "Total", kind: "number", cell: total },
      ],
    })}
    ${
      rows.length > SHOWN_AT_FIRST
        ? html`<a href=${here({ all: toggled(parameters("all"), by, !all) })}
            >${all ? "Show fewer" : `Show all ${count(rows.length)}`}</a
          >`
        : nothing
    }
  </div>`;
}
