import { listAll } from "../api/calls.js";

/**
 * A project's pools, each with whether all of its machines are simulated.
 * @param {Api.Request<"ListPools">} request
 * @param {import("../api/calls.js").Options} options
 */
export async function listMarkedPools(request, options) {
  const [pools, flavors] = await Promise.all([
    listAll("ListPools", "pools", request, options),
    listAll("ListFlavors", "flavors", {}, options),
  ]);
  const simulated = new Set(flavors.filter((flavor) => flavor.simulated).map(({ name }) => name));
  return pools.map((pool) => ({
    ...pool,
    simulated: pool.resources.length > 0 && pool.resources.every(({ flavor }) => simulated.has(flavor)),
  }));
}
