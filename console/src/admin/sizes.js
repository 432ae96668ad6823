import { bytes, units } from "../text/amounts.js";
import { plural } from "../text/words.js";

/** "8 × A100", or "" if there are none. @param {Api.Size | undefined} size */
export function acceleratorsOf(size) {
  if (!size?.accelerators) return "";
  return size.acceleratorModel ? `${size.accelerators} × ${size.acceleratorModel}` : String(size.accelerators);
}

/** "96 CPUs, 1 TiB, 8 × A100". @param {Api.Size | undefined} size */
export function describeSize(size) {
  if (!size) return "";
  const { cpuMillis, memoryBytes, accelerators, acceleratorModel } = size;
  const devices = acceleratorModel ? acceleratorsOf(size) : plural(accelerators, "accelerator");
  return `${units(cpuMillis)} ${cpuMillis === 1000 ? "CPU" : "CPUs"}, ${bytes(memoryBytes)}${accelerators > 0 ? `, ${devices}` : ""}`;
}

/** Without the accelerators' model, for which a dropdown has no room. @type {(flavors: readonly Api.Flavor[]) => [name: string, label: string][]} */
export const flavorChoices = (flavors) =>
  flavors.map(({ name, size, simulated }) => [
    name,
    `${name} (${describeSize(size && { ...size, acceleratorModel: "" })}${simulated ? ", simulated" : ""})`,
  ]);
