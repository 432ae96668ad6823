import { listAll } from "../api/calls.js";
import { money } from "../text/amounts.js";
import { Remote } from "../ui/remote.js";

/** @typedef {ReadonlyMap<string, Api.Flavor>} Flavors */

/** Every flavor, by name. @param {import("lit").ReactiveControllerHost} host */
export function allFlavors(host) {
  return new Remote(
    host,
    () => ({}),
    async (request, options) => {
      const flavors = await listAll("ListFlavors", "flavors", request, options);
      return new Map(flavors.map((flavor) => [flavor.name, flavor]));
    },
  );
}

/**
 * @param {Api.Pool} pool
 * @param {Flavors | undefined} flavors
 */
export function isSimulated(pool, flavors) {
  return pool.resources.some(({ flavor }) => flavors?.get(flavor)?.simulated);
}

/**
 * Of one seat; undefined where none is set.
 * @param {Api.Flavor | undefined} flavor
 * @param {"hourlyPrice" | "monthlyPrice"} kind
 */
export function priceOf(flavor, kind) {
  const amount = flavor?.[kind];
  return amount ? money({ amount, currency: flavor.currency }, { exact: true }) : undefined;
}
