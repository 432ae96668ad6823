import { bytes, units } from "./amounts.js";
import { plural } from "./words.js";

/** "8 × A100", or "" if there are none. @param {Api.Size | undefined} size */
export function acceleratorsOf(size) {
  if (!size?.accelerators) return "";
  return size.acceleratorModel
    ? `${size.accelerators} × ${size.acceleratorModel}`
    : plural(size.accelerators, "accelerator");
}

/** "96 CPUs, 1 TiB, 8 × A100". @param {Api.Size | undefined} size */
export function describeSize(size) {
  if (!size) return "";
  const cpus = `${units(size.cpuMillis)} ${size.cpuMillis === 1000 ? "CPU" : "CPUs"}`;
  return [cpus, bytes(size.memoryBytes), acceleratorsOf(size)].filter(Boolean).join(", ");
}

/** Without the accelerators' model, for which a dropdown has no room. @type {(flavors: readonly Api.Flavor[]) => [name: string, label: string][]} */
export const flavorChoices = (flavors) =>
  flavors.map(({ name, size, simulated }) => [
    name,
    `${name} (${describeSize(size && { ...size, acceleratorModel: "" })}${simulated ? ", simulated" : ""})`,
  ]);
