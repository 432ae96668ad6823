/** What can be done to a machine, as node-service decides it. */

/** Also why its flavor cannot be changed. @param {Pick<Api.Machine, "state">} machine */
export function whyNotMove({ state }) {
  return state === "IN_POOL" ? "It is in a pool. Replace or remove its node first." : undefined;
}

/** @param {Pick<Api.Machine, "state">} machine */
export function whyNotRetire(machine) {
  return machine.state === "RETIRED" ? "It is retired already." : whyNotMove(machine);
}

/** @param {Pick<Api.Machine, "state">} machine */
export function whyNotReturn({ state }) {
  return ["QUARANTINED", "RETIRED"].includes(state)
    ? undefined
    : "Only a quarantined or retired machine can be returned.";
}

/**
 * A flavor is all real or all simulated, and of one architecture. Its size need not be the machine's.
 * @param {Pick<Api.Machine, "simulated" | "size">} machine
 * @param {readonly Api.Flavor[]} flavors
 */
export function flavorsFor({ simulated, size }, flavors) {
  return flavors.filter((flavor) => flavor.simulated === simulated && flavor.size?.architecture === size?.architecture);
}
