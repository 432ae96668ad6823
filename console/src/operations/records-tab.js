import { html } from "lit";
import { call } from "../api/calls.js";
import { nameOf } from "../pools/pool-name.js";
import { links } from "../shell/links.js";
import { chosen, parameter } from "../shell/location.js";
import { anyOr } from "../text/words.js";
import { clearFilters, isFiltered, selectFilter, textFilter } from "../ui/filters.js";
import { Paged } from "../ui/paged.js";
import { inPool } from "../ui/remote.js";
import { empty } from "../ui/states.js";
import { View } from "../ui/view.js";
import { STATES } from "./record-rules.js";
import { recordTable } from "./record-table.js";

const FILTERS = ["type", "state", "node"];

/** @type {Api.Operation.Type[]} */
const TYPES = [
  "REPLACE",
  "RESET",
  "REBOOT",
  "DRAIN",
  "RESUME",
  "DRIVER_UPGRADE",
  "DISABLE_ACCELERATOR",
  "ENABLE_ACCELERATOR",
  "REMOVAL",
];

/** @extends {View<{ pool: Api.Pool }>} */
export class RecordsTab extends View {
  #records = new Paged(
    this,
    () => ({
      ...nameOf(this.props.pool),
      type: chosen("type", TYPES),
      state: chosen("state", STATES),
      node: parameter("node").trim().toLowerCase(),
    }),
    (request, options) => call("ListOperations", request, options),
    { on: inPool(() => this.props.pool.name, "OperationStatusChange"), everySeconds: 10 },
  );

  render() {
    const pool = nameOf(this.props.pool);
    const none = isFiltered(FILTERS)
      ? empty("No record passes these filters.", clearFilters(FILTERS))
      : empty(
          "No operation has been run in this pool.",
          html`Replacing, resetting, draining or removing <a href=${links.pool(pool)}>its nodes</a> leaves a record.`,
        );
    return html`
      <div class="row">
        ${selectFilter("type", "Type", anyOr(TYPES))} ${selectFilter("state", "State", anyOr(STATES))}
        ${textFilter("node", "Node", "its whole name")} ${clearFilters(FILTERS)}
      </div>
      ${this.#records.show(({ operations }) => recordTable(pool, operations, none, this.#records.busy))}
      ${this.#records.controls()}
    `;
  }
}
