import { html, nothing } from "lit";
import { whyNot } from "../api/access.js";
import { call, listAll } from "../api/calls.js";
import { allFlavors, isSimulated } from "../pools/flavors.js";
import { links } from "../shell/links.js";
import { chosen } from "../shell/location.js";
import { count } from "../text/amounts.js";
import { selectFilter } from "../ui/filters.js";
import { section } from "../ui/layout.js";
import { simulated } from "../ui/marks.js";
import { Remote } from "../ui/remote.js";
import { empty } from "../ui/states.js";
import { table } from "../ui/table.js";
import { View } from "../ui/view.js";
import { CONSUMPTION_COLUMNS } from "./consumption-columns.js";
import { inTurns } from "./in-turns.js";

const MOST_JOBS = 50;

/**
 * A project's running jobs that asked for the most.
 * @extends {View<{ project: string }>}
 */
export class JobConsumption extends View {
  #ranking = new Remote(
    this,
    () => (this.#why() ? undefined : { project: this.props.project, orderBy: chosen("by", ["cpu", "memory"])[0] }),
    (request, options) => call("RankJobConsumption", { ...request, limit: MOST_JOBS }, options),
    { everySeconds: 10 },
  );

  #pools = new Remote(
    this,
    () => (this.#why() ? undefined : { project: this.props.project }),
    (request, options) => listAll("ListPools", "pools", request, options),
  );

  #flavors = allFlavors(this);

  /** Readings have only a job's id. Its name never changes, so each is read once. @type {Remote<{ pool: string, job: string }[], Map<string, string>>} */
  #names = new Remote(
    this,
    () => this.#ranking.value?.jobs.map(({ pool, job }) => ({ pool, job })),
    async (jobs, options) => {
      const names = await inTurns(jobs, async ({ pool, job }) => {
        const known = this.#names.value?.get(job);
        return known ?? (await call("GetJob", { project: this.props.project, pool, job }, options)).name;
      });
      return new Map(jobs.map(({ job }, index) => [job, names[index]]));
    },
  );

  #why() {
    return whyNot("RankJobConsumption", this.props.project);
  }

  /** @param {Api.RankJobConsumptionResponse} ranking */
  #table({ jobs, totalJobs }) {
    const { project } = this.props;
    /** @param {Api.JobConsumption} consumer */
    const jobCell = ({ pool, job }) => {
      const name = this.#names.value?.get(job);
      return html`<a class="job-name" href=${links.job({ project, pool }, job)}>${name || job}</a>
        ${name ? html`<small>${job}</small>` : nothing}`;
    };
    /** @param {Api.JobConsumption} consumer */
    const poolCell = ({ pool }) =>
      html`<span class="marked"
        ><a href=${links.pool({ project, pool }, "jobs")}>${pool}</a>
        ${simulated(this.#pools.value?.some((each) => each.name === pool && isSimulated(each, this.#flavors.value)) ?? false)}</span
      >`;
    return html`${table({
      label: "Consumption by job",
      rows: jobs,
      key: (consumer) => consumer.job,
      busy: this.#ranking.busy,
      empty: empty("No job is running in this project.", "A job appears here with its node's next reading."),
      columns: [
        { label: "Job", cell: jobCell },
        ...CONSUMPTION_COLUMNS,
        { label: "Pool", cell: poolCell },
        { label: "User", minor: true, cell: ({ user }) => html`<span class="job-user" title=${user}>${user}</span>` },
        { label: "Nodes", kind: "number", minor: true, cell: (consumer) => count(consumer.nodes) },
      ],
    })}
    ${totalJobs > jobs.length ? html`<small>The ${jobs.length} largest of ${count(totalJobs)} running jobs.</small>` : nothing}`;
  }

  render() {
    const why = this.#why();
    return section(
      `By job, in ${this.props.project}`,
      why
        ? html`<div class="card">${empty("You cannot see this project's jobs.", why)}</div>`
        : this.#ranking.show((ranking) => this.#table(ranking)),
      selectFilter("by", "Largest by", [
        ["", "Accelerators"],
        ["cpu", "CPUs"],
        ["memory", "Memory"],
      ]),
    );
  }
}
