import { html, nothing } from "lit";
import { listAll } from "../api/calls.js";
import { nameOf } from "../pools/pool-name.js";
import { links } from "../shell/links.js";
import { chosen, here, parameter } from "../shell/location.js";
import { count } from "../text/amounts.js";
import { anyOr, plural } from "../text/words.js";
import { attempt, button } from "../ui/actions.js";
import { clearFilters, isFiltered, selectFilter, textFilter } from "../ui/filters.js";
import { Paged } from "../ui/paged.js";
import { inPool, Remote } from "../ui/remote.js";
import { empty } from "../ui/states.js";
import { table } from "../ui/table.js";
import { toast } from "../ui/toasts.js";
import { View } from "../ui/view.js";
import { LARGEST_BATCH } from "./barriers.js";
import { conditionBar, CONDITIONS, totalOf } from "./conditions.js";
import { actionBar } from "./node-actions.js";
import { nodeColumns } from "./node-columns.js";
import { batchOfNodes, pageOfNodes } from "./node-listing.js";
import { PoolActivity } from "./pool-activity.js";
import { Selection } from "./selection.js";

const FILTERS = ["condition", "queue", "state", "name"];
const ORDERS = ["name", "cpu", "memory", "accelerators"].flatMap((order) => [order, `${order} desc`]);

/** @type {Api.Node.State[]} */
const STATES = [
  "AVAILABLE",
  "ABNORMAL",
  "CREATING",
  "DRAINING",
  "PAUSED",
  "REPLACING",
  "RESETTING",
  "REBOOTING",
  "UPGRADING",
  "FROZEN",
  "DELETING",
];

/** @extends {View<{ pool: Api.Pool }>} */
export class NodesTab extends View {
  #name = () => nameOf(this.props.pool);
  #freshness = { on: inPool(() => this.props.pool.name), everySeconds: 10 };
  #nodes = new Paged(
    this,
    () => this.#wanted(),
    async (request, options) => ({ ...(await pageOfNodes(request, options)), first: !request.pageToken }),
    this.#freshness,
  );
  #queues = new Remote(this, this.#name, (pool, options) => listAll("ListQueues", "queues", pool, options), {
    on: (change) =>
      inPool(() => this.props.pool.name)(change) &&
      (this.#wanted().queue !== "" || change.event.cause === "SchedulingChange"),
  });
  #activity = new PoolActivity(this, this.#name);
  #selection = new Selection(this, this.#name, () => this.#nodes.value?.nodes ?? []);

  /** @returns {import("./node-listing.js").Wanted} */
  #wanted() {
    const queue = parameter("queue").trim().toLowerCase();
    return {
      ...this.#name(),
      queue,
      condition: chosen(
        "condition",
        CONDITIONS.map(({ name }) => name),
      ),
      state: queue ? [] : chosen("state", STATES),
      name: parameter("name").trim(),
      orderBy: chosen("sort", ORDERS)[0] ?? "",
    };
  }

  render() {
    const { pool } = this.props;
    const { queue, condition, state, name } = this.#wanted();
    const queues = this.#queues.value ?? [];
    const counts = queue ? queues.find((each) => each.name === queue)?.conditionCounts : this.#activity.counts;
    const inCondition = CONDITIONS.filter((each) => condition.length === 0 || condition.includes(each.name));
    const total =
      counts && !name && state.length === 0
        ? inCondition.reduce((sum, { field }) => sum + counts[field], 0)
        : undefined;
    const context = { pool, surroundings: this.#activity.surroundings(pool) };
    const queueNames = new Set([...queues.map((each) => each.name), ...(queue ? [queue] : [])]);
    return html`
      <div class="node-conditions">
        ${counts ? conditionBar(counts, (each) => here({ condition: condition.includes(each) ? "" : each }), condition) : nothing}
      </div>
      <div class="row">
        ${textFilter("name", "Name")} ${selectFilter("queue", "Queue", [["", "Any"], ...queueNames])}
        ${queue ? nothing : selectFilter("state", "State", anyOr(STATES))} ${clearFilters(FILTERS)}
      </div>
      <div class="stack tight node-table">
        <div class="row">
          ${this.#summary(total, totalOf(counts))}
          <div class="row end" role="group" aria-label="Selected nodes">
            ${actionBar(context, this.#selection.nodes)}
          </div>
        </div>
        ${this.#nodes.show(({ nodes }) =>
          table({
            label: "Nodes",
            rows: nodes,
            key: (node) => node.name,
            columns: nodeColumns(context).map((column) => (queue ? { ...column, sort: undefined } : column)),
            sorted: "name",
            selection: this.#selection,
            busy: this.#nodes.busy,
            empty: this.#none(),
          }),
        )}
      </div>
      ${this.#nodes.controls(total)}
    `;
  }

  /**
   * @param {number | undefined} matching
   * @param {number} all
   */
  #summary(matching, all) {
    const { keys, elsewhere } = this.#selection;
    if (keys.size === 0) {
      const { queue, orderBy } = this.#wanted();
      const part = matching === undefined || matching === all ? "" : `${count(matching)} of `;
      const number = matching === undefined ? "" : `${part}${plural(all, "node")}. `;
      const order = !queue && orderBy && !orderBy.startsWith("name") ? ", and sorted by what is left" : "";
      return html`<span class="muted">${number}Amounts are used / total${order}.</span>`;
    }
    return html`
      <span role="status">
        <strong>${count(keys.size)} selected</strong
        >${elsewhere.length > 0 ? `, ${count(elsewhere.length)} not on this page` : nothing}
      </span>
      ${button({ label: "Select all that match", run: () => attempt(() => this.#selectAll()) })}
      ${button({ label: "Clear selection", run: () => this.#selection.replace([]) })}
    `;
  }

  async #selectAll() {
    const { nodes, more } = await batchOfNodes(this.#wanted());
    this.#selection.replace(nodes);
    if (more) toast(`Selected the first ${count(LARGEST_BATCH)} nodes, which is the most that one action takes.`);
  }

  #none() {
    if (!this.#nodes.value?.first) return empty("No node is left on this page.", "Go back to the previous one.");
    if (isFiltered(FILTERS)) return empty("No node passes these filters.", clearFilters(FILTERS));
    const seats = links.pool(this.#name(), "specifications");
    return empty(
      "This pool has no nodes.",
      html`A node appears when a spare machine fills one of its seats. <a href=${seats}>See its specifications</a>.`,
    );
  }
}
