/** Used against asked for, and for a project against what its nodes have. */
import { html } from "lit";
import { bytes, percent, units } from "../text/amounts.js";
import { NONE } from "../ui/marks.js";

/** A project, or a job, which has no totals. @typedef {Partial<Api.ProjectConsumption>} Consumer */

/**
 * @param {object} amounts
 * @param {number} amounts.held
 * @param {number | undefined} amounts.used
 * @param {string | undefined} amounts.total
 * @param {(amount: number) => string} amounts.format
 * @param {string} [amounts.use] in words, where it is not an amount
 */
function layers({ held, used, total, format, use = used === undefined ? "use not measured" : `${format(used)} used` }) {
  const whole = Math.max(Number(total ?? 0), held, used ?? 0);
  if (whole === 0) return NONE;
  /** @param {number} part */
  const width = (part) => `width: ${(100 * part) / whole}%`;
  return html`<span class="meter layers">
    <span>${format(held)}${total === undefined ? "" : ` of ${format(Number(total))}`} asked for</span>
    <span class="track"><span class="held" .style=${width(held)}></span><span .style=${width(used ?? 0)}></span></span>
    <small>${held > 0 ? use : "none used"}</small>
  </span>`;
}

/** @param {string} [amount] */
const known = (amount) => (amount === undefined ? undefined : Number(amount));

/** @type {import("../ui/table.js").Column<Consumer>[]} */
export const CONSUMPTION_COLUMNS = [
  {
    label: "Accelerators",
    cell: ({ consumption, acceleratorTotalMillis: total }) => {
      const held = Number(consumption?.acceleratorHeldMillis ?? 0);
      const busy = consumption?.acceleratorUtilizationPercent;
      return busy === undefined
        ? layers({ held, used: undefined, total, format: units })
        : layers({ held, used: (held * busy) / 100, total, format: units, use: `${percent(busy)} utilised` });
    },
  },
  {
    label: "CPUs",
    cell: ({ consumption, cpuTotalMillis: total }) =>
      layers({
        held: Number(consumption?.cpuHeldMillis ?? 0),
        used: known(consumption?.cpuUsedMillis),
        total,
        format: units,
      }),
  },
  {
    label: "Memory",
    cell: ({ consumption, memoryTotalBytes: total }) =>
      layers({
        held: Number(consumption?.memoryHeldBytes ?? 0),
        used: known(consumption?.memoryUsedBytes),
        total,
        format: bytes,
      }),
  },
];

export const LAYERS_KEY = html`<small class="layers layers-key" aria-hidden="true">
  <span class="track"><span></span></span>used <span class="track"><span class="held"></span></span>asked for by jobs
</small>`;
