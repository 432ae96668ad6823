import { html, nothing } from "lit";
import { call } from "../api/calls.js";
import { links } from "../shell/links.js";
import { parameter, setParameters } from "../shell/location.js";
import { money } from "../text/amounts.js";
import { duration } from "../text/times.js";
import { words } from "../text/words.js";
import { dropdown } from "../ui/controls.js";
import { clearFilters, isFiltered } from "../ui/filters.js";
import { at, NONE, simulated } from "../ui/marks.js";
import { Paged } from "../ui/paged.js";
import { empty } from "../ui/states.js";
import { table } from "../ui/table.js";
import { View } from "../ui/view.js";
import { AS_CHARGED, HOURLY } from "./ledger.js";
import { monthChoices, parseMonth, span } from "./months.js";
import { chosenPool, PoolFilter } from "./pool-filter.js";

const FILTERS = ["pool", "month"];

/** @extends {View<{ project: string, budget: Api.Budget }>} */
export class ChargesTab extends View {
  #pools = new PoolFilter(this);

  #charges = new Paged(
    this,
    () => ({
      project: this.props.project,
      pool: chosenPool(),
      month: parseMonth(parameter("month")),
      newestFirst: true,
    }),
    (request, options) => call("ListCharges", request, options),
    AS_CHARGED,
  );

  render() {
    const present = this.props.budget.month;
    const month = parseMonth(parameter("month")) ?? "";
    return html`
      <div class="row">
        ${this.#pools.control()}
        ${dropdown({
          label: "Month",
          value: month,
          choices: [["", "Any"], ...monthChoices(present, month || present)],
          onChange: (other) => setParameters({ month: other }),
        })}
        ${clearFilters(FILTERS)}<small>${HOURLY}</small>
      </div>
      ${this.#charges.show(({ charges }) => this.#table(charges))} ${this.#charges.controls()}
    `;
  }

  /** @param {Api.Charge[]} charges */
  #table(charges) {
    /** @param {Api.Charge} charge */
    const pool = ({ pool, flavor, kind, periodStart, periodEnd }) =>
      html`${pool} ${simulated(this.#pools.known?.simulatedFlavors.has(flavor) ?? false)}
        <small class="narrow-only">${words(kind)}, ${span(periodStart, periodEnd)}</small>`;
    return table({
      label: "Charges",
      rows: charges,
      key: (charge) => charge.id,
      busy: this.#charges.busy,
      empty: isFiltered(FILTERS)
        ? empty("No charge passes these filters.", clearFilters(FILTERS))
        : empty("Nothing has been charged yet.", "A prepaid seat is charged at once, and usage when its hour ends."),
      columns: [
        { label: "Charged", minor: true, cell: (charge) => at(charge.createTime) },
        { label: "Kind", minor: true, cell: (charge) => words(charge.kind) },
        { label: "Pool", kind: "text", cell: pool },
        { label: "Flavor", minor: true, cell: (charge) => charge.flavor },
        { label: "Seat", minor: true, cell: (charge) => shortId(charge.seat) },
        { label: "Period", minor: true, cell: (charge) => span(charge.periodStart, charge.periodEnd) },
        { label: "For", minor: true, cell: basis },
        { label: "Amount", kind: "number", cell: (charge) => money(charge, { exact: true }) },
      ],
    });
  }
}

/** @param {string} id */
function shortId(id) {
  return html`<code title=${id}>${id.slice(0, 8)}</code>`;
}

/** @param {Api.Charge} charge */
function basis({ project, order, seconds }) {
  if (order) return html`<a href=${links.billing(project, "orders", { order })}>Order ${shortId(order)}</a>`;
  return seconds ? html`${seconds < 0 ? "−" : nothing}${duration(Math.abs(seconds))} of use` : NONE;
}
