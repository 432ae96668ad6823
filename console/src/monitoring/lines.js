/** A usage history as the columns that a chart draws. */
import { seconds } from "../text/times.js";

/** @typedef {{ label: string, points: Api.UsageHistory.Point[], dashed?: boolean }} Line */

/**
 * The times of all periods, in seconds, and then each line's values at them. A period with no point is null: a gap.
 * @param {Pick<Api.UsageHistory, "startTime" | "endTime" | "period">} history
 * @param {readonly Line[]} lines
 * @returns {[number[], ...(number | null)[][]]}
 */
export function columnsOf({ startTime = "", endTime = "", period = "" }, lines) {
  const [start, end] = [startTime, endTime].map((time) => Date.parse(time) / 1000);
  const step = seconds(period);
  const times = Array.from({ length: Math.ceil((end - start) / step) }, (_, index) => start + index * step);
  const values = lines.map(({ points }) => {
    const byTime = new Map(points.map(({ time = "", value }) => [Date.parse(time) / 1000, value]));
    return times.map((time) => byTime.get(time) ?? null);
  });
  return [times, ...values];
}

/**
 * The line of one metric, or none if it was not measured.
 * @param {Api.UsageHistory} history
 * @param {Api.Metric} metric
 * @param {string} label
 * @param {{ dashed?: boolean }} [look] dashed is for what is held or there, beside what is used
 * @returns {Line[]}
 */
export function lineOf(history, metric, label, look = {}) {
  return history.series
    .filter((series) => series.metric === metric && series.points.length > 0)
    .map(({ points }) => ({ label, points, ...look }));
}
