import { html } from "lit";
import { call } from "../api/calls.js";
import { EventsTab } from "../events/events-tab.js";
import { JobsTab } from "../jobs/jobs-tab.js";
import { MonitoringTab } from "../monitoring/monitoring-tab.js";
import { NodesTab } from "../nodes/nodes-tab.js";
import { RecordsTab } from "../operations/records-tab.js";
import { links } from "../shell/links.js";
import { pageHeading, tabs } from "../ui/layout.js";
import { stateBadge } from "../ui/marks.js";
import { inPool, Remote } from "../ui/remote.js";
import { empty } from "../ui/states.js";
import { setTitle, View, view } from "../ui/view.js";
import { SpecificationsTab } from "./specifications-tab.js";
import { TagsTab } from "./tags-tab.js";

/** @type {[name: string, label: string, new (props: { pool: Api.Pool }) => View<{ pool: Api.Pool }>][]} */
const TABS = [
  ["nodes", "Nodes", NodesTab],
  ["jobs", "Jobs", JobsTab],
  ["records", "Records", RecordsTab],
  ["events", "Events", EventsTab],
  ["specifications", "Specifications", SpecificationsTab],
  ["monitoring", "Monitoring", MonitoringTab],
  ["tags", "Tags", TagsTab],
];

/** @extends {View<{ project: string, pool: string, tab?: string }>} */
export default class PoolPage extends View {
  #pool = new Remote(
    this,
    () => ({ project: this.props.project, pool: this.props.pool }),
    (request, options) => call("GetPool", request, options),
    { on: inPool(() => this.props.pool, "PoolStatusChange", "PoolResourcesStatusChange", "PoolTermChange") },
  );

  render() {
    const { project, tab = "nodes" } = this.props;
    const [, label = "", Tab] = TABS.find(([name]) => name === tab) ?? [];
    setTitle(label, this.props.pool);
    return this.#pool.show(
      (pool) => html`
        ${pageHeading({ title: pool.name, above: [["Pools", links.pools(project)]], beside: stateBadge(pool.state) })}
        ${tabs(
          TABS.map(([name, label]) => [name, label]),
          tab,
          (name) => links.pool(this.props, name),
        )}
        ${Tab ? view(Tab, { pool }) : empty("A pool has no such tab.", "Choose one above.")}
      `,
    );
  }
}
