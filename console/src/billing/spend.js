/** Sums of the ledger, as the tables of spend show them. */
import { compare, sum } from "./decimals.js";

/** @typedef {{ usage: string, purchases: string, refunds: string, adjustments: string, total: string }} Sums */

/**
 * @param {readonly Api.Cost[]} costs
 * @returns {Sums}
 */
export function sumsOf(costs) {
  return {
    usage: sum(costs.map((cost) => cost.usage)),
    purchases: sum(costs.map((cost) => cost.purchases)),
    refunds: sum(costs.map((cost) => cost.refunds)),
    adjustments: sum(costs.map((cost) => cost.adjustments)),
    total: sum(costs.map((cost) => cost.total?.amount ?? "0")),
  };
}

/** @param {Sums} sums */
export function givenBack({ refunds, adjustments }) {
  return sum([refunds, adjustments]);
}

/** @typedef {Sums & { name: string | undefined }} Spend */

/**
 * One row for each name, the largest first.
 * @param {readonly Api.Cost[]} costs
 * @param {(cost: Api.Cost) => string | undefined} nameOf
 * @returns {Spend[]}
 */
export function spendBy(costs, nameOf) {
  return [...groupBy(costs, nameOf)]
    .map(([name, group]) => ({ name, ...sumsOf(group) }))
    .sort((one, other) => compare(other.total, one.total));
}

/** The keys of these tags, first those that have the most values. @param {readonly { tags: Record<string, string> }[]} tagged */
export function tagKeys(tagged) {
  const all = tagged.flatMap(({ tags }) => Object.entries(tags));
  return [...groupBy(all, ([key]) => key)]
    .map(([key, uses]) => ({ key, values: new Set(uses.map(([, value]) => value)).size }))
    .sort((one, other) => other.values - one.values || one.key.localeCompare(other.key))
    .map(({ key }) => key);
}

/** An order's purchases, with the seats that paid the same for the same period as one line. @param {readonly Api.Charge[]} purchases */
export function orderLines(purchases) {
  const alike = groupBy(purchases, (charge) => [charge.flavor, charge.periodStart, charge.amount].join(" "));
  return [...alike].map(([key, charges]) => ({
    key,
    each: charges[0],
    seats: charges.length,
    total: sum(charges.map((charge) => charge.amount)),
  }));
}

/**
 * Map.groupBy, which the Node.js that runs the tests may lack.
 * @template Item, Key
 * @param {readonly Item[]} items
 * @param {(item: Item) => Key} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<Key, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return groups;
}
