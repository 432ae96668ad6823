/** A browser has six connections to a host, and the page's watch and other values need some. */
const AT_ONCE = 3;

/**
 * Makes a call for each item, a few at a time.
 * @template Item, Result
 * @param {readonly Item[]} items
 * @param {(item: Item) => Promise<Result>} read
 */
export async function inTurns(items, read) {
  /** @type {Result[]} */
  const results = [];
  for (let at = 0; at < items.length; at += AT_ONCE) {
    results.push(...(await Promise.all(items.slice(at, at + AT_ONCE).map(read))));
  }
  return results;
}
