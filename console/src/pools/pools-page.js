import { html, nothing } from "lit";
import { whyNot } from "../api/access.js";
import { call, listAll } from "../api/calls.js";
import { chosen, parameter } from "../shell/location.js";
import { anyOr } from "../text/words.js";
import { button } from "../ui/actions.js";
import { clearFilters, isFiltered, selectFilter, textFilter } from "../ui/filters.js";
import { pageHeading } from "../ui/layout.js";
import { Paged } from "../ui/paged.js";
import { Remote } from "../ui/remote.js";
import { empty, loading, notice } from "../ui/states.js";
import { setTitle, View, view } from "../ui/view.js";
import { createAction } from "./create.js";
import { allFlavors } from "./flavors.js";
import { JOB_TYPES } from "./job-types.js";
import { allNetworks } from "./networks.js";
import { poolFigures } from "./pool-figures.js";
import { POOL_CHANGES } from "./pool-changes.js";
import { poolTable } from "./pool-table.js";
import { tagFilter } from "./tag-rules.js";

const STATES = /** @type {const} */ (["CREATING", "RUNNING", "ABNORMAL", "FROZEN", "DELETING", "FAILED"]);
const FILTERS = ["type", "state", "name", "id", "order", "tag", "network"];

/** @type {import("../ui/remote.js").Freshness} */
const AS_POOLS_CHANGE = { on: ({ event }) => POOL_CHANGES.some((cause) => cause === event.cause), everySeconds: 10 };

/** @extends {View<{ project: string }>} */
export default class PoolsPage extends View {
  render() {
    const { project } = this.props;
    setTitle("Pools", project);
    const barred = whyNot("ListPools", project);
    return html`
      ${pageHeading({ title: "Pools", actions: barred ? nothing : button(createAction(project)) })}
      ${barred ? empty("You cannot see this project's pools.", barred) : view(Pools, { project })}
    `;
  }
}

/** @extends {View<{ project: string }>} */
class Pools extends View {
  #flavors = allFlavors(this);
  #networks = allNetworks(this, () => this.props.project);

  #page = new Paged(
    this,
    () => ({ project: this.props.project, ...filters() }),
    (request, options) => call("ListPools", request, options),
    AS_POOLS_CHANGE,
  );

  #all = new Remote(
    this,
    () => ({ project: this.props.project }),
    (request, options) => listAll("ListPools", "pools", request, options),
    AS_POOLS_CHANGE,
  );

  #counts = new Remote(
    this,
    () => ({ projects: [this.props.project] }),
    (request, options) => listAll("ListConditionCounts", "conditionCounts", request, options),
    { on: () => true, everySeconds: 10 },
  );

  #filters() {
    const names = new Set([...(this.#networks.value ?? []).map(({ name }) => name), filters().network]);
    names.delete("");
    return html`<div class="row" role="search" aria-label="Pools">
      ${textFilter("name", "Name")} ${selectFilter("type", "Type", anyOr(JOB_TYPES))}
      ${selectFilter("state", "State", anyOr(STATES))} ${textFilter("tag", "Tag", "key=value")}
      ${textFilter("id", "Id", "whole pool id")} ${textFilter("order", "Order", "whole order id")}
      ${names.size > 0 ? selectFilter("network", "Network", [["", "Any"], ...names]) : nothing} ${clearFilters(FILTERS)}
    </div>`;
  }

  render() {
    const { project } = this.props;
    const [all, counts, flavors] = [this.#all.value, this.#counts.value, this.#flavors.value];
    const none = isFiltered(FILTERS)
      ? empty("No pool passes these filters.", clearFilters(FILTERS))
      : empty(
          "This project has no pool yet.",
          whyNot("CreatePool", project)
            ? "A pool is the capacity that jobs run on. Ask an operator or an owner of the project to create one."
            : "A pool is the capacity that jobs run on. Choose Create pool to rent one.",
        );
    const uncounted = !this.#page.refusal && this.#counts.refusal;
    // All come in at once, so that nothing moves under the pointer.
    const settled = !this.#all.busy && !this.#flavors.busy && !this.#counts.busy;
    return html`
      ${all?.length && counts && flavors ? poolFigures(project, all, counts, flavors) : nothing}
      ${settled && (all?.length !== 0 || isFiltered(FILTERS)) ? this.#filters() : nothing}
      ${uncounted ? notice("warning", `The nodes cannot be counted just now. ${uncounted.message}`) : nothing}
      ${
        settled
          ? this.#page.show(({ pools }) => poolTable({ pools, counts, flavors, empty: none, busy: this.#page.busy }))
          : loading()
      }
      ${this.#page.controls()}
    `;
  }
}

function filters() {
  const tag = tagFilter(parameter("tag"));
  /** @param {string} name */
  const plain = (name) => parameter(name).trim().toLowerCase();
  return {
    jobType: chosen("type", JOB_TYPES),
    state: chosen("state", STATES),
    name: plain("name"),
    id: plain("id"),
    orderId: plain("order"),
    tag: tag ? [tag] : [],
    network: plain("network"),
  };
}
