/** The URL, which holds the page and its filters. */

/** @typedef {Record<string, string | string[] | undefined>} Query */

/** Fires "change". */
export const locationEvents = new EventTarget();

export function announceLocation() {
  locationEvents.dispatchEvent(new Event("change"));
}

/**
 * @param {string} url
 * @param {{ replace?: boolean }} [options]
 */
export function navigate(url, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", url);
  announceLocation();
}

/** A query parameter, or "". @param {string} name */
export function parameter(name) {
  return new URLSearchParams(location.search).get(name) ?? "";
}

/** @param {string} name */
export function parameters(name) {
  return new URLSearchParams(location.search).getAll(name);
}

/**
 * Those of a parameter's values that are among the choices, in any letter case.
 * @template {string} T
 * @param {string} name
 * @param {readonly T[]} choices
 */
export function chosen(name, choices) {
  const values = parameters(name).map((value) => value.toLowerCase());
  return choices.filter((choice) => values.includes(choice.toLowerCase()));
}

/**
 * The URL with these parameters in place of those that it has. An empty one is taken out.
 * @param {string} url
 * @param {Query} changes
 */
export function withQuery(url, changes) {
  const [path, search] = url.split("?");
  const query = new URLSearchParams(search);
  for (const [name, values] of Object.entries(changes)) {
    query.delete(name);
    for (const value of [values].flat()) if (value) query.append(name, value);
  }
  return query.size ? `${path}?${query}` : path;
}

/** This page's URL, with some parameters changed. @param {Query} changes */
export function here(changes) {
  return withQuery(location.pathname + location.search, changes);
}

/** Changes filters, with no entry in the browser's history. @param {Query} changes */
export function setParameters(changes) {
  navigate(here(changes), { replace: true });
}
