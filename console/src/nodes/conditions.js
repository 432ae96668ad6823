/** The five conditions of a node. Each has a colour, a shape and a word. */
import { html, nothing } from "lit";
import { count } from "../text/amounts.js";
import { icon } from "../ui/icons.js";

/** In the order of a bar. */
export const CONDITIONS = /** @type {const} */ ([
  { name: "IN_USE", field: "inUse", label: "in use", shape: "disc", meaning: "Has no room for another job" },
  { name: "FREE", field: "free", label: "available", shape: "half", meaning: "Runs jobs, and has room" },
  { name: "IDLE", field: "idle", label: "idle", shape: "ring", meaning: "Runs nothing" },
  { name: "UNAVAILABLE", field: "unavailable", label: "unavailable", shape: "barred", meaning: "Out of service" },
  { name: "ATTENTION", field: "attention", label: "attention", shape: "alert", meaning: "Down, silent or faulty" },
]);

/** @typedef {Pick<Api.ConditionCounts, (typeof CONDITIONS)[number]["field"]>} Counts */

/** @param {Counts | undefined} counts */
export function totalOf(counts) {
  return CONDITIONS.reduce((sum, { field }) => sum + (counts?.[field] ?? 0), 0);
}

/** @param {Api.Node.Condition} name */
export function conditionMark(name) {
  const condition = CONDITIONS.find((each) => each.name === name);
  if (!condition) return nothing;
  const { field, label, shape, meaning } = condition;
  return html`<span class="condition ${field}" title=${meaning}>${icon(shape)}${label}</span>`;
}

/**
 * The bar, and under it the count of each condition that has any. Both lead to just those nodes.
 * @param {Counts | undefined} counts
 * @param {(condition: Api.Node.Condition) => string} href
 * @param {readonly string[]} [current] the conditions whose nodes are being shown
 */
export function conditionBar(counts, href, current = []) {
  const present = CONDITIONS.map((each) => ({ ...each, nodes: counts?.[each.field] ?? 0 })).filter(
    ({ name, nodes }) => nodes > 0 || current.includes(name),
  );
  // The keyboard and screen readers have the counts, and need not meet each link twice.
  return html`<div class="conditions">
    <div class="condition-bar" aria-hidden="true">
      ${present
        .filter(({ nodes }) => nodes > 0)
        .map(
          ({ name, field, label, nodes }) =>
            html`<a
              class=${field}
              href=${href(name)}
              tabindex="-1"
              title="${count(nodes)} ${label}"
              .style=${`flex-grow: ${nodes}`}
            ></a>`,
        )}
    </div>
    <div class="condition-counts">
      ${present.map(
        ({ name, field, label, shape, meaning, nodes }) =>
          html`<a
            class="condition ${field}"
            href=${href(name)}
            title=${meaning}
            aria-current=${current.includes(name) ? "true" : nothing}
            >${icon(shape)}<b>${count(nodes)}</b> ${label}</a
          >`,
      )}
      ${present.length === 0 ? html`<span class="muted">No nodes</span>` : nothing}
    </div>
  </div>`;
}
