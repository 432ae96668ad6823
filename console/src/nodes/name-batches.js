/** Leaves room for the path and the paging in a URL of 16 KiB. */
const QUERY_BYTES = 15_000;

/** Names in groups that each fit a URL as `node=` parameters. @param {readonly string[]} names */
export function nameBatches(names) {
  /** @type {string[][]} */
  const batches = [];
  let room = 0;
  for (const name of names) {
    const size = `&${new URLSearchParams({ node: name })}`.length;
    if (size > room) {
      batches.push([]);
      room = QUERY_BYTES;
    }
    batches.at(-1)?.push(name);
    room -= size;
  }
  return batches;
}
