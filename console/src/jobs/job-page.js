import { html, nothing } from "lit";
import { call, listAll } from "../api/calls.js";
import { allFlavors, isSimulated } from "../pools/flavors.js";
import { links } from "../shell/links.js";
import { button } from "../ui/actions.js";
import { pageHeading, section } from "../ui/layout.js";
import { chip, simulated } from "../ui/marks.js";
import { inPool, Remote } from "../ui/remote.js";
import { notice } from "../ui/states.js";
import { setTitle, View, view } from "../ui/view.js";
import { arrayTasks } from "./array-tasks.js";
import { jobActions } from "./job-actions.js";
import { JobAdvice } from "./job-advice.js";
import { JobCharts } from "./job-charts.js";
import { jobFacts } from "./job-facts.js";
import { jobState } from "./job-marks.js";
import { jobTimeline } from "./job-timeline.js";
import { JobWait } from "./job-wait.js";
import { logSection } from "./log-section.js";

/** By then event-service is taken to know of a run, even if it tells of none. */
const HEARD_WITHIN_MILLIS = 15_000;

/** @extends {View<{ project: string, pool: string, job: string }>} */
export default class JobPage extends View {
  /** An array's id begins each of its tasks'. @param {import("../api/live.js").Change} change */
  #concerns = ({ event }) => event.subject.startsWith(this.props.job);

  #job = new Remote(
    this,
    () => this.props,
    (request, options) => call("GetJob", request, options),
    { on: this.#concerns, everySeconds: 10 },
  );

  #events = new Remote(
    this,
    () => this.#job.value && { ...this.#poolName(), subject: this.props.job },
    (request, options) => listAll("ListEvents", "events", request, options),
    { on: this.#concerns },
  );

  /** A job outlives its pool, so the pool is looked for in a list: GetPool would be refused. */
  #place = new Remote(
    this,
    () => this.#job.value && { ...this.#poolName(), node: this.#job.value.nodes.slice(0, 1) },
    async ({ project, pool: name, node }, options) => {
      const pool = (await listAll("ListPools", "pools", { project, name }, options)).find((each) => each.name === name);
      // Only in a pool of several flavors can the job's node be of another kind than the rest.
      const mixed = pool && pool.resources.length > 1 && node.length > 0;
      return {
        pool,
        node: mixed ? (await call("ListNodes", { project, pool: name, node }, options)).nodes.at(0) : undefined,
      };
    },
    { on: inPool(() => this.props.pool, "PoolStatusChange") },
  );

  #flavors = allFlavors(this);

  #poolName() {
    return { project: this.props.project, pool: this.props.pool };
  }

  render() {
    setTitle(this.#job.value?.name || this.props.job, this.props.pool);
    return this.#job.show((job) => this.#draw(job));
  }

  /** @param {Api.Job} job */
  #draw(job) {
    const pool = this.#poolName();
    const place = this.#place.value;
    const poolGone = place !== undefined && !place.pool;
    const onSimulated =
      place?.node?.simulated ?? (place?.pool !== undefined && isSimulated(place.pool, this.#flavors.value));
    const hasRun = job.runs > 0 || Boolean(job.startTime);
    const known =
      this.#events.value?.some(({ newState }) => newState === "RUNNING") ||
      Date.now() - Date.parse(job.startTime ?? job.endTime ?? "") > HEARD_WITHIN_MILLIS;
    /** @type {import("../ui/layout.js").Crumb[]} */
    const inItsPool = [
      [pool.pool, links.pool(pool)],
      ["Jobs", links.pool(pool, "jobs")],
    ];
    return html`
      ${pageHeading({
        title: job.name || job.id,
        above: [["Pools", links.pools(pool.project)], ...(poolGone ? [] : inItsPool)],
        beside: html`${jobState(job)}${job.tasks ? chip("array") : nothing}${simulated(onSimulated)}`,
        actions: jobActions(pool, job).map(button),
      })}
      ${job.message ? notice(["FAILED", "TIMED_OUT"].includes(job.state) ? "warning" : "info", job.message) : nothing}
      ${jobFacts(pool, job, poolGone)}
      ${job.tasks ? arrayTasks(poolGone ? undefined : pool, job.id, job.tasks) : nothing}
      ${job.state === "QUEUED" || job.tasks?.queued ? view(JobWait, { pool, job }) : nothing}
      ${job.tasks ? nothing : logSection(pool, job)} ${hasRun && !job.tasks ? view(JobCharts, { pool, job }) : nothing}
      <div class="columns">
        ${hasRun ? view(JobAdvice, { pool, job, known }) : nothing}
        ${section(
          "Timeline",
          this.#events.show((events) => jobTimeline(job, events)),
        )}
      </div>
    `;
  }
}
