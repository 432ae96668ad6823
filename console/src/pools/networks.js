import { listAll } from "../api/calls.js";
import { Remote } from "../ui/remote.js";

/**
 * @param {import("lit").ReactiveControllerHost} host
 * @param {() => string} project
 */
export function allNetworks(host, project) {
  return new Remote(
    host,
    () => ({ project: project() }),
    (request, options) => listAll("ListNetworks", "networks", request, options),
  );
}
