/** A job as it is typed, as the requests that the API takes. A field that is left empty has the API's default. */
import { readCommand } from "./command-line.js";
import { readMemory, readMillis, readTimeLimit, readWhole, Unreadable } from "./typed-amounts.js";

export const NO_SIZE = { cpus: "", memory: "", gpus: "", model: "", nodes: "", exclusive: false, queue: "", limit: "" };

export const NO_JOB = { ...NO_SIZE, command: "", name: "", type: "", priority: "", environment: "" };

/** @typedef {typeof NO_SIZE} TypedSize */
/** @typedef {typeof NO_JOB} TypedJob */

const MOST_NODES = 5000;

/**
 * @template T
 * @param {string} text
 * @param {(text: string) => T} read
 */
function ifTyped(text, read) {
  return text.trim() ? read(text) : undefined;
}

/** For FindRoom. @param {TypedSize} typed */
export function readSize({ cpus, memory, gpus, model, nodes, exclusive, queue, limit }) {
  const cpuMillis = ifTyped(cpus, (text) => readMillis("CPUs", text));
  const gpuMillis = ifTyped(gpus, (text) => readMillis("GPUs", text));
  const gpuModel = model.split(",").flatMap((each) => each.trim() || []);
  if (cpuMillis === 0) throw new Unreadable("CPUs must be more than 0.");
  if (gpuMillis && gpuMillis > 1000 && gpuMillis % 1000 > 0) {
    throw new Unreadable("GPUs must be a whole number, or a share of one such as 0.5.");
  }
  if (gpuModel.length > 0 && !gpuMillis) throw new Unreadable("With a GPU model, say how many GPUs.");
  return {
    cpu: cpuMillis ? `${cpuMillis / 1000}` : undefined,
    memory: ifTyped(memory, readMemory),
    gpu: gpuMillis ? `${gpuMillis / 1000}` : undefined,
    gpuModel,
    nodeCount: ifTyped(nodes, (text) => readWhole("Nodes", text, 1, MOST_NODES)),
    exclusive,
    queue,
    timeLimit: ifTyped(limit, (text) => `${readTimeLimit(text)}s`),
  };
}

/**
 * For SubmitJob.
 * @param {TypedJob} typed
 * @param {readonly Api.JobType[]} types those that the pool takes
 */
export function readJob(typed, types) {
  const { cpu, memory, gpu, gpuModel, ...placing } = readSize(typed);
  return {
    ...placing,
    resources: { cpu, memory, gpu, gpuModels: gpuModel },
    priority: ifTyped(typed.priority, (text) => readWhole("Priority", text, -(2 ** 31), 2 ** 31 - 1)),
    environment: readEnvironment(typed.environment),
    type: types.find((type) => type === typed.type),
    name: typed.name.trim(),
    ...readCommand(typed.command),
  };
}

/** Lines as in an .env file. @param {string} text */
function readEnvironment(text) {
  const entries = text.split("\n").flatMap((line, index) => {
    if (/^\s*(#|$)/.test(line)) return [];
    const [, name, value] = /^\s*(?:export\s+)?([A-Za-z_]\w*)\s*=(.*)$/.exec(line) ?? [];
    if (!name) throw new Unreadable(`Line ${index + 1} of the environment must be NAME=value.`);
    return [[name, value.trim().replace(/^(["'])(.*)\1$/, "$2")]];
  });
  return Object.fromEntries(entries);
}
