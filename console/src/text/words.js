import { count } from "./amounts.js";

/** "TIMED_OUT" as "Timed out". @param {string} constant */
export function words(constant) {
  const text = constant === "PAY_PER_USE" ? "pay-per-use" : constant.toLowerCase().replaceAll("_", " ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Constants as the choices of a filter, after one for no filter.
 * @param {readonly string[]} constants
 * @returns {[string, string][]}
 */
export function anyOr(constants) {
  return [["", "Any"], ...constants.map((each) => /** @type {[string, string]} */ ([each, words(each)]))];
}

/**
 * "1 node", "2 nodes".
 * @param {number} number
 * @param {string} noun
 */
export function plural(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * "a, b and 3 more".
 * @param {readonly string[]} names
 * @param {number} [most]
 */
export function some(names, most = 5) {
  const shown = names.length > most ? [...names.slice(0, most), `${count(names.length - most)} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}
