/** A pool as requests and links name it. @param {Api.Pool} pool */
export function nameOf(pool) {
  return { project: pool.project, pool: pool.name };
}
