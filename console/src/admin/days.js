/**
 * When a day begins in the browser's time zone; undefined if it is no day.
 * @param {string} day such as "2027-01-31"
 * @param {number} [later] by this many days
 */
export function startOfDay(day, later = 0) {
  const start = new Date(`${day}T00:00`);
  if (!/^[12]\d{3}-\d\d-\d\d$/.test(day) || start.getDate() !== Number(day.slice(8))) return undefined;
  start.setDate(start.getDate() + later);
  return start.toISOString();
}
