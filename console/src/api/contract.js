/** What the gateway's OpenAPI document says of each method, so that the console repeats no route and no role. */

/** @typedef {{ verb: string, path: string, hasBody: boolean, permission: string }} Route */
/** @typedef {{ roles: Api.Role[], billingReader: boolean }} Holders */

/** @type {Map<string, Route>} */
const routes = new Map();

/** @type {Record<string, Holders>} */
let holders = {};

/** @param {{ paths: Record<string, Record<string, any>>, "x-permission-holders": Record<string, Holders> }} document */
export function learnContract(document) {
  holders = document["x-permission-holders"];
  for (const [path, operations] of Object.entries(document.paths)) {
    for (const [verb, operation] of Object.entries(operations)) {
      routes.set(operation.operationId, {
        verb: verb.toUpperCase(),
        path,
        hasBody: "requestBody" in operation,
        permission: operation["x-permission"],
      });
    }
  }
}

/** @param {Api.Method} method */
function routeOf(method) {
  const route = routes.get(method);
  if (!route) throw new Error(`The gateway has no method ${method}. Reload the page.`);
  return route;
}

/** The names of the methods that are not plain reads. */
export function changingMethods() {
  return [...routes].filter(([, { verb }]) => verb !== "GET").map(([method]) => method);
}

/** @param {string} methodOrPermission such as "DeleteNodes" or "JOBS_MANAGE" */
export function permissionOf(methodOrPermission) {
  const name = routes.get(methodOrPermission)?.permission ?? methodOrPermission;
  return { name, ...holders[name] };
}

/**
 * Puts each field of a request where its route wants it: in the path, and then in the body or the query.
 * @param {Api.Method} method
 * @param {object} request
 * @returns {{ verb: string, url: string, body?: string }}
 */
export function toHttp(method, request) {
  const { verb, path, hasBody } = routeOf(method);
  const fields = new Map(Object.entries(request));
  const url = path.replace(/\{(\w+)\}/g, (_, name) => {
    const value = fields.get(name);
    fields.delete(name);
    return encodeURIComponent(value);
  });
  if (hasBody) return { verb, url, body: JSON.stringify(Object.fromEntries(fields)) };
  const query = new URLSearchParams();
  for (const [name, values] of fields) {
    for (const value of [values].flat()) {
      if (value !== undefined && value !== "") query.append(name, value);
    }
  }
  return { verb, url: query.size ? `${url}?${query}` : url };
}
