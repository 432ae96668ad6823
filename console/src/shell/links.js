/** Where each page is. routes.js reads the same paths. */
import { withQuery } from "./location.js";

/** @typedef {import("./location.js").Query} Query */
/** @typedef {{ project: string, pool: string }} PoolName */

/** @param {string[]} parts */
const path = (...parts) => `/projects/${parts.map(encodeURIComponent).join("/")}`;

export const links = {
  /** @type {(project: string, query?: Query) => string} */
  pools: (project, query = {}) => withQuery(path(project, "pools"), query),
  /** @type {(at: PoolName, tab?: string, query?: Query) => string} */
  pool: ({ project, pool }, tab = "nodes", query = {}) => withQuery(path(project, "pools", pool, tab), query),
  /** @type {(at: PoolName, node: string) => string} */
  node: ({ project, pool }, node) => path(project, "pools", pool, "nodes", node),
  /** @type {(at: PoolName, job: string) => string} */
  job: ({ project, pool }, job) => path(project, "pools", pool, "jobs", job),
  /** @type {(at: PoolName, operation: string) => string} */
  record: ({ project, pool }, operation) => path(project, "pools", pool, "records", operation),
  /** @type {(project: string, tab?: string, query?: Query) => string} */
  resources: (project, tab = "free", query = {}) => withQuery(path(project, "resources", tab), query),
  /** @type {(project: string, tab?: string, query?: Query) => string} */
  billing: (project, tab = "overview", query = {}) => withQuery(path(project, "billing", tab), query),
  /** @type {(project: string, tab?: string, query?: Query) => string} */
  admin: (project, tab, query = {}) => withQuery(path(project, "admin", ...(tab ? [tab] : [])), query),
};
