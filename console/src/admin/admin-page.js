import { html } from "lit";
import { whyNot } from "../api/access.js";
import { links } from "../shell/links.js";
import { button } from "../ui/actions.js";
import { pageHeading, tabs } from "../ui/layout.js";
import { empty } from "../ui/states.js";
import { setTitle, View, view } from "../ui/view.js";
import { AuditTab } from "./audit-tab.js";
import { createProject } from "./create-project.js";
import { FlavorsTab } from "./flavors-tab.js";
import { MachinesTab } from "./machines-tab.js";
import { MembersTab } from "./members-tab.js";
import { QuotasTab } from "./quotas-tab.js";

/** @type {{ name: string, label: string, needs: Api.Method, Tab: new (props: { project: string }) => View<{ project: string }> }[]} */
const TABS = [
  { name: "machines", label: "Machines", needs: "ListMachines", Tab: MachinesTab },
  { name: "flavors", label: "Flavors and prices", needs: "ListFlavors", Tab: FlavorsTab },
  { name: "members", label: "Members", needs: "ListMembers", Tab: MembersTab },
  { name: "quotas", label: "Quotas", needs: "ListQuotas", Tab: QuotasTab },
  { name: "audit", label: "Audit trail", needs: "ListAuditRecords", Tab: AuditTab },
];

/** @extends {View<{ project: string, tab?: string }>} */
export default class AdminPage extends View {
  render() {
    const { project, tab } = this.props;
    const current = TABS.find(({ name, needs }) => (tab ? name === tab : !whyNot(needs, project)));
    setTitle(...(current ? [current.label] : []), "Administration");
    return html`
      ${pageHeading({
        title: "Administration",
        actions: button({ label: "Create project", why: whyNot("CreateProject"), run: createProject }),
      })}
      ${tabs(
        TABS.map(({ name, label }) => [name, label]),
        current?.name ?? "",
        (name) => links.admin(project, name),
      )}
      ${current ? this.#content(current) : empty("Administration has no such tab.", "Choose one above.")}
    `;
  }

  /** @param {(typeof TABS)[number]} tab */
  #content({ label, needs, Tab }) {
    const { project } = this.props;
    const why = whyNot(needs, project);
    return why
      ? html`<div class="card">${empty(`You cannot see the ${label.toLowerCase()}.`, why)}</div>`
      : view(Tab, { project });
  }
}
