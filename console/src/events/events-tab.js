import { html } from "lit";
import { call } from "../api/calls.js";
import { CAUSES } from "../api/live.js";
import { nameOf } from "../pools/pool-name.js";
import { chosen } from "../shell/location.js";
import { anyOr } from "../text/words.js";
import { clearFilters, isFiltered, selectFilter } from "../ui/filters.js";
import { Paged } from "../ui/paged.js";
import { inPool } from "../ui/remote.js";
import { empty } from "../ui/states.js";
import { View } from "../ui/view.js";
import { eventTable, TOPICS } from "./event-table.js";

const TYPES = /** @type {const} */ (["NORMAL", "WARNING"]);
const FILTERS = ["type", "cause"];

/** Jobs' events would bury the others, so they are shown only when asked for. */
const USUAL_CAUSES = CAUSES.filter((cause) => cause !== "JobStatusChange");

/** @extends {View<{ pool: Api.Pool }>} */
export class EventsTab extends View {
  #events = new Paged(
    this,
    () => ({ ...nameOf(this.props.pool), type: chosen("type", TYPES)[0], cause: causes(), newestFirst: true }),
    (request, options) => call("ListEvents", request, options),
    { on: (change) => inPool(() => this.props.pool.name, ...causes())(change) },
  );

  render() {
    const none = isFiltered(FILTERS)
      ? empty("No event passes these filters.", clearFilters(FILTERS))
      : empty("Nothing has happened yet.", "Changes to the pool and its nodes appear here as they happen.");
    return html`
      <div class="row">
        ${selectFilter("type", "Type", anyOr(TYPES))}
        ${selectFilter("cause", "About", [["", "All but jobs"], ...Object.entries(TOPICS)])} ${clearFilters(FILTERS)}
      </div>
      ${this.#events.show(({ events }) => eventTable(nameOf(this.props.pool), events, none, this.#events.busy))}
      ${this.#events.controls()}
    `;
  }
}

function causes() {
  const asked = chosen("cause", CAUSES);
  return asked.length > 0 ? asked : USUAL_CAUSES;
}
