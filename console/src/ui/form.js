import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { checkbox, labelled, options, toggled, valueOf } from "./controls.js";

/** @typedef {import("./controls.js").Choice} Choice */
/** @typedef {{ hint?: unknown, required?: boolean, placeholder?: string }} Look */

/**
 * The names of the fields of some type.
 * @template Values, Type
 * @typedef {{ [K in keyof Values]: Values[K] extends Type ? K : never }[keyof Values] & string} NameOf
 */

let forms = 0;

/**
 * Fields that are bound to the entries of one object. What is typed is kept as text, numbers too.
 * @template {Record<string, any>} Values
 */
export class Form {
  #id = `form-${++forms}`;
  #onChange;

  /**
   * @param {Values} values
   * @param {() => unknown} onChange
   */
  constructor(values, onChange) {
    this.values = values;
    this.#onChange = onChange;
  }

  /** @param {Partial<Values>} changes */
  set(changes) {
    this.values = { ...this.values, ...changes };
    this.#onChange();
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  #put(name, value) {
    this.set(/** @type {Partial<Values>} */ ({ [name]: value }));
  }

  /**
   * @param {string} name
   * @param {string} label
   * @param {unknown} hint
   * @param {(id: string, hintId: unknown, onInput: (event: Event) => void) => unknown} control
   */
  #field(name, label, hint, control) {
    const id = `${this.#id}-${name}`;
    return html`<div class="field">
      <label for=${id}>${label}</label>
      ${control(id, hint ? `${id}-hint` : nothing, (event) => this.#put(name, valueOf(event)))}
      ${hint ? html`<small id="${id}-hint">${hint}</small>` : nothing}
    </div>`;
  }

  /**
   * @param {NameOf<Values, string>} name
   * @param {string} label
   * @param {Look & { type?: "text" | "number" | "date" | "month", min?: number, max?: number }} [look]
   */
  text(name, label, { hint, required = false, placeholder, type = "text", min, max } = {}) {
    return this.#field(
      name,
      label,
      hint,
      (id, hintId, onInput) =>
        html`<input
          id=${id}
          type=${type}
          min=${min ?? nothing}
          max=${max ?? nothing}
          placeholder=${placeholder ?? nothing}
          aria-describedby=${hintId}
          autocomplete="off"
          autocapitalize="off"
          spellcheck="false"
          ?required=${required}
          .value=${live(this.values[name])}
          @input=${onInput}
        />`,
    );
  }

  /**
   * @param {NameOf<Values, string>} name
   * @param {string} label
   * @param {Look & { code?: boolean }} [look]
   */
  lines(name, label, { hint, required = false, placeholder, code } = {}) {
    return this.#field(
      name,
      label,
      hint,
      (id, hintId, onInput) =>
        html`<textarea
          id=${id}
          rows="3"
          class=${code ? "code" : ""}
          placeholder=${placeholder ?? nothing}
          aria-describedby=${hintId}
          spellcheck=${!code}
          ?required=${required}
          .value=${live(this.values[name])}
          @input=${onInput}
        ></textarea>`,
    );
  }

  /**
   * @param {NameOf<Values, string>} name
   * @param {string} label
   * @param {readonly Choice[]} choices
   * @param {Look} [look]
   */
  select(name, label, choices, { hint, required = false } = {}) {
    return this.#field(
      name,
      label,
      hint,
      (id, hintId, onInput) =>
        html`<select id=${id} aria-describedby=${hintId} ?required=${required} @change=${onInput}>
          ${options(choices, this.values[name])}
        </select>`,
    );
  }

  /**
   * @param {NameOf<Values, string>} name
   * @param {string} label
   * @param {readonly { value: string, label: string, hint?: unknown, why?: string }[]} choices `why` disables one
   */
  radios(name, label, choices) {
    return html`<fieldset>
      <legend>${label}</legend>
      ${choices.map(
        ({ value, label, hint, why }) =>
          html`<label class="choice">
            <input
              type="radio"
              name="${this.#id}-${name}"
              ?disabled=${Boolean(why)}
              .checked=${live(this.values[name] === value)}
              @change=${() => this.#put(name, value)}
            />
            <span>${label}${(why ?? hint) ? html`<small>${why ?? hint}</small>` : nothing}</span>
          </label>`,
      )}
    </fieldset>`;
  }

  /**
   * @param {NameOf<Values, boolean>} name
   * @param {unknown} label
   */
  check(name, label) {
    return checkbox({ label, checked: this.values[name], onChange: (checked) => this.#put(name, checked) });
  }

  /**
   * @param {NameOf<Values, string[]>} name
   * @param {string} label
   * @param {readonly Choice[]} choices
   */
  checks(name, label, choices) {
    /** @type {string[]} */
    const values = this.values[name];
    return html`<fieldset class="across">
      <legend>${label}</legend>
      ${choices.map(labelled).map(([value, label]) =>
        checkbox({
          label,
          checked: values.includes(value),
          onChange: (checked) => this.#put(name, toggled(values, value, checked)),
        }),
      )}
    </fieldset>`;
  }
}
