import { html, nothing } from "lit";
import { chart } from "./chart.js";
import { lineOf } from "./lines.js";

/** @typedef {[Api.Metric, string, "dashed"?]} Wanted */

/** @type {{ title: string, unit: import("./chart.js").ChartProps["unit"], lines: Wanted[], accelerators?: true }[]} */
const CHARTS = [
  {
    title: "Accelerator utilisation",
    unit: "percent",
    lines: [["ACCELERATOR_UTILIZATION_PERCENT", "Mean"]],
    accelerators: true,
  },
  {
    title: "Accelerators held",
    unit: "millis",
    lines: [
      ["ACCELERATOR_HELD_MILLIS", "Held by jobs"],
      ["ACCELERATOR_TOTAL_MILLIS", "Total", "dashed"],
    ],
    accelerators: true,
  },
  {
    title: "Accelerator memory",
    unit: "bytes",
    lines: [["ACCELERATOR_MEMORY_USED_BYTES", "Used"]],
    accelerators: true,
  },
  {
    title: "CPUs",
    unit: "millis",
    lines: [
      ["CPU_USED_MILLIS", "Used"],
      ["CPU_HELD_MILLIS", "Held by jobs", "dashed"],
      ["CPU_TOTAL_MILLIS", "Total", "dashed"],
    ],
  },
  {
    title: "Memory",
    unit: "bytes",
    lines: [
      ["MEMORY_USED_BYTES", "Used"],
      ["MEMORY_HELD_BYTES", "Held by jobs", "dashed"],
      ["MEMORY_TOTAL_BYTES", "Total", "dashed"],
    ],
  },
  { title: "Disk", unit: "bytes", lines: [["DISK_USED_BYTES", "Used"]] },
  {
    title: "Accelerator temperature",
    unit: "celsius",
    lines: [["ACCELERATOR_TEMPERATURE_CELSIUS", "Hottest"]],
    accelerators: true,
  },
  { title: "Accelerator power", unit: "watts", lines: [["ACCELERATOR_POWER_WATTS", "Total"]], accelerators: true },
];

/**
 * The charts of a pool or a node as a whole. Those of accelerators are left out where it has none.
 * @param {Api.UsageHistory} history
 */
export function usageCharts(history) {
  const hasAccelerators = lineOf(history, "ACCELERATOR_TOTAL_MILLIS", "").some(({ points }) =>
    points.some(({ value }) => value > 0),
  );
  return html`<div class="charts">${chartsOf(history, hasAccelerators)}</div>`;
}

/** Those of CPUs, memory and disk, to put in a `.charts`. @param {Api.UsageHistory} history */
export function hostCharts(history) {
  return chartsOf(history, false);
}

/**
 * @param {Api.UsageHistory} history
 * @param {boolean} withAccelerators
 */
function chartsOf(history, withAccelerators) {
  return CHARTS.map(({ title, unit, lines, accelerators }) =>
    accelerators && !withAccelerators
      ? nothing
      : chart({
          title,
          unit,
          history,
          lines: lines.flatMap(([metric, label, dashed]) => lineOf(history, metric, label, { dashed: !!dashed })),
        }),
  );
}
