/** What the billing tabs share. */
import { listAll } from "../api/calls.js";

export const HOURLY = "Pay-per-use is charged when each clock hour ends, so this hour's usage is not here yet.";

/** No event tells of a charge, but orders and refunds come with these. @type {import("../ui/remote.js").Freshness} */
export const AS_CHARGED = { on: ({ event }) => event.cause === "PoolTermChange", everySeconds: 60 };

/**
 * The costs of each pool and flavor. They name deleted pools too, and a billing-reader may read them.
 * @param {Api.Request<"ListCosts">} request
 * @param {import("../api/calls.js").Options} options
 */
export async function readPoolCosts(request, options) {
  const [costs, flavors] = await Promise.all([
    listAll("ListCosts", "costs", { ...request, groupBy: ["POOL", "FLAVOR"] }, options),
    listAll("ListFlavors", "flavors", {}, options),
  ]);
  const simulatedFlavors = new Set(flavors.filter((flavor) => flavor.simulated).map((flavor) => flavor.name));
  const simulatedPools = new Set(costs.filter((cost) => simulatedFlavors.has(cost.flavor)).map((cost) => cost.pool));
  return { costs, simulatedFlavors, simulatedPools };
}

/** @typedef {Awaited<ReturnType<typeof readPoolCosts>>} PoolCosts */
