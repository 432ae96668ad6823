import { listAll } from "../api/calls.js";
import { bytes, money, units } from "../text/amounts.js";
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

/** "8 × A100", or "" where it has none. @param {Api.Size | undefined} size */
export function acceleratorsOf(size) {
  return size?.accelerators ? `${size.accelerators} × ${size.acceleratorModel || "accelerator"}` : "";
}

/** "96 CPUs, 1 TiB, 8 × A100". @param {Api.Size | undefined} size */
export function sizeOf(size) {
  if (!size) return "";
  const cpus = `${units(size.cpuMillis)} ${size.cpuMillis === 1000 ? "CPU" : "CPUs"}`;
  return [cpus, bytes(size.memoryBytes), acceleratorsOf(size)].filter(Boolean).join(", ");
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
