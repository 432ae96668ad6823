import { html, nothing } from "lit";
import { call } from "../api/calls.js";
import { drainOrForce, rewordJobsRefusal, runningJobsField, WAIT_FOR_JOBS } from "../nodes/removal-parts.js";
import { words } from "../text/words.js";
import { ask } from "../ui/dialog.js";
import { view } from "../ui/view.js";
import { MODES, whyNotAdd, whyNotChange } from "./action-rules.js";
import { modeChoices } from "./billing-modes.js";
import { nameOf } from "./pool-name.js";
import { showPrice } from "./price.js";
import { SeatFields } from "./seat-fields.js";
import { changesOf, rowsOf, whatIsWrong } from "./seat-rows.js";

/** @typedef {{ rows: import("./seat-rows.js").Row[], mode: import("./action-rules.js").Mode, jobs: string }} Values */

/** @param {Api.Pool} pool */
export function resizePool(pool) {
  const allowed = MODES.filter((mode) => !whyNotAdd(mode, pool));
  /** @type {Values} */
  const values = {
    rows: rowsOf(pool.resources),
    mode: allowed.find((mode) => mode === pool.billing?.mode) ?? allowed[0] ?? "PAY_PER_USE",
    ...WAIT_FOR_JOBS,
  };
  /** @param {Values} values */
  const request = (values) => {
    const { resources, grows, shrinks } = changesOf(values.rows);
    return {
      ...nameOf(pool),
      resources,
      ...(grows && { billingMode: values.mode }),
      ...(shrinks && drainOrForce(values)),
    };
  };
  return ask({
    title: `Resize ${pool.name}`,
    confirm: "Resize",
    wide: true,
    values,
    fields: (form) => fields(form, pool),
    incomplete: ({ rows }) => {
      const changes = changesOf(rows);
      const same =
        changes.resources.length === 0 ? "Change a count or a size, or add a flavor, to see the price." : undefined;
      return whatIsWrong(rows) ?? same ?? whyNotChange(changes, pool.project);
    },
    preview: (values, options) => call("QuotePool", { project: pool.project, resize: request(values) }, options),
    showPreview: (quote) => showPrice(quote),
    submit: (values, options) => call("ResizePool", request(values), options).catch(rewordJobsRefusal),
    done: () => `Resized ${pool.name}.`,
  });
}

/**
 * @param {import("../ui/form.js").Form<Values>} form
 * @param {Api.Pool} pool
 */
function fields(form, pool) {
  const { rows } = form.values;
  const { grows, shrinks } = changesOf(rows);
  const modes = modeChoices((mode) => whyNotAdd(mode, pool), { PREPAID: "Pro rata, until the pool's term ends." });
  const prepaid = pool.term && `Prepaid seats go only by ${words(pool.removalVerb)}, on the Nodes tab.`;
  return html`
    ${view(SeatFields, { rows, onChange: (rows) => form.set({ rows }) })}
    ${grows ? form.radios("mode", "Billing of the added seats", modes) : nothing}
    ${
      shrinks
        ? html`<p class="muted">
              Unfilled seats close first, then idle nodes, and only then nodes with jobs. ${prepaid}
            </p>
            ${runningJobsField(form)}`
        : nothing
    }
  `;
}
