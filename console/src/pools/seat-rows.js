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

/**
 * The rows against the pool as it is now. What was typed stays, and the rest follows the pool.
 * @param {readonly Row[]} rows
 * @param {readonly Api.PoolResource[]} resources
 * @returns {Row[]}
 */
export function rebased(rows, resources) {
  const known = rows.map((row) => {
    const { flavor, had } = row;
    const now = resources.find((each) => each.flavor === flavor) ?? (had && { ...had, count: 0 });
    if (!now) return row;
    const follows = had && row.count === String(had.count);
    const engineFollows = row.engine === String(had?.containerEngineGib ?? ENGINE_GIB.least);
    return {
      flavor,
      count: follows ? String(now.count) : row.count,
      engine: engineFollows ? String(now.containerEngineGib) : row.engine,
      had: now,
    };
  });
  return [...known, ...rowsOf(resources.filter(({ flavor }) => !rows.some((row) => row.flavor === flavor)))];
}

/** What the pool must still have of each flavor that is changed. @param {readonly Row[]} rows */
export function expectedCounts(rows) {
  const changed = rows.filter((row) => changesOf([row]).resources.length > 0);
  return Object.fromEntries(changed.map((row) => [row.flavor, row.had?.count ?? 0]));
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
