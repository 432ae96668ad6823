/** Rows that open to show more. Which are open is the URL's `open`. */
import { html } from "lit";
import { parameters, setParameters } from "../shell/location.js";
import { toggled } from "./controls.js";
import { icon } from "./icons.js";

const MOST_OPEN = 20;

/** @param {string} key */
export function isOpen(key) {
  return parameters("open").includes(key);
}

/**
 * @param {string} key
 * @param {string} name of what it shows
 */
export function opener(key, name) {
  const open = isOpen(key);
  const toggle = () => setParameters({ open: toggled(parameters("open"), key, !open).slice(-MOST_OPEN) });
  return html`<button type="button" class="plain" aria-label=${name} aria-expanded=${open} @click=${toggle}>
    ${icon(open ? "down" : "right")}
  </button>`;
}
