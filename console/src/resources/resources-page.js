import { html } from "lit";
import { links } from "../shell/links.js";
import { pageHeading, tabs } from "../ui/layout.js";
import { empty } from "../ui/states.js";
import { setTitle, View, view } from "../ui/view.js";
import { ConsumptionTab } from "./consumption-tab.js";
import { FreeTab } from "./free-tab.js";

/** @type {[name: string, label: string, new (props: { project: string }) => View<{ project: string }>][]} */
const TABS = [
  ["free", "Free now", FreeTab],
  ["consumption", "Consumption", ConsumptionTab],
];

/** @extends {View<{ project: string, tab?: string }>} */
export default class ResourcesPage extends View {
  render() {
    const { project, tab = "free" } = this.props;
    const [, label = "", Tab] = TABS.find(([name]) => name === tab) ?? [];
    setTitle(label, "Resources");
    return html`
      ${pageHeading({ title: "Resources" })}
      ${tabs(
        TABS.map(([name, label]) => [name, label]),
        tab,
        (name) => links.resources(project, name),
      )}
      ${Tab ? view(Tab, { project }) : empty("Resources has no such tab.", "Choose one above.")}
    `;
  }
}
