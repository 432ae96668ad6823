/** The plain controls that filters and forms are made of. */
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";

/** A value that is its own label, or a value and its label. @typedef {string | readonly [string, string]} Choice */

/** @param {Choice} choice */
export function labelled(choice) {
  return typeof choice === "string" ? [choice, choice] : choice;
}

/** The value of the field that an event is of. @param {Event} event */
export function valueOf(event) {
  return /** @type {HTMLInputElement} */ (event.target).value;
}

/**
 * @param {readonly Choice[]} choices
 * @param {string} value
 */
export function options(choices, value) {
  return choices
    .map(labelled)
    .map(([each, label]) => html`<option value=${each} .selected=${live(each === value)}>${label}</option>`);
}

/** @param {{ label: string, value: string, choices: readonly Choice[], onChange: (value: string) => unknown }} field */
export function dropdown({ label, value, choices, onChange }) {
  return html`<span class="inline-field">
    <span aria-hidden="true">${label}</span>
    <select aria-label=${label} @change=${(/** @type {Event} */ event) => onChange(valueOf(event))}>
      ${options(choices, value)}
    </select>
  </span>`;
}

/** @param {{ label: unknown, checked: boolean, name?: string, mixed?: boolean, onChange: (checked: boolean) => unknown }} field */
export function checkbox({ label, checked, name, mixed = false, onChange }) {
  return html`<label class="choice">
    <input
      type="checkbox"
      aria-label=${name ?? nothing}
      .checked=${live(checked)}
      .indeterminate=${live(mixed)}
      @change=${() => onChange(!checked)}
    />${label}
  </label>`;
}

/**
 * The list with the item in it, or not.
 * @template T
 * @param {readonly T[]} list
 * @param {T} item
 * @param {boolean} wanted
 */
export function toggled(list, item, wanted) {
  return [...list.filter((each) => each !== item), ...(wanted ? [item] : [])];
}
