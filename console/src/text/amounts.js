/** Amounts as people read them. The API gives 64-bit numbers and money as strings. */

const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];

const upTo = [0, 1, 2, 3].map((digits) => new Intl.NumberFormat("en", { maximumFractionDigits: digits }));

/** @param {number | string} number */
export function count(number) {
  return upTo[0].format(Number(number));
}

/** Thousandths of a CPU or an accelerator, in whole ones: "0.25", "12.5", "128". @param {number | string} millis */
export function units(millis) {
  const whole = Number(millis) / 1000;
  return upTo[whole < 1 ? 3 : whole < 10 ? 2 : 1].format(whole);
}

/** @param {number} amount in bytes */
function scaleOf(amount) {
  return Math.max(0, Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log2(amount) / 10)));
}

/** @param {number | string} amount */
export function bytes(amount) {
  const scale = scaleOf(Number(amount));
  return `${upTo[1].format(Number(amount) / 1024 ** scale)} ${BYTE_UNITS[scale]}`;
}

/**
 * "1.5 / 64 GiB". A part too small to show in the whole's unit has its own.
 * @param {number | string} part
 * @param {number | string} whole
 */
export function bytesOf(part, whole) {
  const scaled = Number(part) / 1024 ** scaleOf(Number(whole));
  return `${scaled === 0 || scaled >= 1 ? upTo[1].format(scaled) : bytes(part)} / ${bytes(whole)}`;
}

/** @param {number} hundredths */
export function percent(hundredths) {
  return `${upTo[hundredths < 1 ? 1 : 0].format(hundredths)}%`;
}

/**
 * Rounded to the currency's minor unit. The decimal is never made a float.
 * @param {Api.Money} money
 * @param {{ exact?: boolean }} [options] `exact` keeps the further places of a price or a usage charge
 */
export function money({ amount, currency }, { exact = false } = {}) {
  const format = new Intl.NumberFormat("en", {
    style: "currency",
    currency,
    maximumFractionDigits: exact ? 8 : undefined,
  });
  return format.format(/** @type {`${number}`} */ (amount));
}
