import { html } from "lit";
import { copyButton } from "../ui/actions.js";

/**
 * A secret to copy.
 * @param {string} text
 * @param {string} what such as "the command"
 */
export function shownOnce(text, what) {
  return html`<div class="once" role="group" aria-label=${what}>
    <pre>${text}</pre>
    ${copyButton(text, what)}
  </div>`;
}
