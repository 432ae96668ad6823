/** A flavor as people type it. */
import { compare, parseAmount } from "../billing/decimals.js";

/** @typedef {{ hourly: string, monthly: string, systems: string }} Offer */
/** @typedef {{ cpus: string, memory: string, accelerators: string, model: string, architecture: string }} TypedSize */

/** @param {string} typed */
function parseCpuMillis(typed) {
  const [, cores] = /^(\d{1,6}(?:[.,]\d{1,3})?)\s*(?:v?cpus?|cores?)?$/i.exec(typed.trim()) ?? [];
  return Math.round(1000 * Number(cores?.replace(",", "."))) || undefined;
}

/** In GiB unless a unit follows. Memory comes in powers of two, so "GB" is GiB too. @param {string} typed */
export function parseMemoryBytes(typed) {
  const [, amount, unit = "g"] = /^(\d{1,7}(?:\.\d+)?)\s*(?:([mgt])i?b?)?$/i.exec(typed.trim()) ?? [];
  const bytes = Math.round(Number(amount) * 1024 ** (2 + "mgt".indexOf(unit.toLowerCase())));
  return bytes > 0 ? String(BigInt(bytes)) : undefined;
}

/** @param {TypedSize} typed */
export function sizeProblem({ cpus, memory, accelerators }) {
  if (!parseCpuMillis(cpus)) return "Give the CPUs as a number above 0, such as 64.";
  if (!parseMemoryBytes(memory)) return "Give the memory as a size such as 512 GiB or 1.5 TiB.";
  if (!/^\d{0,4}$/.test(accelerators.trim())) return "Give the accelerators as a whole number, such as 8.";
  return undefined;
}

/** @param {TypedSize} typed which has no problem */
export function sizeOf({ cpus, memory, accelerators, model, architecture }) {
  return {
    architecture,
    cpuMillis: parseCpuMillis(cpus),
    memoryBytes: parseMemoryBytes(memory),
    accelerators: Number(accelerators),
    acceleratorModel: model.trim(),
  };
}

/**
 * @param {Offer} typed
 * @param {Pick<Api.Flavor, "hourlyPrice" | "monthlyPrice">} [before]
 */
export function offerProblem({ hourly, monthly }, before) {
  /** @type {(name: string, typed: string, had?: string) => string | undefined} */
  const problem = (name, typed, had) => {
    if (!typed.trim()) return had && `The ${name} price cannot be taken away. Give 0 to make it free.`;
    return parseAmount(typed)
      ? undefined
      : `The ${name} price must be an amount such as 2.50, with at most eight places.`;
  };
  return problem("hourly", hourly, before?.hourlyPrice) ?? problem("monthly", monthly, before?.monthlyPrice);
}

/** @param {Offer} typed which has no problem */
export function offerOf({ hourly, monthly, systems }) {
  const operatingSystems = [...new Set(systems.split("\n").map((line) => line.trim()))].filter(Boolean);
  return { hourlyPrice: parseAmount(hourly), monthlyPrice: parseAmount(monthly), operatingSystems };
}

/**
 * Only what differs, so that another's change to the rest is kept, and the audit trail says what was changed.
 * @param {Pick<Api.Flavor, "hourlyPrice" | "monthlyPrice" | "operatingSystems">} before
 * @param {Offer} typed
 */
export function changesTo(before, typed) {
  const { hourlyPrice, monthlyPrice, operatingSystems } = offerOf(typed);
  /** @type {(price?: string, had?: string) => boolean} */
  const differs = (price, had) => price !== undefined && (had === undefined || compare(price, had) !== 0);
  const systems = operatingSystems.length > 0 ? { operatingSystems } : { clearOperatingSystems: true };
  return {
    ...(differs(hourlyPrice, before.hourlyPrice) && { hourlyPrice }),
    ...(differs(monthlyPrice, before.monthlyPrice) && { monthlyPrice }),
    ...(operatingSystems.join("\n") !== before.operatingSystems.join("\n") && systems),
  };
}
