/** Parts of a job that the list and the job's page both show. */
import { html, nothing } from "lit";
import { links } from "../shell/links.js";
import { count } from "../text/amounts.js";
import { badge, stateBadge } from "../ui/marks.js";

/** @param {Api.Job} job */
export function jobState({ state, held }) {
  return held && state === "QUEUED" ? badge("Held", "quiet") : stateBadge(state);
}

/**
 * The first few, each a link.
 * @param {readonly string[]} names
 * @param {(name: string) => string} href
 * @param {number} most
 * @param {number} [total] where the names are only the first of more
 */
export function linkedNames(names, href, most, total = names.length) {
  const shown = names.slice(0, most);
  const each = shown.map((name, index) => html`${index > 0 ? ", " : nothing}<a href=${href(name)}>${name}</a>`);
  return html`<span class="names"
    >${each}${total > shown.length ? ` and ${count(total - shown.length)} more` : nothing}</span
  >`;
}

/**
 * @param {import("../shell/links.js").PoolName} pool
 * @param {readonly string[]} names
 * @param {number} most
 * @param {number} [total]
 */
export function nodeLinks(pool, names, most, total) {
  return linkedNames(names, (name) => links.node(pool, name), most, total);
}
