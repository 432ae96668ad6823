import { html } from "lit";
import { listAll } from "../api/calls.js";
import { conditionBar } from "../nodes/conditions.js";
import { links } from "../shell/links.js";
import { count } from "../text/amounts.js";
import { plural } from "../text/words.js";
import { inPool, Remote } from "../ui/remote.js";
import { empty } from "../ui/states.js";
import { table } from "../ui/table.js";
import { View } from "../ui/view.js";

/** @extends {View<import("../shell/links.js").PoolName>} */
export class QueueTable extends View {
  #queues = new Remote(
    this,
    () => this.props,
    (request, options) => listAll("ListQueues", "queues", request, options),
    { on: inPool(() => this.props.pool), everySeconds: 10 },
  );

  /**
   * @param {string} queue
   * @param {"RUNNING" | "QUEUED"} state
   * @param {number} [jobs]
   */
  #jobs(queue, state, jobs = 0) {
    const label = `${count(jobs)} ${state.toLowerCase()}`;
    return jobs === 0
      ? html`<span class="muted">${label}</span>`
      : html`<a href=${links.pool(this.props, "jobs", { queue, state })}>${label}</a>`;
  }

  render() {
    return this.#queues.show((queues) =>
      table({
        label: `Queues of ${this.props.pool}`,
        rows: queues,
        key: ({ name }) => name,
        columns: [
          { label: "Queue", cell: ({ name, settings }) => html`${name}<small>${settings && about(settings)}</small>` },
          {
            label: "Nodes that it may use",
            cell: ({ name: queue, conditionCounts }) =>
              conditionBar(conditionCounts, (condition) => links.pool(this.props, "nodes", { condition, queue })),
          },
          {
            label: "Running jobs",
            kind: "number",
            cell: ({ name, use }) => this.#jobs(name, "RUNNING", use?.runningJobs),
          },
          {
            label: "Queued jobs",
            kind: "number",
            cell: ({ name, use }) => this.#jobs(name, "QUEUED", use?.queuedJobs),
          },
        ],
        empty: empty("The pool has no queue yet.", "Its default queue appears here in a moment."),
      }),
    );
  }
}

/** @param {Api.QueueSettings} settings */
function about({ weight, nodes, dedicated, preemptible }) {
  const attached = nodes.length > 0 && plural(nodes.length, dedicated ? "dedicated node" : "attached node");
  return [`Weight ${weight}`, attached, preemptible && "preemptible"].filter(Boolean).join(", ");
}
