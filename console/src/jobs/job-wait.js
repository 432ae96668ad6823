import { html, nothing } from "lit";
import { call } from "../api/calls.js";
import { links } from "../shell/links.js";
import { count } from "../text/amounts.js";
import { fullTime, relativeTime } from "../text/times.js";
import { facts, section } from "../ui/layout.js";
import { inPool, Remote } from "../ui/remote.js";
import { table } from "../ui/table.js";
import { View } from "../ui/view.js";
import { dependencies } from "./job-facts.js";
import { linkedNames, nodeLinks } from "./job-marks.js";
import { sentence, whyItWaits } from "./job-words.js";

/**
 * What stands between a queued job and its start.
 * @extends {View<{ pool: import("../shell/links.js").PoolName, job: Api.Job }>}
 */
export class JobWait extends View {
  #explanation = new Remote(
    this,
    () => ({ ...this.props.pool, job: this.props.job.id }),
    (request, options) => call("ExplainJob", request, options),
    { on: inPool(() => this.props.pool.pool), everySeconds: 10 },
  );

  render() {
    return section(
      this.props.job.tasks ? "Why its next task waits" : "Why it waits",
      this.#explanation.show((explanation) => html`${this.#reason(explanation)}${this.#nodes(explanation)}`),
    );
  }

  /** @param {Api.JobExplanation} explanation */
  #reason({ job, jobsAhead, reservedNodes, unmetDependencies, noEstimateReason }) {
    const { pool } = this.props;
    const { queuePosition = 0, estimatedStartTime: start } = job ?? {};
    const estimate = start
      ? html`${relativeTime(start)}<br /><small>${fullTime(start)}, if every job runs to its time limit</small>`
      : html`None<br /><small>${sentence(noEstimateReason)}</small>`;
    const ahead = linkedNames(jobsAhead, (id) => links.job(pool, id), 5, Math.max(jobsAhead.length, queuePosition - 1));
    return html`<div class="card stack">
      <p><strong>${whyItWaits(job)}</strong></p>
      ${facts([
        ["Queue position", queuePosition ? count(queuePosition) : ""],
        ["Estimated start", estimate],
        ["Still waits for", unmetDependencies.length > 0 ? dependencies(pool, unmetDependencies) : "", "wide"],
        ["Jobs ahead", jobsAhead.length > 0 ? ahead : "", "wide"],
        ["Nodes kept for it", reservedNodes.length > 0 ? nodeLinks(pool, reservedNodes, 8) : "", "wide"],
      ])}
    </div>`;
  }

  /** @param {Api.JobExplanation} explanation */
  #nodes({ nodeGroups }) {
    if (nodeGroups.length === 0) return nothing;
    return table({
      label: "The pool's nodes, for this job",
      rows: nodeGroups,
      key: (group) => group.description,
      empty: nothing,
      columns: [
        { label: "For this job", cell: ({ description }) => sentence(description).slice(0, -1) },
        { label: "Nodes", kind: "number", cell: (group) => count(group.count) },
        { label: "Names", kind: "text", cell: (group) => nodeLinks(this.props.pool, group.nodes, 5, group.count) },
      ],
    });
  }
}
