/** The lengths of time that seats can be prepaid for. */
import { plural } from "../text/words.js";

/** "3 months", "2 years". @param {number} months */
export function termLength(months) {
  return months % 12 === 0 ? plural(months / 12, "year") : plural(months, "month");
}

/** @type {[months: string, label: string][]} */
export const TERM_LENGTHS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 24, 36].map((months) => [
  String(months),
  termLength(months),
]);

const WARNING_MILLIS = 7 * 86_400_000;

/**
 * Whether the term is in its last week, and nothing will renew it.
 * @param {Pick<Api.Pool, "term" | "billing">} pool
 * @param {number} [now]
 */
export function expiresSoon({ term, billing }, now = Date.now()) {
  return term?.stage === "ACTIVE" && !billing?.autoRenew && Date.parse(term.expireTime ?? "") - now <= WARNING_MILLIS;
}
