/** Times, in the browser's time zone, and lengths of time. */

const UNITS = /** @type {const} */ ([
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
  ["s", 1],
]);

const FULL = new Intl.DateTimeFormat("en-GB", {
  year: "numeric",
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  timeZoneName: "short",
});

/** @param {string | number} time */
export function fullTime(time) {
  return FULL.format(new Date(time));
}

/** The API's "90s" as 90. @param {string} length */
export function seconds(length) {
  return parseFloat(length);
}

/**
 * "1 h 30 min".
 * @param {number} total in seconds
 * @param {number} [parts] how many units at most
 */
export function duration(total, parts = 2) {
  let left = Math.floor(total);
  const first = UNITS.findIndex(([, size]) => left >= size);
  if (first < 0) return "0 s";
  return UNITS.slice(first, first + parts)
    .flatMap(([unit, size]) => {
      const amount = Math.floor(left / size);
      left %= size;
      return amount > 0 ? [`${amount} ${unit}`] : [];
    })
    .join(" ");
}

/**
 * How long something took, or has taken so far.
 * @param {string} start
 * @param {string} [end]
 */
export function elapsed(start, end) {
  return duration(((end ? Date.parse(end) : Date.now()) - Date.parse(start)) / 1000);
}

/**
 * "5 min ago", "in 2 h 10 min".
 * @param {string} time
 * @param {number} [now]
 */
export function relativeTime(time, now = Date.now()) {
  const ahead = (Date.parse(time) - now) / 1000;
  if (Math.abs(ahead) < 60) return ahead > 5 ? "within a minute" : "just now";
  return ahead > 0 ? `in ${duration(ahead, ahead < 3600 ? 1 : 2)}` : `${duration(-ahead, 1)} ago`;
}
