/** The events after which a pool reads differently. Its tags and job types have none. @type {import("../api/live.js").Cause[]} */
export const POOL_CHANGES = ["PoolStatusChange", "PoolResourcesStatusChange", "PoolTermChange"];
