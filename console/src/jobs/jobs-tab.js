import { html, nothing } from "lit";
import { call, listAll } from "../api/calls.js";
import { nameOf } from "../pools/pool-name.js";
import { links } from "../shell/links.js";
import { chosen, parameter, setParameters } from "../shell/location.js";
import { some, words } from "../text/words.js";
import { button } from "../ui/actions.js";
import { checkbox, dropdown } from "../ui/controls.js";
import { clearFilters, isFiltered, selectFilter } from "../ui/filters.js";
import { Paged } from "../ui/paged.js";
import { inPool, Remote } from "../ui/remote.js";
import { empty } from "../ui/states.js";
import { View } from "../ui/view.js";
import { FINAL, UNFINISHED, whyNotSubmit } from "./job-rules.js";
import { jobTable } from "./job-table.js";
import { submitJob } from "./submit-dialog.js";

const STATES = [...UNFINISHED, ...FINAL];
const FILTERS = ["state", "queue", "mine", "array"];

/** @extends {View<{ pool: Api.Pool }>} */
export class JobsTab extends View {
  #jobs = new Paged(
    this,
    () => ({
      ...nameOf(this.props.pool),
      state: states().includes("unfinished") ? [...UNFINISHED] : chosen("state", STATES),
      queue: parameter("queue"),
      mine: onlyMine(),
      array: parameter("array"),
      foldArrays: !parameter("array"),
    }),
    (request, options) => call("ListJobs", request, options),
    { on: inPool(() => this.props.pool.name, "JobStatusChange", "SchedulingChange"), everySeconds: 10 },
  );

  #queues = new Remote(
    this,
    () => nameOf(this.props.pool),
    (request, options) => listAll("ListQueues", "queues", request, options),
    { on: inPool(() => this.props.pool.name, "SchedulingChange") },
  );

  render() {
    const { pool } = this.props;
    const array = parameter("array");
    const queues = new Set([...(this.#queues.value ?? []).map(({ name }) => name), parameter("queue")].filter(Boolean));
    const why = whyNotSubmit(pool);
    const none = isFiltered(FILTERS)
      ? empty("No job passes these filters.", clearFilters(FILTERS))
      : empty(
          "This pool has no jobs yet.",
          why ? undefined : html`Choose Submit job, or use <code>tarn job run</code>.`,
        );
    return html`
      <div class="row">
        ${stateFilter()} ${selectFilter("queue", "Queue", [["", "Any"], ...queues])}
        ${checkbox({ label: "Only mine", checked: onlyMine(), onChange: (mine) => setParameters({ mine: mine ? "true" : "" }) })}
        ${array ? html`<p class="chip">Tasks of array <a href=${links.job(nameOf(pool), array)}>${array}</a></p>` : nothing}
        ${clearFilters(FILTERS)}
        <div class="row end">${button({ label: "Submit job", primary: true, why, run: () => submitJob(pool) })}</div>
      </div>
      <div class="job-list stack">
        ${this.#jobs.show(({ jobs }) => jobTable(nameOf(pool), jobs, none, this.#jobs.busy))}
      </div>
      ${this.#jobs.controls()}
    `;
  }
}

function onlyMine() {
  return chosen("mine", ["true", "1", "yes"]).length > 0;
}

function states() {
  return chosen("state", /** @type {const} */ (["unfinished", ...STATES]));
}

/** A link may name several states, which are then one more choice. */
function stateFilter() {
  const values = new Set([...["unfinished", ...STATES], states().join()].filter(Boolean));
  return dropdown({
    label: "State",
    value: states().join(),
    choices: [
      ["", "Any"],
      ...[...values].map((value) => /** @type {const} */ ([value, some(value.split(",").map(words))])),
    ],
    onChange: (value) => setParameters({ state: value.split(",") }),
  });
}
