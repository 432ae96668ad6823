import { html, nothing } from "lit";
import { count, money } from "../text/amounts.js";
import { at } from "../ui/marks.js";

/** @param {Api.Money | undefined} amount */
const isSomething = (amount) => /[1-9]/.test(amount?.amount ?? "");

/**
 * What a change costs, as a dialog's preview.
 * @param {Api.Quote} quote
 * @param {string} [due] what to call the sum that is paid in advance
 */
export function showPrice({ lines, dueNow, hourly, expireTime }, due = "Due now") {
  /** @type {(name: unknown, value: unknown, weight?: "total") => unknown} */
  const line = (name, value, weight) =>
    html`<div class=${weight ?? ""}>
      <dt>${name}</dt>
      <dd>${value}</dd>
    </div>`;
  const metered = hourly && (isSomething(hourly) || !expireTime);
  return html`
    <section aria-label="Price">
      <dl class="price">
        ${lines.map(({ flavor, count: seats, each }) => line(`${count(seats)} × ${flavor}`, each && `${money(each)} each`))}
        ${expireTime ? line("Paid until", at(expireTime)) : nothing}
        ${line(due, dueNow && isSomething(dueNow) ? money(dueNow) : "Nothing", "total")}
        ${metered ? line("Pay-per-use, in all", `${money(hourly, { exact: true })} an hour`, "total") : nothing}
      </dl>
      ${isSomething(hourly) ? html`<small>A pay-per-use seat costs nothing while it has no working node.</small>` : nothing}
    </section>
  `;
}
