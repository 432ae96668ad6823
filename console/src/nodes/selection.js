import { Remote } from "../ui/remote.js";
import { nodesNamed } from "./node-listing.js";

/** The nodes that are ticked, on any page. It keeps them current, and lets go of those that leave the pool. */
export class Selection {
  /** @type {Map<string, Api.Node>} */
  #nodes = new Map();
  #host;
  #shown;

  /**
   * @param {import("lit").ReactiveControllerHost} host
   * @param {() => import("../shell/links.js").PoolName} pool
   * @param {() => readonly Api.Node[]} shown the page's nodes
   */
  constructor(host, pool, shown) {
    this.#host = host;
    this.#shown = shown;
    new Remote(
      host,
      () => (this.elsewhere.length > 0 ? { ...pool(), names: this.elsewhere } : undefined),
      async ({ names, ...request }, options) => {
        const found = new Set((await nodesNamed(request, names, options)).map((node) => this.#renew(node)));
        for (const name of names) if (!found.has(name)) this.#nodes.delete(name);
      },
    );
  }

  /** @param {Api.Node} node */
  #renew(node) {
    if (this.#nodes.has(node.name)) this.#nodes.set(node.name, node);
    return node.name;
  }

  get nodes() {
    this.#shown().forEach((node) => this.#renew(node));
    return [...this.#nodes.values()];
  }

  get keys() {
    return new Set(this.#nodes.keys());
  }

  /** The names of those that are not on the page. */
  get elsewhere() {
    const shown = new Set(this.#shown().map((node) => node.name));
    return [...this.#nodes.keys()].filter((name) => !shown.has(name));
  }

  /** @type {(nodes: readonly Api.Node[], selected: boolean) => void} */
  onChange = (nodes, selected) => {
    for (const node of nodes) {
      if (selected) this.#nodes.set(node.name, node);
      else this.#nodes.delete(node.name);
    }
    this.#host.requestUpdate();
  };

  /** @param {readonly Api.Node[]} nodes */
  replace(nodes) {
    this.#nodes.clear();
    this.onChange(nodes, true);
  }
}
