/** A node's accelerators, each with what was last measured of it. */

/** @typedef {{ device: Api.Accelerator, key: string, reading?: Api.AcceleratorReading, jobs: string[], problem: string }} Measured */

/** As faults and histories name it. Indexes shift when one goes missing. @param {{ uuid: string, index: number }} device */
export function keyOf({ uuid, index }) {
  return uuid || `${index}`;
}

/**
 * @param {Pick<Api.Node, "accelerators" | "faults">} node
 * @param {Pick<Api.Reading, "accelerators" | "runs"> | undefined} latest
 * @returns {Measured[]}
 */
export function measured({ accelerators, faults }, latest) {
  return accelerators.map((device) => {
    const key = keyOf(device);
    const reading = device.missing
      ? undefined
      : latest?.accelerators.find((each) => (device.uuid ? each.uuid === device.uuid : each.index === device.index));
    const runs = latest?.runs.filter((run) => run.job && reading?.runIds.includes(run.runId)) ?? [];
    const problem = faults.find((fault) => fault.accelerator === key)?.message ?? reading?.problem ?? "";
    return { device, key, reading, jobs: [...new Set(runs.map((run) => run.job))], problem };
  });
}
