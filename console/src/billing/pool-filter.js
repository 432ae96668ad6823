import { parameter } from "../shell/location.js";
import { selectFilter } from "../ui/filters.js";
import { Remote } from "../ui/remote.js";
import { AS_CHARGED, readPoolCosts } from "./ledger.js";

export function chosenPool() {
  return parameter("pool").trim().toLowerCase();
}

/** The URL's `pool`, chosen from all that were ever charged. */
export class PoolFilter {
  #charged;

  /** @param {import("../ui/view.js").View<{ project: string }>} host */
  constructor(host) {
    this.#charged = new Remote(host, () => ({ project: host.props.project }), readPoolCosts, {
      ...AS_CHARGED,
      everySeconds: 600,
    });
  }

  get known() {
    return this.#charged.value;
  }

  control() {
    const pools = [...(this.known?.costs.map((cost) => cost.pool) ?? []), chosenPool()].filter(Boolean);
    return selectFilter("pool", "Pool", [["", "Any"], ...new Set(pools)]);
  }
}
