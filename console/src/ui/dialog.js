import { html, nothing } from "lit";
import { refreshAll } from "../api/live.js";
import { Refusal } from "../api/refusal.js";
import { Form } from "./form.js";
import { Remote } from "./remote.js";
import { explain, explainChange, notice } from "./states.js";
import { toast } from "./toasts.js";
import { create, View } from "./view.js";

/** @typedef {import("../api/calls.js").Options} Options */

/**
 * @template {Record<string, any>} Values
 * @template Preview, Result
 * @typedef {object} Question
 * @property {string} title
 * @property {string} confirm the button's verb
 * @property {string} [dismiss] the other button's label, where "Cancel" would mislead
 * @property {boolean} [danger]
 * @property {boolean} [wide]
 * @property {boolean} [told] it only tells, so there is nothing to cancel
 * @property {Values} values at first
 * @property {(form: Form<Values>, preview: Preview | undefined) => unknown} fields
 * @property {(values: Values) => string | undefined} [incomplete] what is still to be filled in, as a sentence
 * @property {(values: Values, options: Options) => Promise<Preview>} [preview] what would happen, such as the price;
 *   nothing can be confirmed until it has been shown for the values as they are, and it is read again on confirming
 * @property {(preview: Preview, values: Values) => unknown} [showPreview]
 * @property {string} [typeToConfirm] a name to be typed, below the preview, before what cannot be undone
 * @property {(values: Values, options: Options, preview: Preview) => Promise<Result>} submit
 * @property {(result: Result, values: Values) => unknown} [done] what to say afterwards
 */

/**
 * Asks before a change, and makes it. A refusal is shown in the dialog, which keeps what was typed.
 * @template {Record<string, any>} Values
 * @template Preview, Result
 * @param {Question<Values, Preview, Result>} question
 * @returns {Promise<Result | undefined>} nothing if it was cancelled
 */
export function ask(question) {
  return new Promise((resolve) => document.body.append(create(Dialog, { question, resolve })));
}

/**
 * Shows something until it is closed, such as a secret that cannot be had again.
 * @param {string} title
 * @param {unknown} content
 */
export function tell(title, content) {
  return ask({
    title,
    confirm: "Done",
    wide: true,
    told: true,
    values: {},
    fields: () => content,
    submit: async () => {},
  });
}

const CHANGED = "What would happen has changed. Check it above, and confirm again.";

/** @extends {View<{ question: Question<any, any, any>, resolve: (result: any) => void }>} */
class Dialog extends View {
  #form = new Form(this.props.question.values, () =>
    this.change(() => {
      this.#refusal = undefined;
      this.#askedAgain = false;
    }),
  );
  /** @type {Map<string, string>} */
  #keys = new Map();
  #consent = new Form({ typed: "" }, () => this.requestUpdate());
  #checking = false;
  /** Only once, or a preview that changes all the time could never be confirmed. */
  #askedAgain = false;
  #sending = false;
  /** @type {Refusal | undefined} */
  #refusal;
  /** @type {unknown} */
  #result;

  #preview = new Remote(
    this,
    () => (this.props.question.preview && !this.#incomplete() ? this.#form.values : undefined),
    async (values, options) => ({ values, shown: await this.props.question.preview?.(values, options) }),
    { fixed: true, delayMillis: 250 },
  );

  #incomplete() {
    return this.props.question.incomplete?.(this.#form.values);
  }

  #ready() {
    const previewed = !this.props.question.preview || (!this.#preview.busy && !this.#preview.refusal);
    const { typeToConfirm = "" } = this.props.question;
    const consented = this.#consent.values.typed.trim().toLowerCase() === typeToConfirm.toLowerCase();
    return previewed && consented && !this.#incomplete() && !this.#checking && !this.#sending;
  }

  firstUpdated() {
    this.querySelector("dialog")?.showModal();
  }

  #close() {
    if (!this.#sending) this.querySelector("dialog")?.close();
  }

  #closed() {
    this.remove();
    // The button that opened it may have gone with its row.
    if (document.activeElement === document.body) document.querySelector("main")?.focus({ preventScroll: true });
    if (!this.#sending) this.props.resolve(this.#result);
  }

  /** Reads the preview again, and says whether what was confirmed still stands. */
  async #stillStands() {
    const shown = () => this.querySelector(".preview")?.textContent;
    const { values } = this.#form;
    const confirmed = shown();
    this.change(() => {
      this.#checking = true;
      this.#refusal = undefined;
    });
    await this.#preview.reload();
    this.change(() => (this.#checking = false));
    await this.updateComplete;
    if (!this.querySelector("dialog")?.open || values !== this.#form.values || !this.#ready()) return false;
    this.change(() => (this.#askedAgain = shown() !== confirmed));
    return !this.#askedAgain;
  }

  /** @param {Event} event */
  async #submit(event) {
    event.preventDefault();
    if (!this.#ready()) return;
    const { question, resolve } = this.props;
    // A change that was made after all would alter its own preview, so its repeat goes as it was.
    const settled = !question.preview || this.#askedAgain || this.#refusal?.uncertain;
    if (!settled && !(await this.#stillStands())) return;
    const { values } = this.#form;
    this.change(() => {
      this.#sending = true;
      this.#askedAgain = false;
    });
    try {
      this.#result = await question.submit(values, { keys: this.#keys }, this.#preview.value?.shown);
      this.#refusal = undefined;
      const said = question.done?.(this.#result, values);
      if (said) toast(said);
    } catch (error) {
      this.#refusal = Refusal.from(error);
      if (!this.isConnected) toast(explainChange(this.#refusal), "danger");
    }
    this.change(() => (this.#sending = false));
    if (!this.isConnected) resolve(this.#result);
    else if (!this.#refusal) this.#close();
    refreshAll();
  }

  #outlook() {
    const { preview, showPreview } = this.props.question;
    const { value, refusal, busy, reload } = this.#preview;
    const incomplete = this.#incomplete();
    if (incomplete) return html`<p class="muted">${incomplete}</p>`;
    if (!preview) return nothing;
    if (refusal) {
      const retry =
        refusal.passing || refusal.status === 401
          ? html`<button type="button" @click=${reload}>Try again</button>`
          : nothing;
      return notice("danger", html`${explain(refusal)} ${retry}`);
    }
    if (!value) return html`<p class="muted">Checking…</p>`;
    return html`<div class="preview" aria-busy=${busy}>${showPreview?.(value.shown, value.values)}</div>`;
  }

  render() {
    const { title, confirm, dismiss = "Cancel", danger, wide, told, fields, typeToConfirm } = this.props.question;
    return html`
      <dialog class=${wide ? "wide" : ""} aria-labelledby="dialog-title" @close=${this.#closed}>
        <form @submit=${this.#submit}>
          <h2 id="dialog-title">${title}</h2>
          <div class="dialog-body">
            ${fields(this.#form, this.#preview.value?.shown)}
            <div aria-live="polite">${this.#outlook()}</div>
            ${typeToConfirm ? this.#consent.text("typed", `Type ${typeToConfirm} to confirm`) : nothing}
          </div>
          <footer>
            ${this.#refusal ? notice("danger", explainChange(this.#refusal, "Confirming again is safe.")) : nothing}
            ${this.#askedAgain ? notice("warning", html`<span role="alert">${CHANGED}</span>`) : nothing}
            ${told ? nothing : html`<button type="button" @click=${this.#close}>${dismiss}</button>`}
            <button type="submit" class="primary ${danger ? "danger" : ""}" aria-disabled=${!this.#ready()}>
              ${confirm}
            </button>
          </footer>
        </form>
      </dialog>
    `;
  }
}
