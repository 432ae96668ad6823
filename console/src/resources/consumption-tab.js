import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { call } from "../api/calls.js";
import { here, parameter } from "../shell/location.js";
import { count } from "../text/amounts.js";
import { section } from "../ui/layout.js";
import { chip } from "../ui/marks.js";
import { Paged } from "../ui/paged.js";
import { empty } from "../ui/states.js";
import { table } from "../ui/table.js";
import { View, view } from "../ui/view.js";
import { CONSUMPTION_COLUMNS, LAYERS_KEY } from "./consumption-columns.js";
import { JobConsumption } from "./job-consumption.js";

/**
 * Who has asked for and uses how much now: each project, and then the jobs of the one that the URL's `of` names.
 * @extends {View<{ project: string }>}
 */
export class ConsumptionTab extends View {
  #projects = new Paged(
    this,
    () => ({}),
    (request, options) => call("ListProjectConsumption", request, options),
    { everySeconds: 10 },
  );

  /** The jobs may be a screen or more below the project that was chosen. */
  #showJobs() {
    requestAnimationFrame(() => this.querySelector("section:last-of-type")?.scrollIntoView({ block: "nearest" }));
  }

  render() {
    const chosen = parameter("of") || this.props.project;
    /** @param {Api.ProjectConsumption} consumer */
    const name = ({ project }) =>
      html`<span class="marked"
        ><a href=${here({ of: project })} aria-current=${project === chosen ? "true" : nothing} @click=${this.#showJobs}
          >${project}</a
        >
        ${project === chosen ? chip("jobs below") : nothing}</span
      >`;
    const projects = this.#projects.show(({ projects }) =>
      table({
        label: "Consumption by project",
        rows: projects,
        key: (consumer) => consumer.project,
        busy: this.#projects.busy,
        empty: empty(
          "No node has sent a reading in the last minute.",
          "A project appears here once it has a pool that is running.",
        ),
        columns: [
          { label: "Project", cell: name },
          ...CONSUMPTION_COLUMNS,
          { label: "Jobs", kind: "number", cell: (consumer) => count(consumer.jobs) },
          { label: "Nodes", kind: "number", minor: true, cell: (consumer) => count(consumer.nodes) },
        ],
      }),
    );
    return html`${section("By project", html`${projects}${this.#projects.controls()}`, LAYERS_KEY)}
    ${keyed(chosen, view(JobConsumption, { project: chosen }))}`;
  }
}
