import { html, nothing } from "lit";
import { describeSize } from "../text/sizes.js";
import { button } from "../ui/actions.js";
import { Form } from "../ui/form.js";
import { icon } from "../ui/icons.js";
import { simulated } from "../ui/marks.js";
import { failure, notice } from "../ui/states.js";
import { View } from "../ui/view.js";
import { allFlavors, priceOf } from "./flavors.js";
import { ENGINE_GIB, MOST_FLAVORS, MOST_SEATS, NEW_ROW } from "./seat-rows.js";

/** @typedef {import("./seat-rows.js").Row} Row */
/** @typedef {import("./flavors.js").Flavors} Flavors */

/**
 * A line of fields for each of a pool's flavors.
 * @extends {View<{ rows: Row[], onChange: (rows: Row[]) => unknown }>}
 */
export class SeatFields extends View {
  #flavors = allFlavors(this);
  /** @type {Form<Row>[]} */
  #forms = [];

  /** @param {Row[]} rows */
  async #reshape(rows) {
    this.props.onChange(rows);
    await new Promise(requestAnimationFrame);
    const last = [...this.querySelectorAll(".seat-line")].at(-1);
    (last?.querySelector("select") ?? last?.querySelector("input"))?.focus();
  }

  /**
   * @param {Row} row
   * @param {number} index
   * @param {Flavors} flavors
   */
  #line(row, index, flavors) {
    const { rows } = this.props;
    /** @type {Form<Row>} */
    const form = (this.#forms[index] ??= new Form(row, () =>
      this.props.onChange(this.props.rows.with(index, form.values)),
    ));
    form.values = row;
    const name = row.flavor || `flavor ${index + 1}`;
    const remove = () => this.#reshape(rows.toSpliced(index, 1));
    return html`<div class="seat-line" role="group" aria-label="Seats of ${name}">
      ${row.had ? html`<p>${row.flavor}</p>` : form.select("flavor", "Flavor", choicesFor(row, rows, flavors))}
      ${form.text("count", "Count", { type: "number", min: row.had ? 0 : 1, max: MOST_SEATS })}
      ${form.text("engine", "Container engine, GiB", { type: "number", min: ENGINE_GIB.least, max: ENGINE_GIB.most })}
      ${
        row.had || rows.length === 1
          ? nothing
          : html`<button type="button" class="plain" aria-label="Remove ${name}" @click=${remove}>
              ${icon("cross")}
            </button>`
      }
      ${about(flavors.get(row.flavor), row.had)}
    </div>`;
  }

  firstUpdated() {
    // The dialog gave out its focus before these fields were drawn.
    if (this.props.rows[0]?.had) this.querySelector("input")?.focus();
  }

  render() {
    const { rows } = this.props;
    const { value: flavors, refusal, reload } = this.#flavors;
    if (!flavors && refusal) return failure(refusal, reload);
    if (flavors?.size === 0) return notice("info", "There is no flavor yet. A platform-admin must add machines first.");
    const full = rows.filter((row) => row.count !== "0").length >= MOST_FLAVORS;
    const noneLeft = flavors && rows.length >= flavors.size ? "There is no other flavor." : undefined;
    return html`<div class="stack tight" aria-busy=${!flavors}>
      ${rows.map((row, index) => this.#line(row, index, flavors ?? new Map()))}
      <div>
        ${button({
          label: "Add a flavor",
          why: full ? `A pool has at most ${MOST_FLAVORS} flavors.` : noneLeft,
          run: () => this.#reshape([...rows, NEW_ROW]),
        })}
      </div>
    </div>`;
  }
}

/**
 * Those that no other line has.
 * @param {Row} row
 * @param {Row[]} rows
 * @param {Flavors} flavors
 * @returns {import("../ui/controls.js").Choice[]}
 */
function choicesFor(row, rows, flavors) {
  const free = [...flavors.values()].filter(
    ({ name }) => !rows.some((other) => other !== row && other.flavor === name),
  );
  return [["", "Choose…"], ...free.map(choiceOf)];
}

/** @type {(flavor: Api.Flavor) => [string, string]} */
const choiceOf = ({ name, size, simulated }) => [
  name,
  `${name} (${simulated ? "simulated; " : ""}${describeSize(size)})`,
];

/**
 * @param {Api.Flavor | undefined} flavor
 * @param {Api.PoolResource} [had]
 */
function about(flavor, had) {
  if (!flavor) return nothing;
  const hourly = priceOf(flavor, "hourlyPrice");
  const monthly = priceOf(flavor, "monthlyPrice");
  const prices = [hourly && `${hourly} an hour`, monthly && `${monthly} a month`].filter(Boolean).join(" or ");
  const parts = [
    had && `Has ${had.count} now`,
    describeSize(flavor.size),
    flavor.size?.architecture,
    prices || "no price",
  ];
  return html`<small>${parts.filter(Boolean).join(" · ")} ${simulated(flavor.simulated)}</small>`;
}
