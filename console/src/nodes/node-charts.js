import { html, nothing } from "lit";
import { call } from "../api/calls.js";
import { chart } from "../monitoring/chart.js";
import { rangeFilter, rangeMinutes, startOf } from "../monitoring/range.js";
import { hostCharts } from "../monitoring/usage-charts.js";
import { section } from "../ui/layout.js";
import { Remote } from "../ui/remote.js";
import { View } from "../ui/view.js";
import { keyOf } from "./accelerator-readings.js";

/** @type {{ title: string, metric: Api.Metric, unit: import("../monitoring/chart.js").ChartProps["unit"] }[]} */
const OF_EACH_ACCELERATOR = [
  { title: "Accelerator utilisation", metric: "ACCELERATOR_UTILIZATION_PERCENT", unit: "percent" },
  { title: "Accelerator memory", metric: "ACCELERATOR_MEMORY_USED_BYTES", unit: "bytes" },
  { title: "Accelerator temperature", metric: "ACCELERATOR_TEMPERATURE_CELSIUS", unit: "celsius" },
];

/** @extends {View<{ node: Api.Node }>} */
export class NodeCharts extends View {
  #history = new Remote(
    this,
    () => {
      const { project, pool, name, accelerators } = this.props.node;
      return { project, pool, node: name, minutes: rangeMinutes(), hasAccelerators: accelerators.length > 0 };
    },
    async ({ minutes, hasAccelerators, ...node }, options) => {
      const request = { ...node, startTime: startOf(minutes) };
      const metric = OF_EACH_ACCELERATOR.map((each) => each.metric);
      const [host, devices] = await Promise.all([
        call("QueryPoolUsage", request, options),
        hasAccelerators ? call("QueryPoolUsage", { ...request, accelerator: "*", metric }, options) : undefined,
      ]);
      return { host, devices };
    },
    { everySeconds: 15 },
  );

  /**
   * @param {Api.UsageHistory} history
   * @param {Api.Metric} metric
   */
  #lines(history, metric) {
    return this.props.node.accelerators.flatMap((device) =>
      history.series
        .filter((series) => series.metric === metric && [keyOf(device), `${device.index}`].includes(series.accelerator))
        .filter(({ points }) => points.length > 0)
        .map(({ points }) => ({ label: `#${device.index}`, points })),
    );
  }

  render() {
    const charts = this.#history.show(
      ({ host, devices }) =>
        html`<div class="charts">
          ${
            devices
              ? OF_EACH_ACCELERATOR.map(({ title, metric, unit }) =>
                  chart({ title, unit, history: devices, lines: this.#lines(devices, metric) }),
                )
              : nothing
          }
          ${hostCharts(host)}
        </div>`,
    );
    return section("History", charts, rangeFilter());
  }
}
