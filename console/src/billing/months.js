/** Months, written as the API writes them: "2027-01". */

/** Both ends are included. @typedef {{ fromMonth: string, toMonth: string }} Period */

const NAME = new Intl.DateTimeFormat("en-GB", { month: "long", year: "numeric", timeZone: "UTC" });

/** "2027-1" as "2027-01"; undefined if it is no month. @param {string} text */
export function parseMonth(text) {
  const [, year, month] = /^([2-9]\d{3})-(0?[1-9]|1[0-2])$/.exec(text.trim()) ?? [];
  return year && `${year}-${month.padStart(2, "0")}`;
}

/** @type {(month: string, months: number) => string} */
export function addMonths(month, months) {
  const day = new Date(month);
  day.setUTCMonth(day.getUTCMonth() + months);
  return day.toISOString().slice(0, 7);
}

/** @param {string} month */
export function monthName(month) {
  return NAME.format(new Date(month));
}

/** @param {Period} period */
export function periodName({ fromMonth, toMonth }) {
  return fromMonth === toMonth ? monthName(toMonth) : `${monthName(fromMonth)} to ${monthName(toMonth)}`;
}

/**
 * The period that a URL names: one month, or a range, of which a missing end is the present month.
 * @param {{ month: string, from: string, to: string }} asked
 * @param {string} present
 * @returns {Period}
 */
export function periodOf({ month, from, to }, present) {
  const [fromMonth, toMonth] = [from, to].map((end) => parseMonth(month) ?? parseMonth(end) ?? present).sort();
  return { fromMonth, toMonth };
}

/**
 * The last two years' months and any others that are wanted, newest first.
 * @param {string} present
 * @param {string[]} others
 * @returns {[month: string, name: string][]}
 */
export function monthChoices(present, ...others) {
  const recent = Array.from({ length: 24 }, (_, back) => addMonths(present, -back));
  return [...new Set([...recent, ...others])]
    .sort()
    .reverse()
    .map((month) => [month, monthName(month)]);
}

const SPAN = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** "1 Jan 2027, 02:00–03:00", in the browser's time zone. @type {(start?: string, end?: string) => string} */
export const span = (start, end) => (start && end ? SPAN.formatRange(new Date(start), new Date(end)) : "");
