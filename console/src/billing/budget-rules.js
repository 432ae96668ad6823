import { compare, parseAmount } from "./decimals.js";

/** "50, 80 and 100%" as numbers; undefined unless there are up to 10, each from 1 to 1000. @param {string} typed */
export function parseThresholds(typed) {
  const parts = typed.split(/[\s,;%]+|and/i).filter(Boolean);
  const percents = [...new Set(parts.map((part) => (/^\d+$/.test(part) ? Number(part) : 0)))];
  return percents.length <= 10 && percents.every((each) => each >= 1 && each <= 1000) ? percents : undefined;
}

/** @param {{ amount: string, thresholds: string }} typed */
export function budgetProblem({ amount, thresholds }) {
  if (!amount.trim()) return "Give the amount for a month.";
  if (!parseAmount(amount)) return "The amount must be a number such as 5000 or 1,200.50.";
  if (!parseThresholds(thresholds)) return "Warnings must be at most 10 whole percentages, each from 1 to 1000.";
  return undefined;
}

/**
 * @param {string} spent
 * @param {string} limit
 * @returns {"within" | "near" | "reached"} "near" from four fifths
 */
export function standing(spent, limit) {
  if (compare(spent, limit) >= 0) return "reached";
  return Number(spent) >= 0.8 * Number(limit) ? "near" : "within";
}
