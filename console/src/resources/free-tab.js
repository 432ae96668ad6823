import { html, nothing } from "lit";
import { whyNot } from "../api/access.js";
import { call, listAll } from "../api/calls.js";
import { tryReading } from "../jobs/typed-amounts.js";
import { readSize } from "../jobs/typed-job.js";
import { allFlavors } from "../pools/flavors.js";
import { links } from "../shell/links.js";
import { chosen, parameter } from "../shell/location.js";
import { clearFilters, isFiltered, selectFilter, textFilter } from "../ui/filters.js";
import { section } from "../ui/layout.js";
import { Paged } from "../ui/paged.js";
import { Remote } from "../ui/remote.js";
import { empty, notice } from "../ui/states.js";
import { View } from "../ui/view.js";
import { findFits, FIT_PARAMETERS, MOST_POOLS, sizeInUrl } from "./fit.js";
import { fitFields, fitTable } from "./fit-section.js";
import { freeTable, ORDERS, USUAL_ORDER } from "./free-table.js";

const FILTERS = ["projects", "pool", "name"];

/**
 * What could be asked for now on each node, and where a job would fit.
 * @extends {View<{ project: string }>}
 */
export class FreeTab extends View {
  #pools = new Remote(
    this,
    () => (whyNot("ListPools", this.props.project) ? undefined : { project: this.props.project }),
    (request, options) => listAll("ListPools", "pools", request, options),
    { on: ({ event }) => event.cause === "PoolStatusChange" },
  );

  #flavors = allFlavors(this);

  #queues = new Remote(
    this,
    () =>
      parameter("pool") && this.#chosenPools().length > 0
        ? { project: this.props.project, pool: parameter("pool") }
        : undefined,
    (request, options) => listAll("ListQueues", "queues", request, options),
  );

  #nodes = new Paged(
    this,
    () =>
      this.#whyNoNodes()
        ? undefined
        : {
            projects: everywhere() ? [] : [this.props.project],
            pools: [parameter("pool")],
            name: parameter("name"),
            orderBy: chosen("sort", ORDERS)[0] ?? USUAL_ORDER,
          },
    (request, options) => call("SearchNodes", request, options),
    { on: () => true, everySeconds: 15 },
  );

  #fits = new Remote(
    this,
    () => {
      const size = isFiltered(FIT_PARAMETERS) ? tryReading(() => readSize(this.#size())).value : undefined;
      return size && this.#pools.value && { size, pools: this.#poolsToAsk().map(({ id }) => id) };
    },
    ({ size }, options) => findFits(this.#poolsToAsk(), size, options),
    { on: () => true },
  );

  /** Those of the chosen pool, beside its default one. */
  #otherQueues() {
    const queues = this.#queues.value?.filter(({ name, pool }) => name !== "default" && pool === parameter("pool"));
    return queues?.map(({ name }) => name) ?? [];
  }

  #size() {
    return { ...sizeInUrl(), queue: chosen("queue", this.#otherQueues())[0] ?? "" };
  }

  #chosenPools() {
    return (this.#pools.value ?? []).filter(({ name }) => [name, ""].includes(parameter("pool")));
  }

  #poolsToAsk() {
    return this.#chosenPools().slice(0, MOST_POOLS);
  }

  #whyNoNodes() {
    return everywhere() ? undefined : whyNot("ListNodes", this.props.project);
  }

  #answer() {
    const { project } = this.props;
    const why = whyNot("FindRoom", project);
    if (why) return notice("info", why);
    if (!isFiltered(FIT_PARAMETERS)) {
      return html`<small
        >Say what it needs on each node, and each pool's scheduler answers. Nothing is submitted.</small
      >`;
    }
    const { problem } = tryReading(() => readSize(sizeInUrl()));
    if (problem) return html`<div role="status">${notice("warning", problem)}</div>`;
    const more = this.#chosenPools().length > MOST_POOLS;
    return this.#pools.show(
      (pools) =>
        html`${this.#fits.show((fits) => fitTable(pools, this.#flavors.value, fits, this.#size(), this.#fits.busy))}
        ${parameter("pool") ? nothing : whatWasAsked(project, more)}`,
    );
  }

  #table() {
    const { project } = this.props;
    const why = this.#whyNoNodes();
    if (why) return html`<div class="card">${empty("You cannot see this project's nodes.", why)}</div>`;
    const fits = this.#fits.value;
    const none = isFiltered(["pool", "name"])
      ? empty("No node passes these filters.", clearFilters(FILTERS))
      : empty("There are no nodes.", html`<a href=${links.pools(project)}>Create a pool</a> to get some.`);
    return this.#nodes.show(({ nodes }) =>
      freeTable({
        nodes,
        everywhere: everywhere(),
        obstacleOn:
          fits && ((node) => (node.project === project ? fits.get(node.pool)?.obstacles.get(node.name) : undefined)),
        empty: none,
        busy: this.#nodes.busy,
      }),
    );
  }

  render() {
    const pools = new Set([...(this.#pools.value ?? []).map(({ name }) => name), parameter("pool")].filter(Boolean));
    return html`
      ${section("Would my job fit?", html`${fitFields(this.#otherQueues())}${this.#answer()}`)}
      ${section(
        "Free on each node",
        html`<div class="row">
            ${selectFilter("projects", "Projects", [
              ["", this.props.project],
              ["all", "All projects"],
            ])}
            ${selectFilter("pool", "Pool", [["", "Any"], ...pools])} ${textFilter("name", "Node")}
            ${clearFilters(FILTERS)}
          </div>
          ${this.#table()} ${this.#nodes.controls()}`,
      )}
    `;
  }
}

function everywhere() {
  return chosen("projects", ["all"]).length > 0;
}

/**
 * @param {string} project
 * @param {unknown} more whether it has pools that were not asked
 */
function whatWasAsked(project, more) {
  const pools = more ? `the first ${MOST_POOLS} pools` : "each pool";
  const others = more ? "it, or of another of its queues" : "another of its queues";
  return html`<small
    >For the default queue of ${pools} of project ${project}. Choose a pool below to ask of ${others}.</small
  >`;
}
