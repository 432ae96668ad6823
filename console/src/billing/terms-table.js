import { html } from "lit";
import { nameOf } from "../pools/pool-name.js";
import { renewAction } from "../pools/renew.js";
import { termBadge } from "../pools/term-badge.js";
import { expiresSoon, termLength } from "../pools/terms.js";
import { links } from "../shell/links.js";
import { button } from "../ui/actions.js";
import { at, simulated, stateBadge, when } from "../ui/marks.js";
import { empty } from "../ui/states.js";
import { table } from "../ui/table.js";

/**
 * The pools that have a term, nearest expiry first.
 * @param {readonly Api.Pool[]} pools
 * @param {ReadonlySet<string>} [simulatedFlavors]
 */
export function termsTable(pools, simulatedFlavors) {
  /** @param {Api.Pool} pool */
  const expiry = ({ term }) => Date.parse(term?.expireTime ?? "");
  /** @param {Api.Pool} pool */
  const name = (pool) =>
    html`<a href=${links.pool(nameOf(pool))}>${pool.name}</a>
      ${simulated(pool.resources.some(({ flavor }) => simulatedFlavors?.has(flavor)))}
      <small class="narrow-only">${stage(pool)} ${outlook(pool)}</small>`;
  return table({
    label: "Prepaid terms",
    rows: pools.filter((pool) => pool.term).sort((one, other) => expiry(one) - expiry(other)),
    key: (pool) => pool.id,
    empty: empty("No pool is prepaid.", "Create a prepaid pool, or convert one, to pay by the month or the year."),
    columns: [
      { label: "Pool", kind: "text", cell: name },
      { label: "Term", minor: true, cell: stage },
      { label: "Expiry", minor: true, cell: ({ term }) => at(term?.expireTime) },
      { label: "What comes next", minor: true, cell: outlook },
      {
        label: "Actions",
        kind: "actions",
        cell: (pool) => button({ ...renewAction(pool), primary: pool.term?.stage !== "ACTIVE" || expiresSoon(pool) }),
      },
    ],
  });
}

/** @param {Api.Pool} pool */
function stage(pool) {
  return pool.term?.stage === "ACTIVE" && !expiresSoon(pool) ? stateBadge("ACTIVE") : termBadge(pool);
}

/** @param {Api.Pool} pool */
function outlook({ term, billing }) {
  if (term?.stage === "RETENTION") return html`Frozen. Its seats are released ${when(term.releaseTime)}`;
  if (term?.stage === "GRACE") return html`Expired. Its nodes freeze ${when(term.freezeTime)}`;
  if (billing?.autoRenew) return `Renews itself for ${termLength(billing.months || 1)}, a week before expiry`;
  return html`Expires ${when(term?.expireTime)}`;
}
