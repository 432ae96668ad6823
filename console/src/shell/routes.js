/** Which page a path names. A page's code is fetched when it is first shown. */

/** Each page, by its path under /projects/:project. It is given the path's named parts. */
const PAGES = {
  "": () => import("../pools/pools-page.js"),
  pools: () => import("../pools/pools-page.js"),
  "pools/:pool": () => import("../pools/pool-page.js"),
  "pools/:pool/:tab": () => import("../pools/pool-page.js"),
  "pools/:pool/nodes/:node": () => import("../nodes/node-page.js"),
  "pools/:pool/jobs/:job": () => import("../jobs/job-page.js"),
  "pools/:pool/records/:operation": () => import("../operations/record-page.js"),
  resources: () => import("../resources/resources-page.js"),
  "resources/:tab": () => import("../resources/resources-page.js"),
  billing: () => import("../billing/billing-page.js"),
  "billing/:tab": () => import("../billing/billing-page.js"),
  admin: () => import("../admin/admin-page.js"),
  "admin/:tab": () => import("../admin/admin-page.js"),
};

/** @typedef {{ section: string, parts: Record<string, string>, load: () => Promise<{ default: any }> }} Match */

/**
 * @param {string} path
 * @returns {Match | undefined}
 */
export function match(path) {
  for (const [pattern, load] of Object.entries(PAGES)) {
    const expression = `/projects/:project/${pattern}`.replace(/\/$/, "").replace(/:(\w+)/g, "(?<$1>[\\w.-]+)");
    const groups = new RegExp(`^${expression}/?$`).exec(path)?.groups;
    if (groups) return { section: pattern.split("/")[0] || "pools", parts: { ...groups }, load };
  }
  return undefined;
}
