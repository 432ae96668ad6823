import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { parameter, setParameters } from "../shell/location.js";
import { checkbox } from "./controls.js";
import { icon } from "./icons.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} label
 * @property {(row: Row) => unknown} cell
 * @property {"number" | "text" | "actions"} [kind] aligned to the right; long, and so wrapped; buttons, with no heading
 * @property {boolean} [minor] left out on a narrow screen
 * @property {string} [sort] its value of the URL's `sort`, to which " desc" may be added
 */

/**
 * @template Row
 * @typedef {object} Table
 * @property {string} label
 * @property {readonly Row[]} rows
 * @property {(row: Row) => string} key
 * @property {Column<Row>[]} columns
 * @property {unknown} empty stands in its place when it has no rows
 * @property {boolean} [busy] other rows are on their way
 * @property {string} [sorted] the order when the URL names none
 * @property {{ keys: ReadonlySet<string>, onChange: (rows: readonly Row[], selected: boolean) => unknown }} [selection]
 * @property {(row: Row) => unknown} [below] shown under a row, across the table, unless it is undefined
 */

/**
 * @template Row
 * @param {Table<Row>} table
 */
export function table({ label, rows, key, columns, empty, busy = false, sorted = "", selection, below }) {
  if (rows.length === 0) return html`<div class="card">${empty}</div>`;
  const order = parameter("sort") || sorted;
  /** @type {(some: readonly Row[], name: string) => unknown} */
  const selector = (some, name) => {
    const selected = some.filter((row) => selection?.keys.has(key(row))).length;
    const checked = selected === some.length;
    const onChange = () => selection?.onChange(some, !checked);
    return checkbox({ label: nothing, name, checked, mixed: selected > 0 && !checked, onChange });
  };
  /** @param {Row} row */
  const drawRow = (row) => {
    const more = below?.(row);
    return html`
      <tr class=${selection?.keys.has(key(row)) ? "selected" : ""}>
        ${selection ? html`<td class="select">${selector([row], `Select ${key(row)}`)}</td>` : nothing}
        ${columns.map((column) => html`<td class=${classesOf(column)}>${column.cell(row)}</td>`)}
      </tr>
      ${
        more === undefined
          ? nothing
          : html`<tr class="below">
              <td colspan=${columns.length + (selection ? 1 : 0)}>${more}</td>
            </tr>`
      }
    `;
  };
  return html`
    <div class="table" role="group" aria-label=${label} tabindex="0" aria-busy=${busy}>
      <table aria-label=${label}>
        <thead>
          <tr>
            ${selection ? html`<th class="select">${selector(rows, "Select all on this page")}</th>` : nothing}
            ${columns.map((column) => heading(column, order))}
          </tr>
        </thead>
        <tbody>
          ${repeat(rows, key, drawRow)}
        </tbody>
      </table>
    </div>
  `;
}

/** @param {Column<any>} column */
function classesOf({ kind, minor }) {
  return `${kind ?? ""} ${minor ? "minor" : ""}`;
}

/**
 * @param {Column<any>} column
 * @param {string} order
 */
function heading(column, order) {
  const { label, kind, sort } = column;
  if (!sort) {
    const words = kind === "actions" ? html`<span class="unseen">${label}</span>` : label;
    return html`<th scope="col" class=${classesOf(column)}>${words}</th>`;
  }
  const descending = `${sort} desc`;
  const direction = order === sort ? "ascending" : order === descending ? "descending" : "none";
  // Amounts start with the largest.
  const next = { ascending: descending, descending: sort, none: kind === "number" ? descending : sort }[direction];
  const arrow = /** @type {const} */ ({ ascending: "up", descending: "down", none: "sort" })[direction];
  return html`<th scope="col" class=${classesOf(column)} aria-sort=${direction}>
    <button type="button" class="sort" @click=${() => setParameters({ sort: next })}>${label}${icon(arrow)}</button>
  </th>`;
}
