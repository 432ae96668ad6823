/** The flavors and counts that someone types to create or resize a pool. */
import { count } from "../text/amounts.js";

export const MOST_FLAVORS = 10;
export const MOST_SEATS = 5000;
export const ENGINE_GIB = { least: 50, most: 500 };

/** `had` is what the pool has now. @typedef {{ flavor: string, count: string, engine: string, had?: Api.PoolResource }} Row */

/** @type {Row} */
export const NEW_ROW = { flavor: "", count: "1", engine: String(ENGINE_GIB.least) };

/**
 * @param {readonly Api.PoolResource[]} resources
 * @returns {Row[]}
 */
export function rowsOf(resources) {
  return resources.map((had) => ({
    flavor: had.flavor,
    count: String(had.count),
    engine: String(had.containerEngineGib),
    had,
  }));
}

/** @type {(text: string, least: number, most: number) => boolean} */
const isWhole = (text, least, most) =>
  text.trim() !== "" && Number.isInteger(Number(text)) && Number(text) >= least && Number(text) <= most;

/** The first thing that is wrong, as a sentence. @param {readonly Row[]} rows */
export function whatIsWrong(rows) {
  for (const { flavor, count: seats, engine, had } of rows) {
    const least = had ? 0 : 1;
    if (!flavor) return "Choose a flavor.";
    if (!isWhole(seats, least, MOST_SEATS)) {
      return `The count of ${flavor} must be a whole number from ${least} to ${count(MOST_SEATS)}.`;
    }
    if (!isWhole(engine, ENGINE_GIB.least, ENGINE_GIB.most)) {
      return `The container engine size of ${flavor} must be a whole number from ${ENGINE_GIB.least} to ${ENGINE_GIB.most}.`;
    }
  }
  const total = rows.reduce((sum, row) => sum + Number(row.count), 0);
  if (total > MOST_SEATS) return `A pool has at most ${count(MOST_SEATS)} seats, and these are ${count(total)}.`;
  return total === 0 ? "A pool keeps at least one seat. To give up every node, remove the pool." : undefined;
}

/** @param {readonly Row[]} rows */
export function changesOf(rows) {
  /** @param {Row} row */
  const added = (row) => Number(row.count) - (row.had?.count ?? 0);
  /** @param {Row} row */
  const otherEngine = (row) => Number(row.engine) !== (row.had?.containerEngineGib ?? ENGINE_GIB.least);
  return {
    grows: rows.some((row) => added(row) > 0),
    shrinks: rows.some((row) => added(row) < 0),
    setsEngine: rows.some(otherEngine),
    /** Only what was changed, so that a resize does not undo another's to a different flavor. */
    resources: rows
      .filter((row) => added(row) !== 0 || otherEngine(row))
      .map((row) => ({
        flavor: row.flavor,
        count: Number(row.count),
        containerEngineGib: otherEngine(row) ? Number(row.engine) : undefined,
      })),
  };
}
