import { html } from "lit";
import { whyNot } from "../api/access.js";
import { listAll } from "../api/calls.js";
import { links } from "../shell/links.js";
import { parameter } from "../shell/location.js";
import { bytes, money, units } from "../text/amounts.js";
import { acceleratorsOf, describeSize } from "../text/sizes.js";
import { button } from "../ui/actions.js";
import { clearFilters, isFiltered, textFilter } from "../ui/filters.js";
import { NONE, simulated } from "../ui/marks.js";
import { Remote } from "../ui/remote.js";
import { empty } from "../ui/states.js";
import { table } from "../ui/table.js";
import { View } from "../ui/view.js";
import { createFlavor, editFlavor } from "./flavor-dialogs.js";

/** @extends {View<{ project: string }>} */
export class FlavorsTab extends View {
  #flavors = new Remote(
    this,
    () => ({}),
    (request, options) => listAll("ListFlavors", "flavors", request, options),
  );

  render() {
    const create = () => createFlavor(this.#flavors.value?.at(0)?.currency);
    return html`
      <div class="row">
        ${textFilter("name", "Name")}<small
          >Prices are for one seat, in every project. Only a platform-admin can rent what has no price.</small
        >
        <div class="row end">
          ${button({ label: "Create flavor", primary: true, why: whyNot("CreateFlavor"), run: create })}
        </div>
      </div>
      ${this.#flavors.show((all) => this.#table(all.filter(({ name }) => name.includes(parameter("name").toLowerCase()))))}
    `;
  }

  /** @param {Api.Flavor[]} flavors */
  #table(flavors) {
    const why = whyNot("UpdateFlavor");
    /** @param {Api.Flavor} flavor */
    const name = (flavor) => {
      const machines = links.admin(this.props.project, "machines", { flavor: flavor.name });
      return html`${whyNot("ListMachines") ? flavor.name : html`<a href=${machines}>${flavor.name}</a>`}
        ${simulated(flavor.simulated)}<small class="narrow-only">${describeSize(flavor.size)}</small>`;
    };
    return table({
      label: "Flavors",
      rows: flavors,
      key: (flavor) => flavor.name,
      busy: this.#flavors.busy,
      empty: isFiltered(["name"])
        ? empty("No flavor's name contains that.", clearFilters(["name"]))
        : empty("There are no flavors.", "One is made when a machine enrols, or a platform-admin can create one."),
      columns: [
        { label: "Flavor", kind: "text", cell: name },
        { label: "Architecture", minor: true, cell: ({ size }) => size?.architecture },
        { label: "CPUs", kind: "number", minor: true, cell: ({ size }) => units(size?.cpuMillis ?? 0) },
        { label: "Memory", kind: "number", minor: true, cell: ({ size }) => bytes(size?.memoryBytes ?? 0) },
        { label: "Accelerators", minor: true, cell: ({ size }) => acceleratorsOf(size) || NONE },
        {
          label: "Operating systems",
          kind: "text",
          minor: true,
          cell: (flavor) => flavor.operatingSystems.join(", ") || NONE,
        },
        { label: "Hourly", kind: "number", cell: (flavor) => price(flavor.hourlyPrice, flavor) },
        { label: "Monthly", kind: "number", cell: (flavor) => price(flavor.monthlyPrice, flavor) },
        {
          label: "Actions",
          kind: "actions",
          cell: (flavor) => button({ label: "Edit", name: `Edit ${flavor.name}`, why, run: () => editFlavor(flavor) }),
        },
      ],
    });
  }
}

/** @type {(amount: string | undefined, flavor: Api.Flavor) => unknown} */
const price = (amount, { currency }) =>
  amount ? money({ amount, currency }, { exact: true }) : html`<span class="muted">No price</span>`;
