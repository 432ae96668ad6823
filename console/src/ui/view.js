import { LitElement } from "lit";
import { directive, Directive } from "lit/directive.js";
import { locationEvents } from "../shell/location.js";

/**
 * A part of a page that has state. It is drawn again when its props or the URL change. It has no shadow root, so that
 * one set of styles serves all, and a label can name any field.
 * @template Props
 */
export class View extends LitElement {
  #redraw = () => this.requestUpdate();

  /** @param {Props} props */
  constructor(props) {
    super();
    this.props = props;
  }

  createRenderRoot() {
    return this;
  }

  connectedCallback() {
    super.connectedCallback();
    this.classList.add("view");
    locationEvents.addEventListener("change", this.#redraw);
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    locationEvents.removeEventListener("change", this.#redraw);
  }

  /** Changes the view's own state, and draws it again. @param {() => unknown} step */
  change(step) {
    step();
    this.requestUpdate();
  }
}

/** @type {Set<Function>} */
const defined = new Set();

/**
 * @template Props
 * @template {View<Props>} V
 * @param {new (props: Props) => V} Kind
 * @param {Props} props
 */
export function create(Kind, props) {
  if (!defined.has(Kind)) {
    defined.add(Kind);
    customElements.define(`tarn-${Kind.name.toLowerCase()}-${defined.size}`, Kind);
  }
  return new Kind(props);
}

const embed = directive(
  class extends Directive {
    /** @type {View<any> | undefined} */
    #shown;

    /**
     * @param {new (props: any) => View<any>} Kind
     * @param {unknown} props
     */
    render(Kind, props) {
      if (this.#shown?.constructor !== Kind) this.#shown = create(Kind, props);
      const shown = this.#shown;
      shown.change(() => (shown.props = props));
      return shown;
    }
  },
);

/**
 * Puts a view in a template. It keeps its state from one drawing to the next, and gets the new props.
 * @template Props
 * @param {new (props: Props) => View<Props>} Kind
 * @param {NoInfer<Props>} props
 */
export function view(Kind, props) {
  return embed(Kind, props);
}

/** @param {string[]} parts the most particular first */
export function setTitle(...parts) {
  document.title = [...parts, "Tarn"].join(" · ");
}
