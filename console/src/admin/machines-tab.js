import { html, nothing } from "lit";
import { call, listAll } from "../api/calls.js";
import { links } from "../shell/links.js";
import { chosen, here, parameter } from "../shell/location.js";
import { describeSize } from "../text/sizes.js";
import { anyOr, some } from "../text/words.js";
import { button } from "../ui/actions.js";
import { clearFilters, isFiltered, selectFilter } from "../ui/filters.js";
import { badge, NONE, simulated, stateBadge, when } from "../ui/marks.js";
import { Paged } from "../ui/paged.js";
import { Remote } from "../ui/remote.js";
import { empty, notice } from "../ui/states.js";
import { table } from "../ui/table.js";
import { View } from "../ui/view.js";
import { addMachine } from "./add-machine.js";
import { machineActions } from "./machine-actions.js";

const STATES = /** @type {const} */ (["PENDING", "SPARE", "IN_POOL", "QUARANTINED", "RETIRED"]);
const FILTERS = ["state", "flavor"];
const PENDING_NAMED = 3;

/** A project's watch tells nothing of machines outside its pools. */
const OFTEN = { everySeconds: 5 };

const chosenFlavor = () => parameter("flavor").trim().toLowerCase();

/** @extends {View<{ project: string }>} */
export class MachinesTab extends View {
  #machines = new Paged(
    this,
    () => ({ state: chosen("state", STATES).at(0), flavor: chosenFlavor() }),
    (request, options) => call("ListMachines", request, options),
    OFTEN,
  );

  /** The list is by name, so these may be on any page of it. */
  #pending = new Remote(
    this,
    () => ({ pageSize: PENDING_NAMED }),
    (request, options) => call("ListMachines", { ...request, state: "PENDING" }, options),
    OFTEN,
  );

  #flavors = new Remote(
    this,
    () => ({}),
    (request, options) => listAll("ListFlavors", "flavors", request, options),
  );

  render() {
    const flavors = this.#flavors.value ?? [];
    const names = new Set([...flavors.map((flavor) => flavor.name), chosenFlavor()].filter(Boolean));
    return html`
      <div class="row">
        ${selectFilter("state", "State", anyOr(STATES))} ${selectFilter("flavor", "Flavor", [["", "Any"], ...names])}
        ${clearFilters(FILTERS)}
        <div class="row end">${button({ label: "Add a machine", primary: true, run: () => addMachine(flavors) })}</div>
      </div>
      ${this.#awaited()}
      <div class="machines stack">${this.#machines.show(({ machines }) => this.#table(machines, flavors))}</div>
      ${this.#machines.controls()}
    `;
  }

  #awaited() {
    const { machines = [], nextPageToken } = this.#pending.value ?? {};
    if (machines.length === 0 || (chosen("state", STATES)[0] === "PENDING" && !chosenFlavor())) return nothing;
    const names = some([...machines.map((machine) => machine.name), ...(nextPageToken ? ["others"] : [])]);
    return notice(
      "warning",
      html`${names} ${machines.length === 1 ? "is" : "are"} waiting for approval.
        <a href=${here({ state: "pending", flavor: "" })}>Show pending machines</a>`,
    );
  }

  /**
   * @param {Api.Machine[]} machines
   * @param {Api.Flavor[]} flavors
   */
  #table(machines, flavors) {
    return table({
      label: "Machines",
      rows: machines,
      key: (machine) => machine.id,
      busy: this.#machines.busy,
      empty: isFiltered(FILTERS)
        ? empty("No machine passes these filters.", clearFilters(FILTERS))
        : empty("There are no machines.", "Add a machine to get the command that enrols one."),
      columns: [
        { label: "Machine", kind: "text", cell: name },
        { label: "State", minor: true, cell: (machine) => stateBadge(machine.state) },
        { label: "Agent", minor: true, cell: connection },
        { label: "Flavor", minor: true, cell: (machine) => machine.flavor },
        { label: "Size", minor: true, cell: (machine) => describeSize(machine.size) },
        { label: "Node in", minor: true, cell: node },
        { label: "Notes", kind: "text", minor: true, cell: (machine) => notes(machine) || NONE },
        { label: "Actions", kind: "actions", cell: (machine) => machineActions(machine, flavors) },
      ],
    });
  }
}

/** @param {Api.Machine} machine */
function name(machine) {
  return html`<span class=${machine.state === "PENDING" ? "awaited" : ""}>${machine.name}</span>
    ${simulated(machine.simulated)}
    <small class="narrow-only">
      ${stateBadge(machine.state)} ${machine.connected ? nothing : connection(machine)}
      ${machine.pool ? node(machine) : machine.flavor}</small
    ><small class="narrow-only">${notes(machine)}</small>`;
}

/** @param {Api.Machine} machine */
function connection({ connected, lastSeenTime }) {
  if (connected) return "Connected";
  return html`${badge("Not connected", "warning", "barred")}${lastSeenTime ? html`<small>Last heard ${when(lastSeenTime)}</small>` : nothing}`;
}

/** @param {Api.Machine} machine */
function node({ project, pool, name }) {
  return pool ? html`<a href=${links.node({ project, pool }, name)}>${project}/${pool}</a>` : NONE;
}

/** @param {Api.Machine} machine */
function notes({ comment, faults, singleUser }) {
  const limited = singleUser ? "Its agent is not root, so it runs only platform-admins' jobs." : "";
  return [...new Set([comment, ...faults.map((fault) => fault.message), limited])].join(" ").trim();
}
