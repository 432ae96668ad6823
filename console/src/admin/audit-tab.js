import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { whyNot } from "../api/access.js";
import { call } from "../api/calls.js";
import { changingMethods } from "../api/contract.js";
import { chosen, parameter, setParameters } from "../shell/location.js";
import { anyOr } from "../text/words.js";
import { checkbox, valueOf } from "../ui/controls.js";
import { clearFilters, isFiltered, selectFilter, textFilter } from "../ui/filters.js";
import { Paged } from "../ui/paged.js";
import { empty } from "../ui/states.js";
import { View } from "../ui/view.js";
import { auditTable } from "./audit-table.js";
import { startOfDay } from "./days.js";

const OUTCOMES = /** @type {const} */ (["DONE", "REFUSED", "FAILED"]);
const FILTERS = ["user", "method", "pool", "outcome", "from", "to", "submissions"];

const mayReadPlatform = () => !whyNot("ListPlatformAuditRecords");
const isPlatform = () => chosen("trail", ["platform"]).length > 0 && mayReadPlatform();
const omitsSubmissions = () => chosen("submissions", ["omit"]).length > 0;
const chosenMethod = () => chosen("method", changingMethods()).at(0) ?? parameter("method");

/** @extends {View<{ project: string }>} */
export class AuditTab extends View {
  #records = new Paged(
    this,
    () => ({
      project: isPlatform() ? "" : this.props.project,
      pool: parameter("pool").toLowerCase(),
      omitSubmissions: omitsSubmissions(),
      user: parameter("user").toLowerCase(),
      method: chosenMethod(),
      outcome: chosen("outcome", OUTCOMES).at(0),
      startTime: startOfDay(parameter("from")),
      endTime: startOfDay(parameter("to"), 1),
    }),
    ({ project, pool, omitSubmissions, ...request }, options) =>
      project
        ? call("ListAuditRecords", { project, pool, omitSubmissions, ...request }, options)
        : call("ListPlatformAuditRecords", request, options),
    { everySeconds: 5 },
  );

  render() {
    const backwards = parameter("to") && parameter("from") > parameter("to");
    const advice = backwards ? "The first day is after the last." : "A user's or a pool's name must be given whole.";
    const none = isFiltered(FILTERS)
      ? empty("No record passes these filters.", html`${advice} ${clearFilters(FILTERS)}`)
      : empty("Nothing is recorded yet.", "Changes, and calls that were refused, appear here.");
    return html`
      <div class="row">${this.#filters()} ${clearFilters(FILTERS)}</div>
      ${this.#records.show(({ auditRecords }) => auditTable(auditRecords, none, this.#records.busy))}
      ${this.#records.controls()}
    `;
  }

  #filters() {
    const recorded = this.#records.value?.auditRecords.map((record) => record.method) ?? [];
    const methods = [...new Set([...changingMethods(), ...recorded, chosenMethod()])].filter(Boolean).sort();
    /** @type {[string, string][]} */
    const trails = [
      ["", `Project ${this.props.project}`],
      ["platform", "The installation"],
    ];
    return html`
      ${mayReadPlatform() ? selectFilter("trail", "Trail", trails) : nothing} ${textFilter("user", "User")}
      ${selectFilter("method", "Method", [["", "Any"], ...methods])}
      ${isPlatform() ? nothing : textFilter("pool", "Pool")} ${selectFilter("outcome", "Outcome", anyOr(OUTCOMES))}
      ${dayFilter("from", "From")} ${dayFilter("to", "To")}
      ${
        isPlatform()
          ? nothing
          : checkbox({
              label: "Leave out submissions",
              checked: omitsSubmissions(),
              onChange: (omit) => setParameters({ submissions: omit ? "omit" : "" }),
            })
      }
    `;
  }
}

/** @type {(name: string, label: string) => unknown} */
const dayFilter = (name, label) =>
  html`<label class="inline-field">
    <span>${label}</span>
    <input
      type="date"
      max="2999-12-31"
      .value=${live(/^\d{4}-\d\d-\d\d$/.test(parameter(name)) ? parameter(name) : "")}
      @change=${(/** @type {Event} */ event) => setParameters({ [name]: valueOf(event) })}
    />
  </label>`;
