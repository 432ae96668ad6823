/** Money as the API spells it: decimals of up to eight places, which are never made floats. */

const PLACES = 8;

/** @param {string} decimal */
function scaled(decimal) {
  const [whole, fraction = ""] = decimal.split(".");
  return BigInt(whole + fraction.padEnd(PLACES, "0"));
}

/** @param {readonly string[]} decimals */
export function sum(decimals) {
  const total = decimals.reduce((sofar, each) => sofar + scaled(each), 0n);
  const digits = String(total < 0n ? -total : total).padStart(PLACES + 1, "0");
  return `${total < 0n ? "-" : ""}${digits.slice(0, -PLACES)}.${digits.slice(-PLACES)}`.replace(/\.?0+$/, "");
}

/** @type {(one: string, other: string) => string} */
export const minus = (one, other) => sum([one, other.startsWith("-") ? other.slice(1) : `-${other}`]);

/** Below 0 if the first is less, as for sorting. @type {(one: string, other: string) => number} */
export const compare = (one, other) => Number(scaled(one) - scaled(other));

/** @param {string} decimal */
export function isZero(decimal) {
  return scaled(decimal) === 0n;
}

/**
 * What someone typed, as the API wants it: "$1,200.50", "1 200,5 EUR" and ".5" are all amounts.
 * @param {string} typed
 * @returns {string | undefined} nothing if it is not an amount
 */
export function parseAmount(typed) {
  const bare = typed.replace(/\s/g, "").replace(/^(\p{Sc}|[a-z]{3})|(\p{Sc}|[a-z]{3})$/iu, "");
  const grouped = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(bare);
  const decimal = grouped ? bare.replaceAll(",", "") : bare.replace(",", ".");
  const amount = decimal.replace(/^\.(?=\d)/, "0.").replace(/^(\d+)\.$/, "$1");
  return /^\d{1,12}(\.\d{1,8})?$/.test(amount) ? amount : undefined;
}
