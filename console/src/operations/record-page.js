import { html, nothing } from "lit";
import { whyNot } from "../api/access.js";
import { call } from "../api/calls.js";
import { subjectOf } from "../nodes/node-words.js";
import { allFlavors, isSimulated } from "../pools/flavors.js";
import { links } from "../shell/links.js";
import { chosen, parameter } from "../shell/location.js";
import { elapsed } from "../text/times.js";
import { anyOr, plural, words } from "../text/words.js";
import { button } from "../ui/actions.js";
import { ask } from "../ui/dialog.js";
import { clearFilters, selectFilter, textFilter } from "../ui/filters.js";
import { facts, pageHeading, section } from "../ui/layout.js";
import { at, simulated, stateBadge } from "../ui/marks.js";
import { Paged } from "../ui/paged.js";
import { Remote } from "../ui/remote.js";
import { empty, notice } from "../ui/states.js";
import { setTitle, View, view } from "../ui/view.js";
import { mostUrgentFirst, STATES, whyNotCancel } from "./record-rules.js";
import { RecordSteps } from "./record-steps.js";
import { progressMeter } from "./record-table.js";
import { begunBy, nounOf } from "./wording.js";

const FILTERS = ["state", "node"];

/** @extends {View<{ project: string, pool: string, operation: string }>} */
export default class RecordPage extends View {
  /** An operation comes with all of its nodes, so they are filtered and paged here. */
  #record = new Paged(
    this,
    () => ({ ...this.props, state: chosen("state", STATES).at(0), name: parameter("node").trim().toLowerCase() }),
    async ({ state, name, pageSize, pageToken, ...request }, options) => {
      const operation = await call("GetOperation", request, options);
      const passing = operation.nodes.filter((each) => (!state || each.state === state) && each.node.includes(name));
      const end = Number(pageToken) + pageSize;
      const nodes = mostUrgentFirst(passing).slice(end - pageSize, end);
      return { operation, nodes, total: passing.length, nextPageToken: end < passing.length ? `${end}` : "" };
    },
    { on: ({ event }) => event.subject === this.props.operation, everySeconds: 5 },
  );
  /** By ListPools, as a record outlives its pool. */
  #pools = new Remote(
    this,
    () => ({ project: this.props.project, name: this.props.pool }),
    (request, options) => call("ListPools", request, options),
  );
  #flavors = allFlavors(this);

  #isSimulated() {
    const pool = this.#pools.value?.pools.find(({ name }) => name === this.props.pool);
    return pool !== undefined && isSimulated(pool, this.#flavors.value);
  }

  render() {
    const { project, pool } = this.props;
    const type = this.#record.value?.operation.type;
    setTitle(type ? words(type) : "Record", pool);
    return this.#record.show(({ operation, nodes, total }) => {
      const { failureCause, cancelCause } = operation;
      const none = empty("No node passes these filters.", clearFilters(FILTERS));
      const filters = html`${clearFilters(FILTERS)} ${textFilter("node", "Node")}
      ${selectFilter("state", "State", anyOr(STATES))}`;
      return html`
        ${pageHeading({
          title: titleOf(operation),
          above: [
            ["Pools", links.pools(project)],
            [pool, links.pool(this.props)],
            ["Records", links.pool(this.props, "records")],
          ],
          beside: html`<span role="status">${stateBadge(operation.state)}</span>${simulated(this.#isSimulated())}`,
          actions: button({
            label: "Cancel operation",
            why: whyNot("CancelOperation", project) ?? whyNotCancel(operation),
            run: () => this.#cancel(operation),
          }),
        })}
        ${failureCause ? notice("danger", failureCause) : nothing}
        ${cancelCause ? notice("info", cancelCause) : nothing}
        <div class="card">${recordFacts(operation)}</div>
        ${section("Nodes", view(RecordSteps, { pool: { project, pool }, operation, nodes, empty: none }), filters)}
        ${this.#record.controls(total)}
      `;
    });
  }

  /** @param {Api.Operation} operation */
  #cancel({ type }) {
    return ask({
      title: `Cancel this ${nounOf(type)}`,
      confirm: "Cancel operation",
      dismiss: "Let it run",
      danger: true,
      values: {},
      fields: () =>
        html`<p>
          Nodes that are still waiting go back in service. A machine whose installation or reboot has begun is seen
          through first.
        </p>`,
      submit: (_, options) => call("CancelOperation", this.props, options),
      done: () => `Cancelled the ${nounOf(type)}.`,
    });
  }
}

/** @param {Api.Operation} operation */
function titleOf({ type, nodes, accelerator }) {
  return `${words(nounOf(type))} ${accelerator ? "on" : "of"} ${subjectOf(nodes.map(({ node }) => node))}`;
}

/** @param {Api.Operation} operation */
function recordFacts(operation) {
  const { type, state, createTime, endTime, deadlineTime } = operation;
  const rolls = type === "RESET" || type === "DRIVER_UPGRADE";
  const hitsJobs = type !== "RESUME" && type !== "ENABLE_ACCELERATOR";
  return facts([
    ["Progress", progressMeter(operation)],
    ["By", begunBy(operation)],
    ["Begun", at(createTime)],
    ["Ended", endTime && at(endTime)],
    [endTime ? "Took" : "So far", createTime && elapsed(createTime, endTime)],
    [type === "DRAIN" ? "Interrupts jobs at" : "Fails at", state === "RUNNING" ? deadlineTime && at(deadlineTime) : ""],
    ["Operating system", operation.os],
    ["Driver", operation.driverVersion],
    ["Accelerator", operation.accelerator],
    ["At a time", rolls ? plural(operation.maxCount, "node") : ""],
    ["Running jobs", hitsJobs ? (operation.force ? "Interrupted and requeued" : "Waited for") : ""],
    ["Id", html`<code>${operation.id}</code>`],
  ]);
}
