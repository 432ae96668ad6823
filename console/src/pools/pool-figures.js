import { html, nothing } from "lit";
import { totalOf } from "../nodes/conditions.js";
import { links } from "../shell/links.js";
import { count, percent } from "../text/amounts.js";
import { plural } from "../text/words.js";
import { figures } from "../ui/layout.js";
import { expiresSoon } from "./terms.js";

const POOLS_NAMED = 2;

/** @type {<T>(items: readonly T[], amount: (item: T) => number) => number} */
const sum = (items, amount) => items.reduce((total, item) => total + amount(item), 0);

/**
 * The whole project at a glance, whatever the filters.
 * @param {string} project
 * @param {Api.Pool[]} pools
 * @param {Api.ConditionCounts[]} counts
 * @param {import("./flavors.js").Flavors} flavors
 */
export function poolFigures(project, pools, counts, flavors) {
  const nodes = sum(counts, totalOf);
  const working = sum(counts, ({ inUse, free }) => inUse + free);
  const resources = pools.flatMap((pool) => pool.resources);
  /** @param {Api.PoolResource} resource */
  const accelerators = ({ flavor, count }) => count * (flavors.get(flavor)?.size?.accelerators ?? 0);
  const pretended = resources.filter(({ flavor }) => flavors.get(flavor)?.simulated);
  const ailing = counts.filter(({ attention }) => attention > 0).map(({ pool }) => pool);
  const due = pools.filter((pool) => expiresSoon(pool) || (pool.term && pool.term.stage !== "ACTIVE"));
  /** @type {(names: string[], query?: import("../shell/location.js").Query) => unknown} */
  const named = (names, query) =>
    html`${names
      .slice(0, POOLS_NAMED)
      .map(
        (pool, index) =>
          html`${index > 0 ? ", " : ""}<a href=${links.pool({ project, pool }, "nodes", query)}>${pool}</a>`,
      )}${names.length > POOLS_NAMED ? ` and ${count(names.length - POOLS_NAMED)} more` : nothing}`;
  const simulatedAccelerators = sum(pretended, accelerators);
  return html`<div class="pool-figures">
    ${figures([
      { label: "Nodes", value: count(nodes), note: `in ${plural(pools.length, "pool")}` },
      {
        label: "Accelerators rented",
        value: count(sum(resources, accelerators)),
        note: simulatedAccelerators > 0 ? `${count(simulatedAccelerators)} simulated` : "by their flavors' sizes",
      },
      {
        label: "Nodes with jobs",
        value: count(working),
        note: `${percent(nodes && (100 * working) / nodes)} of all`,
      },
      {
        label: "Need attention",
        value: count(sum(counts, ({ attention }) => attention)),
        note: ailing.length > 0 ? html`in ${named(ailing, { condition: "ATTENTION" })}` : "no node is down or faulty",
      },
      {
        label: "Terms to renew",
        value: count(due.length),
        note: due.length > 0 ? named(due.map(({ name }) => name)) : "none lapses within a week",
      },
    ])}
  </div>`;
}
