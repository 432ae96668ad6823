import { html, nothing } from "lit";
import { count } from "../text/amounts.js";
import { button } from "./actions.js";
import { Remote } from "./remote.js";

/** @typedef {{ pageSize: number, pageToken: string }} Page */

const PAGE_SIZE = 50;

/**
 * One page of a listing at a time, so that a long one costs what a short one does. New filters start at the first page.
 * @template {object} Request
 * @template {{ nextPageToken: string }} Value
 * @extends {Remote<Request & Page, Value>}
 */
export class Paged extends Remote {
  #host;
  #trail;

  /**
   * @param {import("lit").ReactiveControllerHost} host
   * @param {() => Request | undefined} request without its page
   * @param {(request: Request & Page, options: import("../api/calls.js").Options) => Promise<Value>} read
   * @param {import("./remote.js").Freshness} [freshness]
   */
  constructor(host, request, read, freshness) {
    const trail = { filters: "", tokens: /** @type {string[]} */ ([]) };
    const requestWithPage = () => {
      const asked = request();
      const filters = JSON.stringify(asked);
      if (filters !== trail.filters) Object.assign(trail, { filters, tokens: [] });
      return asked && { ...asked, pageSize: PAGE_SIZE, pageToken: trail.tokens.at(-1) ?? "" };
    };
    super(host, requestWithPage, read, freshness);
    this.#host = host;
    this.#trail = trail;
  }

  /** Previous and Next, unless there is only one page. @param {number} [total] of items, where it is known */
  controls(total) {
    const { tokens } = this.#trail;
    const next = this.value?.nextPageToken;
    if (tokens.length === 0 && !next) return nothing;
    /** @param {() => unknown} step */
    const turn = (step) => () => {
      if (!this.busy) step();
      this.#host.requestUpdate();
    };
    const pages = total ? ` of ${count(Math.max(tokens.length + 1, Math.ceil(total / PAGE_SIZE)))}` : "";
    return html`
      <nav class="pager" aria-label="Pages">
        <span role="status">Page ${count(tokens.length + 1)}${pages}</span>
        ${button({
          label: "Previous",
          why: tokens.length === 0 ? "This is the first page." : undefined,
          run: turn(() => tokens.pop()),
        })}
        ${button({
          label: "Next",
          why: next ? undefined : "This is the last page.",
          run: turn(() => tokens.push(next ?? "")),
        })}
      </nav>
    `;
  }
}
