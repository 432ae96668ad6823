/** A job's facts, in words. */
import { count } from "../text/amounts.js";
import { elapsed } from "../text/times.js";
import { plural } from "../text/words.js";

/** The counts of an array, each with the states of the tasks that it counts. */
export const TASK_COUNTS = /** @type {const} */ ([
  { field: "queued", label: "queued", states: ["QUEUED"] },
  { field: "running", label: "running", states: ["STARTING", "RUNNING", "STOPPING"] },
  { field: "succeeded", label: "succeeded", states: ["SUCCEEDED"] },
  { field: "failed", label: "failed", states: ["FAILED"] },
  { field: "cancelled", label: "cancelled", states: ["CANCELLED"] },
  { field: "timedOut", label: "timed out", states: ["TIMED_OUT"] },
]);

/** "7 succeeded, 3 failed". @param {Api.Job.TaskCounts} tasks */
export function taskSummary(tasks) {
  return TASK_COUNTS.filter(({ field }) => tasks[field] > 0)
    .map(({ field, label }) => `${count(tasks[field])} ${label}`)
    .join(", ");
}

/** The API's "16Gi" or "16000000000" as "16 GiB" or "16 GB": as it was most likely asked for. @param {string} size */
export function memorySize(size) {
  const [, number = size, prefix = ""] = /^(\d+)(?:([KMGTP])i)?$/.exec(size) ?? [];
  const power = prefix ? "KMGTP".indexOf(prefix) + 1 : 0;
  const total = Number(number) * 1024 ** power;
  const decimal = power < 2 && total % 1e6 === 0;
  const scale = decimal ? (total >= 1e12 ? 4 : total >= 1e9 ? 3 : 2) : Math.floor(Math.log2(total || 1) / 10);
  const amount = (total / (decimal ? 1000 : 1024) ** scale).toLocaleString("en", { maximumFractionDigits: 2 });
  return `${amount} ${scale ? `${"KMGTP"[scale - 1]}${decimal ? "" : "i"}` : ""}B`;
}

/** "8 GPUs, 88 CPUs, 900 GiB". @param {Api.JobResources} [resources] */
export function sizeOf(resources) {
  if (!resources) return "";
  const { cpu, memory, gpu } = resources;
  /** @type {(amount: string, noun: string) => string} */
  const of = (amount, noun) => `${amount} ${noun}${Number(amount) > 1 ? "s" : ""}`;
  return [...(Number(gpu) > 0 ? [of(gpu, "GPU")] : []), of(cpu, "CPU"), memorySize(memory)].join(", ");
}

/** What `sizeOf` leaves out: "on each of 4 nodes, exclusive". @param {Api.Job} job */
export function spreadOf({ nodeCount, exclusive, resources }) {
  const models = resources?.gpuModels.join(" or ");
  return [
    models && `model ${models}`,
    nodeCount > 1 && `on each of ${plural(nodeCount, "node")}`,
    exclusive && "exclusive",
  ]
    .filter(Boolean)
    .join(", ");
}

/** Of its latest run, so far; "" if none has started. @param {Api.Job} job */
export function runTime({ startTime, endTime }) {
  return startTime ? elapsed(startTime, endTime) : "";
}

/** The scheduler's "needs 8 GPUs" as "Needs 8 GPUs.". @param {string} [clause] */
export function sentence(clause = "") {
  return clause && clause[0].toUpperCase() + clause.slice(1) + (clause.endsWith(".") ? "" : ".");
}

/** The scheduler's words, but for a hold, where they name a command. @param {Api.Job} [job] */
export function whyItWaits(job) {
  return job?.waitCause === "HELD" ? "Held until it is released." : sentence(job?.waitReason);
}

/** @param {Api.JobDependency} dependency */
export function awaitedEnd({ after }) {
  return after === "FAILURE" ? "to end without success" : after === "ANY" ? "to end" : "to succeed";
}
