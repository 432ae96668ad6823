/** The parts that every page is laid out from. */
import { html, nothing } from "lit";

/** @typedef {readonly [label: string, href: string]} Crumb */

/** @param {{ title: string, above?: Crumb[], beside?: unknown, actions?: unknown }} page */
export function pageHeading({ title, above = [], beside, actions }) {
  return html`
    <div class="page-heading">
      ${
        above.length > 0
          ? html`<nav class="crumbs" aria-label="Breadcrumb">
              ${above.map(([label, href]) => html`<a href=${href}>${label}</a>`)}
            </nav>`
          : nothing
      }
      <div class="row">
        <h1>${title}</h1>
        ${beside}
        <div class="row end">${actions}</div>
      </div>
    </div>
  `;
}

/**
 * @param {readonly (readonly [name: string, label: string])[]} all
 * @param {string} current
 * @param {(name: string) => string} href
 */
export function tabs(all, current, href) {
  return html`<nav class="tabs" aria-label="Tabs">
    ${all.map(
      ([name, label]) => html`<a href=${href(name)} aria-current=${name === current ? "page" : nothing}>${label}</a>`,
    )}
  </nav>`;
}

/**
 * A titled part of a page. Its content is a table, or a `.card`.
 * @param {string} title
 * @param {unknown} content
 * @param {unknown} [controls]
 */
export function section(title, content, controls) {
  return html`<section class="stack tight">
    <div class="row">
      <h2>${title}</h2>
      <div class="row end">${controls}</div>
    </div>
    ${content}
  </section>`;
}

/**
 * Named values, in as many columns as fit. One whose value is undefined or "" is left out.
 * @param {readonly (readonly [name: string, value: unknown, width?: "wide"])[]} entries
 */
export function facts(entries) {
  return html`<dl class="facts">
    ${entries
      .filter(([, value]) => value !== undefined && value !== "")
      .map(
        ([name, value, width]) =>
          html`<div class=${width ?? ""}>
            <dt>${name}</dt>
            <dd>${value}</dd>
          </div>`,
      )}
  </dl>`;
}

/** A few headline figures. @param {readonly { label: string, value: unknown, note?: unknown }[]} all */
export function figures(all) {
  return html`<dl class="figures">
    ${all.map(
      ({ label, value, note }) =>
        html`<div class="card">
          <dt>${label}</dt>
          <dd><strong>${value}</strong>${note ? html`<small>${note}</small>` : nothing}</dd>
        </div>`,
    )}
  </dl>`;
}
