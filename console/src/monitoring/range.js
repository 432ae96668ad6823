/** How far back charts go: the URL's `range`. */
import { parameter } from "../shell/location.js";
import { selectFilter } from "../ui/filters.js";

const RANGES = [
  { name: "", label: "Last 15 minutes", minutes: 15 },
  { name: "1h", label: "Last hour", minutes: 60 },
  { name: "6h", label: "Last 6 hours", minutes: 360 },
  { name: "24h", label: "Last 24 hours", minutes: 1440 },
  { name: "7d", label: "Last 7 days", minutes: 7 * 1440 },
  { name: "30d", label: "Last 30 days", minutes: 30 * 1440 },
];

export function rangeFilter() {
  return selectFilter(
    "range",
    "Range",
    RANGES.map(({ name, label }) => /** @type {const} */ ([name, label])),
  );
}

/** For a Remote's request, which must not change with the clock. */
export function rangeMinutes() {
  return (RANGES.find(({ name }) => name === parameter("range")) ?? RANGES[0]).minutes;
}

/** The `startTime` of the minutes up to now. @param {number} minutes */
export function startOf(minutes) {
  return new Date(Date.now() - minutes * 60_000).toISOString();
}
