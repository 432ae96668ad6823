import { html } from "lit";
import { whyNot } from "../api/access.js";
import { call, listAll } from "../api/calls.js";
import { EventsTab } from "../events/events-tab.js";
import { JobsTab } from "../jobs/jobs-tab.js";
import { MonitoringTab } from "../monitoring/monitoring-tab.js";
import { NodesTab } from "../nodes/nodes-tab.js";
import { RecordsTab } from "../operations/records-tab.js";
import { links } from "../shell/links.js";
import { navigate } from "../shell/location.js";
import { button, menu } from "../ui/actions.js";
import { pageHeading, tabs } from "../ui/layout.js";
import { simulated, stateBadge } from "../ui/marks.js";
import { inPool, Remote } from "../ui/remote.js";
import { empty } from "../ui/states.js";
import { setTitle, View, view } from "../ui/view.js";
import { kindsOf } from "./action-rules.js";
import { allFlavors, isSimulated } from "./flavors.js";
import { actionsOf } from "./pool-actions.js";
import { POOL_CHANGES } from "./pool-changes.js";
import { PoolFacts } from "./pool-facts.js";
import { nameOf } from "./pool-name.js";
import { poolNotices } from "./pool-notices.js";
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
  #flavors = allFlavors(this);
  #wasThere = false;

  #pool = new Remote(
    this,
    () => (this.#barred() ? undefined : { project: this.props.project, pool: this.props.pool }),
    (request, options) => call("GetPool", request, options),
    { on: inPool(() => this.props.pool, ...POOL_CHANGES), everySeconds: 10 },
  );

  #pools = new Remote(
    this,
    () => (this.#barred() ? undefined : { project: this.props.project }),
    (request, options) => listAll("ListPools", "pools", request, options),
    { on: ({ event }) => event.cause === "PoolStatusChange" },
  );

  /** There may be thousands, so they are read again only when some have opened, closed or been paid for. */
  #seats = new Remote(
    this,
    () => {
      const pool = this.#pool.value;
      return pool?.resources.length ? { at: nameOf(pool), asOf: [pool.resources, pool.term?.order] } : undefined;
    },
    async ({ at }, options) => kindsOf(await listAll("ListSeats", "seats", at, options)),
    { fixed: true },
  );

  #barred() {
    return whyNot("GetPool", this.props.project);
  }

  /** @param {string} tab */
  #switcher(tab) {
    const { project, pool } = this.props;
    return menu({
      name: "Switch pool",
      face: "Switch pool",
      actions: () => [
        ...(this.#pools.value ?? []).map(({ name }) => ({
          label: name,
          checked: name === pool,
          run: () => navigate(links.pool({ project, pool: name }, tab)),
        })),
        { label: "All pools", run: () => navigate(links.pools(project)) },
      ],
    });
  }

  /**
   * @param {Api.Pool} pool
   * @param {string} tab
   */
  #heading(pool, tab) {
    const { usual, others, removal } = actionsOf(pool, this.#seats.value);
    return pageHeading({
      title: pool.name,
      above: [["Pools", links.pools(pool.project)]],
      beside: [stateBadge(pool.state), simulated(isSimulated(pool, this.#flavors.value)), this.#switcher(tab)],
      actions: [
        usual.map(button),
        menu({ name: "More pool actions", face: "More", actions: () => others }),
        button(removal),
      ],
    });
  }

  /**
   * @param {string} what
   * @param {unknown} advice
   */
  #instead(what, advice) {
    const { project, pool } = this.props;
    return html`${pageHeading({ title: pool, above: [["Pools", links.pools(project)]] })}
      <div class="card" role="status">${empty(what, advice)}</div>`;
  }

  render() {
    const { project, tab = "nodes" } = this.props;
    const [, label = "", Tab] = TABS.find(([name]) => name === tab) ?? [];
    setTitle(label, this.props.pool);
    const barred = this.#barred();
    if (barred) return this.#instead("You cannot see this project's pools.", barred);
    this.#wasThere ||= this.#pool.value !== undefined;
    if (this.#pool.refusal?.status === 404) {
      return this.#instead(
        this.#wasThere ? "This pool is gone." : "There is no such pool.",
        html`${this.#wasThere ? "It has been removed." : "It may have been removed."}
          <a href=${links.pools(project)}>See the project's pools.</a>`,
      );
    }
    return this.#pool.show(
      (pool) => html`
        ${this.#heading(pool, tab)} ${poolNotices(pool)} ${view(PoolFacts, { pool, seats: this.#seats.value })}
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
