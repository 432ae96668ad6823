import { html } from "lit";
import { whyNot } from "../api/access.js";
import { call, listAll } from "../api/calls.js";
import { links } from "../shell/links.js";
import { here, parameter, setParameters } from "../shell/location.js";
import { money } from "../text/amounts.js";
import { dropdown } from "../ui/controls.js";
import { figures, section } from "../ui/layout.js";
import { simulated } from "../ui/marks.js";
import { Remote } from "../ui/remote.js";
import { empty, loading } from "../ui/states.js";
import { View } from "../ui/view.js";
import { budgetSection } from "./budget.js";
import { AS_CHARGED, HOURLY, readPoolCosts } from "./ledger.js";
import { addMonths, monthName, periodName } from "./months.js";
import { chosenPeriod, periodFilter } from "./period-filter.js";
import { spendTable } from "./spend-table.js";
import { givenBack, spendBy, sumsOf, tagKeys } from "./spend.js";
import { termsTable } from "./terms-table.js";

/** @extends {View<{ project: string, budget: Api.Budget }>} */
export class OverviewTab extends View {
  #byPool = new Remote(this, () => this.#scope(), readPoolCosts, AS_CHARGED);

  #byMonth = new Remote(
    this,
    () => {
      const { project, fromMonth, toMonth } = this.#scope();
      const [last] = [toMonth, this.props.budget.month].sort().reverse();
      return { project, fromMonth: [fromMonth, addMonths(last, -11)].sort()[0] };
    },
    (request, options) => listAll("ListCosts", "costs", { ...request, groupBy: ["MONTH"] }, options),
    AS_CHARGED,
  );

  #pools = new Remote(
    this,
    () => (whyNot("ListPools", this.props.project) ? undefined : { project: this.props.project }),
    (request, options) => listAll("ListPools", "pools", request, options),
    { on: ({ event }) => ["PoolTermChange", "PoolStatusChange"].includes(event.cause) },
  );

  /** For their tags, which outlast their pools and which a billing-reader can see. */
  #latestCharges = new Remote(
    this,
    () => ({ project: this.props.project, newestFirst: true, pageSize: 200 }),
    (request, options) => call("ListCharges", request, options),
    AS_CHARGED,
  );

  #byTag = new Remote(
    this,
    () => (this.#tag() ? { ...this.#scope(), groupByTag: this.#tag() } : undefined),
    (request, options) => listAll("ListCosts", "costs", request, options),
    AS_CHARGED,
  );

  /** The tag shown while the URL names none. It does not change under the reader as charges come. */
  #usualTag = "";

  #scope() {
    return { project: this.props.project, ...chosenPeriod(this.props.budget.month) };
  }

  #tagKeys() {
    return tagKeys([...(this.#pools.value ?? []), ...(this.#latestCharges.value?.charges ?? [])]);
  }

  #tagsKnown() {
    return !this.#latestCharges.busy && !(this.#pools.busy && !whyNot("ListPools", this.props.project));
  }

  #tag() {
    if (this.#tagsKnown()) this.#usualTag ||= this.#tagKeys()[0] ?? "";
    return parameter("tag") || this.#usualTag;
  }

  get #currency() {
    return this.props.budget.spent?.currency ?? "";
  }

  #nothingCharged() {
    const { fromMonth, toMonth } = this.#scope();
    const { month } = this.props.budget;
    const advice = fromMonth <= month && month <= toMonth ? HOURLY : "Choose another period above.";
    return empty(`Nothing has been charged for ${periodName({ fromMonth, toMonth })}.`, advice);
  }

  render() {
    const { project, budget } = this.props;
    return html`
      <div class="row">${periodFilter(budget.month)}<small>${HOURLY}</small></div>
      ${this.#byPool.show(({ costs }) => this.#figures(costs))} ${budgetSection(project, budget)}
      ${section("Prepaid terms", this.#terms())}
      <div class="columns wide">${this.#poolSection()} ${this.#tagSection()}</div>
      ${this.#monthSection()}
    `;
  }

  /** @param {Api.Cost[]} costs */
  #figures(costs) {
    const sums = sumsOf(costs);
    /** @type {(label: string, amount: string, note: string) => Parameters<typeof figures>[0][number]} */
    const figure = (label, amount, note) => ({ label, value: money({ amount, currency: this.#currency }), note });
    return figures([
      figure("Total", sums.total, periodName(this.#scope())),
      figure("Usage", sums.usage, "Pay-per-use, by the clock hour"),
      figure("Prepaid", sums.purchases, "Counted in the month of purchase"),
      figure("Refunded or adjusted", givenBack(sums), "Unsubscribed seats, and corrections"),
    ]);
  }

  #terms() {
    const { project } = this.props;
    if (!whyNot("ListPools", project)) {
      return this.#pools.show((pools) => termsTable(pools, this.#byPool.value?.simulatedFlavors));
    }
    return html`<p class="card muted">
      Terms belong to pools, which need a role in project ${project}.
      <a href=${links.billing(project, "orders")}>The orders</a> say until when each was paid for.
    </p>`;
  }

  #poolSection() {
    const { project, fromMonth, toMonth } = this.#scope();
    const month = fromMonth === toMonth ? toMonth : "";
    return section(
      "Spend by pool",
      this.#byPool.show(({ costs, simulatedPools }) =>
        spendTable({
          by: "pool",
          heading: "Pool",
          rows: spendBy(costs, (cost) => cost.pool),
          name: (pool = "") =>
            html`<a href=${links.billing(project, "charges", { pool, month })}>${pool}</a>
              ${simulated(simulatedPools.has(pool))}`,
          currency: this.#currency,
          empty: this.#nothingCharged(),
          busy: this.#byPool.busy,
        }),
      ),
    );
  }

  #tagSection() {
    const tag = this.#tag();
    if (!tag) {
      const advice =
        "Tag pools, such as by team, to split their later charges. A charge keeps the tags it was made with.";
      const none = html`<div class="card">${empty("There are no tags to sum by.", advice)}</div>`;
      return section("Spend by tag", this.#tagsKnown() ? this.#latestCharges.show(() => none) : loading());
    }
    /** @param {string | undefined} value */
    const name = (value) =>
      value || html`<span class="muted">${value === "" ? "Empty value" : "Without this tag"}</span>`;
    return section(
      "Spend by tag",
      this.#byTag.show((costs) =>
        spendTable({
          by: "tag",
          heading: "Value",
          rows: spendBy(costs, (cost) => cost.tagValue),
          name,
          currency: this.#currency,
          empty: this.#nothingCharged(),
          busy: this.#byTag.busy,
        }),
      ),
      dropdown({
        label: "Tag",
        value: tag,
        choices: [...new Set([...this.#tagKeys(), tag])].sort(),
        onChange: (other) => setParameters({ tag: other }),
      }),
    );
  }

  #monthSection() {
    return section(
      "Spend by month",
      this.#byMonth.show((costs) =>
        spendTable({
          by: "month",
          heading: "Month",
          rows: costs.map((cost) => ({ name: cost.month, ...sumsOf([cost]) })).reverse(),
          name: (month = "") => html`<a href=${here({ month, from: "", to: "" })}>${monthName(month)}</a>`,
          currency: this.#currency,
          empty: empty("Nothing has been charged in the last twelve months.", "Each month's total appears here."),
          busy: this.#byMonth.busy,
        }),
      ),
    );
  }
}
