/** Reads the nodes of a pool, or of one of its queues. */
import { call, listAll } from "../api/calls.js";
import { LARGEST_BATCH } from "./barriers.js";
import { nameBatches } from "./name-batches.js";

/** @typedef {import("../api/calls.js").Options} Options */
/** @typedef {import("../shell/links.js").PoolName} PoolName */
/** @typedef {PoolName & { queue: string, condition: Api.Node.Condition[], state: Api.Node.State[], name: string, orderBy: string }} Wanted */

/**
 * A queue's nodes come by name and in any state, whatever was asked.
 * @param {Wanted & import("../ui/paged.js").Page} request
 * @param {Options} [options]
 * @returns {Promise<Api.ListNodesResponse>}
 */
export async function pageOfNodes({ queue, ...request }, options) {
  if (!queue) return call("ListNodes", request, options);
  const { project, pool, condition, name, pageSize, pageToken } = request;
  const page = await call("ListQueueNodes", { project, pool, queue, condition, name, pageSize, pageToken }, options);
  return { nodes: await nodesNamed({ project, pool }, page.nodes, options), nextPageToken: page.nextPageToken };
}

/**
 * Those that the pool has.
 * @param {PoolName} request
 * @param {readonly string[]} names
 * @param {Options} [options]
 */
export async function nodesNamed(request, names, options) {
  const batches = nameBatches(names).map((node) => listAll("ListNodes", "nodes", { ...request, node }, options));
  return (await Promise.all(batches)).flat();
}

/** The first that pass the filters, up to what one action takes. @param {Wanted} wanted */
export async function batchOfNodes(wanted) {
  /** @type {Api.Node[]} */
  const nodes = [];
  let pageToken = "";
  do {
    const page = await pageOfNodes({ ...wanted, pageSize: LARGEST_BATCH, pageToken });
    nodes.push(...page.nodes);
    pageToken = page.nextPageToken;
  } while (pageToken && nodes.length < LARGEST_BATCH);
  return { nodes: nodes.slice(0, LARGEST_BATCH), more: pageToken !== "" || nodes.length > LARGEST_BATCH };
}
