/**
 * How many nodes at a time, as the API takes it, or else what is wrong with what was typed. A "%" makes it a
 * percentage whichever unit is chosen.
 * @param {{ pace: string, unit: string }} values `unit` is "nodes" or "percent"
 * @returns {{ maxCount?: number, maxPercent?: number, problem?: string }}
 */
export function paceOf({ pace, unit }) {
  const [, digits, sign] = /^\s*(\d{1,3}(?:,\d{3})?|\d{1,9})\s*(%?)\s*$/.exec(pace) ?? [];
  const amount = Number(digits?.replace(",", ""));
  if (unit === "percent" || sign) {
    return amount >= 1 && amount <= 100
      ? { maxPercent: amount }
      : { problem: "The percentage at a time must be a whole number from 1 to 100." };
  }
  return amount >= 1 ? { maxCount: amount } : { problem: "The number at a time must be a whole number, at least 1." };
}
