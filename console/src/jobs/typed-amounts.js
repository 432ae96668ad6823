/** Amounts as people type them, in the API's spelling. What `tarn job` takes means the same here. */

/** Its message names the field, and says what to type. */
export class Unreadable extends Error {}

/**
 * What a reader gives, or else why it could not.
 * @template T
 * @param {() => T} read
 * @returns {{ value: T, problem?: undefined } | { value?: undefined, problem: string }}
 */
export function tryReading(read) {
  try {
    return { value: read() };
  } catch (error) {
    if (error instanceof Unreadable) return { problem: error.message };
    throw error;
  }
}

const NUMBER = String.raw`(\d{1,15}(?:\.\d{1,9})?|\.\d{1,9})`;
const UNITS = new RegExp(String.raw`^${NUMBER}\s*(?:(m)|v?cpus?|cores?|[gn]pus?)?$`, "i");
const SIZE = new RegExp(String.raw`^${NUMBER}\s*(?:([kmgtp])(i?))?(b?)$`, "i");
const LENGTH = new RegExp(String.raw`${NUMBER}\s*([a-z]+)[\s,]*(?:and\s+)?`, "g");
const CLOCK = /^(?:(\d+)-)?(\d+):([0-5]?\d):([0-5]?\d)$/;

/** @type {[RegExp, number][]} */
const TIME_UNITS = [
  [/^(w|weeks?)$/, 7 * 86_400],
  [/^(d|days?)$/, 86_400],
  [/^(h|hrs?|hours?)$/, 3600],
  [/^(m|mins?|minutes?)$/, 60],
  [/^(s|secs?|seconds?)$/, 1],
];

/**
 * CPUs or GPUs, in thousandths.
 * @param {string} label
 * @param {string} text
 */
export function readMillis(label, text) {
  const [, number, inMillis] = UNITS.exec(text.trim()) ?? [];
  if (!number) throw new Unreadable(`${label} must be a number such as 2, 0.5 or 500m, not “${text.trim()}”.`);
  const millis = Number(inMillis ? number : `${number}e3`);
  if (millis > 1e9) throw new Unreadable(`${label} must be at most 1,000,000.`);
  if (!Number.isInteger(millis)) throw new Unreadable(`${label} are counted in thousandths, and ${number} is finer.`);
  return millis;
}

/**
 * G and GB are powers of ten, and Gi and GiB powers of two.
 * @param {string} text
 */
export function readMemory(text) {
  const [, number, prefix = "", binary, inBytes] = SIZE.exec(text.trim()) ?? [];
  if (!number) throw new Unreadable(`Memory must be a size such as 512 MiB or 16 GB, not “${text.trim()}”.`);
  if (Number(number) === 0) throw new Unreadable("Memory must be more than 0.");
  if (!prefix && !inBytes && Number(number) < 2 ** 20) {
    throw new Unreadable(`Memory needs a unit, as in ${number} MiB or ${number} GiB.`);
  }
  return `${number}${prefix.toUpperCase()}${binary ? "i" : ""}`;
}

/**
 * In seconds, from "90 min", "1.5h", "1h30m", "01:30:00" or "2-00:00:00".
 * @param {string} text
 */
export function readTimeLimit(text) {
  const typed = text.trim().toLowerCase();
  if (/^[\d.]+$/.test(typed)) throw new Unreadable(`The time limit needs a unit, as in ${typed} min or ${typed} h.`);
  const total = Math.ceil(Number((onClock(typed) ?? inUnits(typed)).toFixed(3)));
  if (Number.isNaN(total)) {
    throw new Unreadable(`The time limit must be such as 90 min, 1.5 h or 01:30:00, not “${text.trim()}”.`);
  }
  if (total === 0 || total > 3650 * 86_400) throw new Unreadable("The time limit must be from 1 second to 3,650 days.");
  return total;
}

/** @param {string} typed */
function onClock(typed) {
  const parts = CLOCK.exec(typed)?.slice(1);
  return parts?.reduce((sum, part, place) => sum + Number(part ?? 0) * TIME_UNITS[place + 1][1], 0);
}

/** NaN if any of it is not a length. @param {string} typed */
function inUnits(typed) {
  if (typed.replace(LENGTH, "") !== "") return NaN;
  return [...typed.matchAll(LENGTH)].reduce(
    (sum, [, number, unit]) => sum + Number(number) * (TIME_UNITS.find(([names]) => names.test(unit))?.[1] ?? NaN),
    0,
  );
}

/**
 * @param {string} label
 * @param {string} text
 * @param {number} least
 * @param {number} most
 */
export function readWhole(label, text, least, most) {
  const number = /^[+-]?\d+$/.test(text.trim()) ? Number(text) : NaN;
  if (number >= least && number <= most) return number;
  const range = [least, most].map((bound) => bound.toLocaleString("en")).join(" to ");
  throw new Unreadable(`${label} must be a whole number from ${range}, not “${text.trim()}”.`);
}
