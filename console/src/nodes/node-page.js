import { html, nothing } from "lit";
import { call } from "../api/calls.js";
import { links } from "../shell/links.js";
import { pageHeading, section } from "../ui/layout.js";
import { when } from "../ui/marks.js";
import { inPool, Remote } from "../ui/remote.js";
import { empty, notice } from "../ui/states.js";
import { setTitle, View, view } from "../ui/view.js";
import { acceleratorTable } from "./accelerator-table.js";
import { conditionMark } from "./conditions.js";
import { actionBar } from "./node-actions.js";
import { NodeCharts } from "./node-charts.js";
import { faultNotices, nodeFacts, nodeFigures, nodeJobs } from "./node-facts.js";
import { traits } from "./node-marks.js";
import { NodePast } from "./node-past.js";
import { PoolActivity } from "./pool-activity.js";

/** @extends {View<{ project: string, pool: string, node: string }>} */
export default class NodePage extends View {
  #poolName = () => ({ project: this.props.project, pool: this.props.pool });

  /** By ListNodes, for which a node that has left is no error. */
  #found = new Remote(
    this,
    () => this.props,
    async ({ node: name, ...poolName }, options) => {
      const [pool, { nodes }] = await Promise.all([
        call("GetPool", poolName, options),
        call("ListNodes", { ...poolName, node: [name] }, options),
      ]);
      const node = nodes.at(0);
      const past = node ? undefined : await call("ListEvents", { ...poolName, subject: name, pageSize: 1 }, options);
      return { pool, node, hasLeft: Boolean(past?.events.length) };
    },
    { on: inPool(() => this.props.pool), everySeconds: 10 },
  );
  #readings = new Remote(
    this,
    () => this.props,
    ({ node, ...pool }, options) => call("ListReadings", { ...pool, node: [node] }, options),
    { everySeconds: 5 },
  );
  #activity = new PoolActivity(this, this.#poolName);

  render() {
    setTitle(this.props.node, this.props.pool);
    return this.#found.show(({ pool, node, hasLeft }) => {
      const context = { pool, surroundings: this.#activity.surroundings(pool) };
      return html`
        ${pageHeading({
          title: this.props.node,
          above: [
            ["Pools", links.pools(pool.project)],
            [pool.name, links.pool(this.props)],
          ],
          beside: node && html`${conditionMark(node.condition)} ${traits(node)}`,
          actions: node && actionBar(context, [node]),
        })}
        ${node ? this.#present(node, context.surroundings) : this.#absent(hasLeft)}
        ${node || hasLeft ? view(NodePast, this.props) : nothing}
      `;
    });
  }

  /**
   * @param {Api.Node} node
   * @param {import("./barriers.js").Surroundings} surroundings
   */
  #present(node, surroundings) {
    const { value, refusal } = this.#readings;
    const reading = value?.readings[0]?.reading;
    const age = reading ? html`Measured ${when(reading.time)}` : value && "No reading in the last minute";
    return html`
      ${faultNotices(node)} ${refusal ? notice("warning", `Its readings cannot be had. ${refusal.message}`) : nothing}
      ${nodeFacts(node, surroundings)}
      <div class="node-figures">${nodeFigures(node, reading)}</div>
      ${
        node.accelerators.length > 0
          ? section(
              "Accelerators",
              html`<div class="accelerator-table">${acceleratorTable(node, reading, surroundings)}</div>`,
              html`<small>${age}</small>`,
            )
          : nothing
      }
      ${section("Jobs", nodeJobs(node, reading))} ${view(NodeCharts, { node })}
    `;
  }

  /** @param {boolean} hasLeft */
  #absent(hasLeft) {
    const others = html`<a href=${links.pool(this.props)}>See the pool's nodes</a>`;
    return hasLeft
      ? notice("info", html`This node has left the pool. Its records and events say how. ${others}.`)
      : html`<div class="card">${empty("This pool has no such node.", others)}</div>`;
  }
}
