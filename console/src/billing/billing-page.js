import { html, nothing } from "lit";
import { whyNot } from "../api/access.js";
import { call } from "../api/calls.js";
import { links } from "../shell/links.js";
import { button } from "../ui/actions.js";
import { pageHeading, tabs } from "../ui/layout.js";
import { Remote } from "../ui/remote.js";
import { empty } from "../ui/states.js";
import { setTitle, View, view } from "../ui/view.js";
import { ChargesTab } from "./charges-tab.js";
import { exportCharges } from "./export.js";
import { AS_CHARGED } from "./ledger.js";
import { OrdersTab } from "./orders-tab.js";
import { OverviewTab } from "./overview-tab.js";

/** @typedef {{ project: string, budget: Api.Budget }} TabProps */

/** @type {[name: string, label: string, new (props: TabProps) => View<TabProps>][]} */
const TABS = [
  ["overview", "Overview", OverviewTab],
  ["orders", "Orders", OrdersTab],
  ["charges", "Charges", ChargesTab],
];

/** @extends {View<{ project: string, tab?: string }>} */
export default class BillingPage extends View {
  /** It also gives the currency, and the present month in the zone that Tarn bills in. */
  #budget = new Remote(
    this,
    () => (whyNot("GetBudget", this.props.project) ? undefined : { project: this.props.project }),
    (request, options) => call("GetBudget", request, options),
    AS_CHARGED,
  );

  render() {
    const { project, tab = "overview" } = this.props;
    const [, label = "", Tab] = TABS.find(([name]) => name === tab) ?? [];
    setTitle(...[label, "Billing"].filter(Boolean));
    const why = whyNot("GetBudget", project);
    if (why) {
      return html`${pageHeading({ title: "Billing" })}
        <div class="card">${empty("You cannot see this project's billing.", why)}</div>`;
    }
    const month = this.#budget.value?.month;
    return html`
      ${pageHeading({
        title: "Billing",
        actions: month ? button({ label: "Export CSV", run: () => exportCharges(project, month) }) : nothing,
      })}
      ${tabs(
        TABS.map(([name, label]) => [name, label]),
        tab,
        (name) => links.billing(project, name),
      )}
      ${
        Tab
          ? this.#budget.show((budget) => view(Tab, { project, budget }))
          : empty("Billing has no such tab.", "Choose one above.")
      }
    `;
  }
}
