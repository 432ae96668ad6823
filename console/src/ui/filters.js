/** Filters, each of which is a parameter of the URL. */
import { html, nothing } from "lit";
import { here, parameter, setParameters } from "../shell/location.js";
import { dropdown, labelled, valueOf } from "./controls.js";
import { View, view } from "./view.js";

const TYPING_MILLIS = 250;

/**
 * @param {string} name
 * @param {string} label
 * @param {readonly import("./controls.js").Choice[]} choices the first, whose value is "", is the default
 */
export function selectFilter(name, label, choices) {
  const wanted = parameter(name);
  const [value] = choices.map(labelled).find(([each]) => each.toLowerCase() === wanted.toLowerCase()) ?? [""];
  return dropdown({ label, value, choices, onChange: (other) => setParameters({ [name]: other }) });
}

/**
 * @param {string} name
 * @param {string} label
 * @param {string} [example]
 */
export function textFilter(name, label, example) {
  return view(TextFilter, { name, label, example });
}

/** @extends {View<{ name: string, label: string, example?: string }>} */
class TextFilter extends View {
  /** What has been typed, with the spaces that the URL leaves out. */
  #typed = "";
  #timer = 0;

  disconnectedCallback() {
    super.disconnectedCallback();
    clearTimeout(this.#timer);
  }

  /** @param {Event} event */
  #type(event) {
    this.change(() => (this.#typed = valueOf(event)));
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = 0;
      setParameters({ [this.props.name]: this.#typed.trim() });
    }, TYPING_MILLIS);
  }

  render() {
    const { name, label, example } = this.props;
    if (!this.#timer && this.#typed.trim() !== parameter(name)) this.#typed = parameter(name);
    return html`<label class="inline-field">
      <span>${label}</span>
      <input
        type="search"
        spellcheck="false"
        placeholder=${example ?? nothing}
        .value=${this.#typed}
        @input=${this.#type}
      />
    </label>`;
  }
}

/** @param {string[]} names */
export function isFiltered(names) {
  return names.some((name) => parameter(name) !== "");
}

/** A link that clears these filters, if any is set. @param {string[]} names */
export function clearFilters(names) {
  const cleared = here(Object.fromEntries(names.map((name) => [name, ""])));
  return isFiltered(names) ? html`<a href=${cleared}>Clear filters</a>` : nothing;
}
