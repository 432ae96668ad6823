import { html } from "lit";
import { conditionMark } from "../nodes/conditions.js";
import { links } from "../shell/links.js";
import { bytesOf, units } from "../text/amounts.js";
import { words } from "../text/words.js";
import { badge, meter, NONE, simulated } from "../ui/marks.js";
import { table } from "../ui/table.js";

export const USUAL_ORDER = "accelerators desc";
export const ORDERS = ["name", "cpu", "memory", "accelerators"].flatMap((order) => [order, `${order} desc`]);

/** @param {Api.Node.Millis} [millis] */
function freeUnits({ available, total } = { available: 0, total: 0, used: 0, physical: 0 }) {
  return total > 0 ? meter(available, total, `${units(available)} / ${units(total)}`) : NONE;
}

/** @param {Api.Node} node */
function freeMemory({ memoryBytes }) {
  const { available = 0, total = 0 } = memoryBytes ?? {};
  return meter(Number(available), Number(total), bytesOf(available, total));
}

/** @param {string | undefined} obstacle "" where there is none, and undefined where its pool was not asked */
function room(obstacle) {
  if (obstacle === undefined) return NONE;
  return obstacle ? html`<span class="muted">No: ${obstacle}</span>` : badge("Has room", "good");
}

/**
 * @param {object} listing
 * @param {Api.Node[]} listing.nodes
 * @param {boolean} listing.everywhere they are of all projects
 * @param {((node: Api.Node) => string | undefined) | undefined} listing.obstacleOn where a job is being tried
 * @param {unknown} listing.empty
 * @param {boolean} listing.busy
 */
export function freeTable({ nodes, everywhere, obstacleOn, empty, busy }) {
  /** @type {(import("../ui/table.js").Column<Api.Node> | false | undefined)[]} */
  const columns = [
    {
      label: "Node",
      sort: "name",
      cell: (node) =>
        html`<span class="marked"
          ><a href=${links.node(node, node.name)}>${node.name}</a>${simulated(node.simulated)}</span
        >`,
    },
    obstacleOn && { label: "For this job", cell: (node) => room(obstacleOn(node)) },
    {
      label: "Accelerators free",
      kind: "number",
      sort: "accelerators",
      cell: (node) => freeUnits(node.acceleratorMillis),
    },
    { label: "CPUs free", kind: "number", sort: "cpu", cell: (node) => freeUnits(node.cpuMillis) },
    { label: "Memory free", kind: "number", sort: "memory", cell: freeMemory },
    {
      label: "Model",
      minor: true,
      cell: ({ accelerators }) => [...new Set(accelerators.map(({ model }) => model))].join(", ") || NONE,
    },
    {
      label: "Condition",
      cell: ({ condition, state }) =>
        html`${conditionMark(condition)}${state === "AVAILABLE" ? "" : html`<small>${words(state)}</small>`}`,
    },
    everywhere && { label: "Project", cell: (node) => node.project },
    { label: "Pool", cell: (node) => html`<a href=${links.pool(node)}>${node.pool}</a>` },
  ];
  return table({
    label: "Free on each node",
    rows: nodes,
    key: (node) => `${node.project}/${node.pool}/${node.name}`,
    columns: columns.filter((column) => !!column),
    sorted: USUAL_ORDER,
    empty,
    busy,
  });
}
