/**
 * A node's `jobid/cpu_no` entries by job, with runs of slots folded: "0-3" and "8".
 * @param {Pick<Api.Node, "jobs" | "jobIds">} node
 * @returns {{ job: string, slots: number, ranges: string[] }[]}
 */
export function slotsByJob({ jobs, jobIds }) {
  /** @type {Map<string, number[]>} */
  const byJob = new Map();
  for (const entry of jobs) {
    const [job, slot] = entry.split("/");
    byJob.set(job, [...(byJob.get(job) ?? []), Number(slot)]);
  }
  for (const job of jobIds) if (!byJob.has(job)) byJob.set(job, []);
  return [...byJob].map(([job, slots]) => ({ job, slots: slots.length, ranges: ranges(slots) }));
}

/** @param {number[]} slots */
function ranges(slots) {
  const held = new Set(slots);
  const sorted = [...held].sort((one, other) => one - other);
  const lasts = sorted.filter((slot) => !held.has(slot + 1));
  return sorted
    .filter((slot) => !held.has(slot - 1))
    .map((first, index) => (first === lasts[index] ? `${first}` : `${first}-${lasts[index]}`));
}
