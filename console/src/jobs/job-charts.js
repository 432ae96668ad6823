import { html, nothing } from "lit";
import { call } from "../api/calls.js";
import { chart } from "../monitoring/chart.js";
import { lineOf } from "../monitoring/lines.js";
import { duration, seconds } from "../text/times.js";
import { section } from "../ui/layout.js";
import { Remote } from "../ui/remote.js";
import { empty } from "../ui/states.js";
import { View } from "../ui/view.js";
import { hasEnded } from "./job-rules.js";

/**
 * What a job asked for against what it used, over its runs.
 * @extends {View<{ pool: import("../shell/links.js").PoolName, job: Api.Job }>}
 */
export class JobCharts extends View {
  #history = new Remote(
    this,
    () => ({ ...this.props.pool, job: this.props.job.id }),
    (request, options) => call("QueryPoolUsage", request, options),
    { everySeconds: 5 },
  );

  render() {
    const { job } = this.props;
    const { period, series = [] } = this.#history.value ?? {};
    const measured = series.some(({ points }) => points.length > 0);
    const none = hasEnded(job)
      ? empty("There is no history to chart.", "The job ended between two readings, or they are no longer kept.")
      : empty("There are no readings yet.", "The first come within a minute.");
    const summed = job.nodeCount > 1 ? `, of its ${job.nodeCount} nodes together` : "";
    return section(
      "Asked against used",
      this.#history.show((history) => (measured ? charts(job, history) : html`<div class="card brief">${none}</div>`)),
      measured && period ? html`<small>The average of every ${duration(seconds(period))}${summed}</small>` : nothing,
    );
  }
}

/**
 * @param {Api.Job} job
 * @param {Api.UsageHistory} history
 */
function charts(job, history) {
  /** @param {Api.Metric} metric */
  const asked = (metric) => lineOf(history, metric, "Asked", { dashed: true });
  /** @param {Api.Metric} metric */
  const used = (metric) => lineOf(history, metric, "Used");
  const gpus = Number(job.resources?.gpu);
  // As much of its devices as it asked for: all, or its share of one.
  const share = asked("ACCELERATOR_HELD_MILLIS").map((line) => ({
    ...line,
    points: line.points.map((point) => ({ ...point, value: 100 * Math.min(1, gpus) })),
  }));
  const accelerators = [
    chart({
      title: "Accelerator utilisation",
      unit: "percent",
      history,
      lines: [...used("ACCELERATOR_UTILIZATION_PERCENT"), ...share],
    }),
    chart({ title: "Accelerator memory", unit: "bytes", history, lines: used("ACCELERATOR_MEMORY_USED_BYTES") }),
  ];
  return html`<div class="charts job-charts">
    ${chart({ title: "CPUs", unit: "millis", history, lines: [...used("CPU_USED_MILLIS"), ...asked("CPU_HELD_MILLIS")] })}
    ${chart({ title: "Memory", unit: "bytes", history, lines: [...used("MEMORY_USED_BYTES"), ...asked("MEMORY_HELD_BYTES")] })}
    ${gpus > 0 ? accelerators : nothing}
  </div>`;
}
