import { html, nothing } from "lit";
import { conditionBar } from "../nodes/conditions.js";
import { links } from "../shell/links.js";
import { here } from "../shell/location.js";
import { count } from "../text/amounts.js";
import { acceleratorsOf, describeSize } from "../text/sizes.js";
import { words } from "../text/words.js";
import { menu } from "../ui/actions.js";
import { NONE, simulated, stateBadge, when } from "../ui/marks.js";
import { isOpen, opener } from "../ui/opener.js";
import { table } from "../ui/table.js";
import { view } from "../ui/view.js";
import { isSimulated } from "./flavors.js";
import { jobTypesInWords } from "./job-types.js";
import { actionsOf } from "./pool-actions.js";
import { nameOf } from "./pool-name.js";
import { QueueTable } from "./queue-table.js";
import { sortedTags } from "./tag-rules.js";
import { termBadge } from "./term-badge.js";

const TAGS_SHOWN = 4;

/**
 * @param {object} listing
 * @param {Api.Pool[]} listing.pools
 * @param {Api.ConditionCounts[] | undefined} listing.counts
 * @param {import("./flavors.js").Flavors | undefined} listing.flavors
 * @param {unknown} listing.empty
 * @param {boolean} listing.busy
 */
export function poolTable({ pools, counts, flavors, empty, busy }) {
  /** @param {Api.Pool} pool */
  const bar = (pool) =>
    conditionBar(
      counts?.find((each) => each.pool === pool.name),
      (condition) => links.pool(nameOf(pool), "nodes", { condition }),
    );
  return html`<div class="pools">
    ${table({
      label: "Pools",
      rows: pools,
      key: (pool) => pool.id,
      columns: [
        { label: "Name", cell: (pool) => nameCell(pool, flavors) },
        { label: "State", cell: stateCell },
        { label: "Nodes", cell: (pool) => (counts ? bar(pool) : NONE) },
        { label: "Specifications", cell: (pool) => specificationsCell(pool, flavors) },
        { label: "Billing", cell: billingCell },
        { label: "Tags", kind: "text", minor: true, cell: tagsCell },
        { label: "Actions", kind: "actions", cell: actionsCell },
      ],
      below: (pool) => (isOpen(pool.name) ? view(QueueTable, nameOf(pool)) : undefined),
      empty,
      busy,
    })}
  </div>`;
}

/**
 * @param {Api.Pool} pool
 * @param {import("./flavors.js").Flavors | undefined} flavors
 */
function nameCell(pool, flavors) {
  return html`<div class="pool-name">
    ${opener(pool.name, `Queues of ${pool.name}`)}
    <div>
      <a href=${links.pool(nameOf(pool))}>${pool.name}</a> ${simulated(isSimulated(pool, flavors))}
      <small>${jobTypesInWords(pool.jobTypes)}</small>
    </div>
  </div>`;
}

/** @param {Api.Pool} pool */
function stateCell({ state, message }) {
  return html`${stateBadge(state)}${message ? html`<small class="pool-message">${message}</small>` : nothing}`;
}

/**
 * @param {Api.Pool} pool
 * @param {import("./flavors.js").Flavors | undefined} flavors
 */
function specificationsCell({ resources }, flavors) {
  if (resources.length === 0) return NONE;
  return resources.map(({ flavor, count: seats }) => {
    const size = flavors?.get(flavor)?.size;
    return html`<div title=${describeSize(size)}>
      ${count(seats)} ×
      ${flavor}${resources.length === 1 ? html`<small>${acceleratorsOf(size) || describeSize(size)}</small>` : nothing}
    </div>`;
  });
}

/** @param {Api.Pool} pool */
function billingCell(pool) {
  const { billing, term } = pool;
  const ends = billing?.autoRenew ? "Auto-renews; ends" : "Expires";
  return html`${billing ? words(billing.mode) : NONE} ${termBadge(pool)}
  ${term ? html`<small>${term.stage === "ACTIVE" ? ends : "Expired"} ${when(term.expireTime)}</small>` : nothing}`;
}

/** @param {Api.Pool} pool */
function tagsCell(pool) {
  const tags = sortedTags(pool.tags).map(([key, value]) => (value ? `${key}=${value}` : key));
  if (tags.length === 0) return NONE;
  const more = tags.length - TAGS_SHOWN;
  return html`<div class="chips">
    ${tags.slice(0, TAGS_SHOWN).map((tag) => html`<a class="chip tag" href=${here({ tag })} title=${tag}>${tag}</a>`)}
    ${more > 0 ? html`<a class="chip tag" href=${links.pool(nameOf(pool), "tags")}>${more} more</a>` : nothing}
  </div>`;
}

/** @param {Api.Pool} pool */
function actionsCell(pool) {
  const { usual, others, removal } = actionsOf(pool);
  return menu({ name: `Actions for ${pool.name}`, actions: () => [...usual, ...others, removal] });
}
