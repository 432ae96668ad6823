import { html } from "lit";
import { call } from "../api/calls.js";
import { nameOf } from "../pools/pool-name.js";
import { chosen } from "../shell/location.js";
import { duration, seconds } from "../text/times.js";
import { selectFilter } from "../ui/filters.js";
import { Remote } from "../ui/remote.js";
import { empty } from "../ui/states.js";
import { View } from "../ui/view.js";
import { rangeFilter, rangeMinutes, startOf } from "./range.js";
import { usageCharts } from "./usage-charts.js";

/** @extends {View<{ pool: Api.Pool }>} */
export class MonitoringTab extends View {
  #history = new Remote(
    this,
    () => ({
      ...nameOf(this.props.pool),
      minutes: rangeMinutes(),
      statistic: chosen("statistic", /** @type {const} */ (["MINIMUM", "MAXIMUM"]))[0],
    }),
    ({ minutes, ...request }, options) => call("QueryPoolUsage", { ...request, startTime: startOf(minutes) }, options),
    { everySeconds: 15 },
  );

  render() {
    const period = this.#history.value?.period;
    return html`
      <div class="row">
        ${rangeFilter()}
        ${selectFilter("statistic", "Show", [
          ["", "Average"],
          ["MINIMUM", "Minimum"],
          ["MAXIMUM", "Maximum"],
        ])}
        <small>${period && `A point every ${duration(seconds(period))}`}</small>
      </div>
      ${this.#history.show((history) =>
        history.series.some(({ points }) => points.length > 0)
          ? usageCharts(history)
          : html`<div class="card">
              ${empty("Nothing was measured in this time.", "A new node's first readings come within a minute.")}
            </div>`,
      )}
    `;
  }
}
