import { html, nothing } from "lit";
import { call } from "../api/calls.js";
import { drainOrForce, jobsHit, rewordJobsRefusal, runningJobsField, WAIT_FOR_JOBS } from "../nodes/removal-parts.js";
import { count } from "../text/amounts.js";
import { plural, some, words } from "../text/words.js";
import { ask } from "../ui/dialog.js";
import { view } from "../ui/view.js";
import { MODES, whyNotAdd, whyNotChange } from "./action-rules.js";
import { modeChoices } from "./billing-modes.js";
import { nameOf } from "./pool-name.js";
import { showPrice } from "./price.js";
import { SeatFields } from "./seat-fields.js";
import { changesOf, expectedCounts, rebased, rowsOf, whatIsWrong } from "./seat-rows.js";

/** @typedef {{ rows: import("./seat-rows.js").Row[], mode: import("./action-rules.js").Mode, jobs: string }} Values */
/** @typedef {{ request: Api.Request<"ResizePool">, rows: Values["rows"], quote: Api.Quote, leaving?: Api.Pool["leaving"] }} Outlook */

/** @param {Api.Pool} pool */
export function resizePool(pool) {
  const allowed = MODES.filter((mode) => !whyNotAdd(mode, pool));
  /** @type {Values} */
  const values = {
    rows: rowsOf(pool.resources),
    mode: allowed.find((mode) => mode === pool.billing?.mode) ?? allowed[0] ?? "PAY_PER_USE",
    ...WAIT_FOR_JOBS,
  };
  // Someone else may resize the pool while the dialog is open, so each preview reads it afresh.
  let latest = pool;
  /** @type {(values: Values, options: import("../api/calls.js").Options) => Promise<Outlook>} */
  const preview = async (values, options) => {
    latest = await call("GetPool", nameOf(pool), options);
    const rows = rebased(values.rows, latest.resources);
    const { resources, grows, shrinks } = changesOf(rows);
    const request = {
      ...nameOf(pool),
      resources,
      expectedCounts: expectedCounts(rows),
      ...(grows && { billingMode: values.mode }),
      ...(shrinks && drainOrForce(values)),
    };
    const [quote, validated] = await Promise.all([
      call("QuotePool", { project: pool.project, resize: request }, options),
      shrinks ? call("ResizePool", { ...request, validateOnly: true }, options).catch(rewordJobsRefusal) : undefined,
    ]);
    return { request, rows, quote, leaving: validated?.leaving };
  };
  return ask({
    title: `Resize ${pool.name}`,
    confirm: "Resize",
    wide: true,
    values,
    fields: (form) => fields(form, latest),
    incomplete: (values) => {
      const rows = rebased(values.rows, latest.resources);
      const changes = changesOf(rows);
      const same =
        changes.resources.length === 0 ? "Change a count or a size, or add a flavor, to see the price." : undefined;
      return whatIsWrong(rows) ?? same ?? whyNotChange(changes, pool.project);
    },
    preview,
    showPreview: (outlook, values) => showOutlook(pool, outlook, values),
    submit: (_, options, { request }) => call("ResizePool", request, options).catch(rewordJobsRefusal),
    done: () => `Resized ${pool.name}.`,
  });
}

/** @type {(pool: Api.Pool, outlook: Outlook, values: Values) => unknown} */
function showOutlook(pool, { rows, quote, leaving }, values) {
  const counts = rows
    .filter((row) => Number(row.count) !== (row.had?.count ?? 0))
    .map((row) => `${row.flavor} goes from ${count(row.had?.count ?? 0)} to ${plural(Number(row.count), "seat")}.`);
  return html`
    ${counts.map((change) => html`<p>${change}</p>`)}
    ${
      leaving
        ? html`<p>Leaving: ${some(leaving.nodes, 10)}.</p>
            ${jobsHit(nameOf(pool), leaving.jobs, values)}`
        : nothing
    }
    ${showPrice(quote)}
  `;
}

/**
 * @param {import("../ui/form.js").Form<Values>} form
 * @param {Api.Pool} pool
 */
function fields(form, pool) {
  const rows = rebased(form.values.rows, pool.resources);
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
