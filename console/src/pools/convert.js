import { html, nothing } from "lit";
import { call } from "../api/calls.js";
import { ask } from "../ui/dialog.js";
import { nameOf } from "./pool-name.js";
import { showPrice } from "./price.js";
import { TERM_LENGTHS } from "./terms.js";

/** @param {Api.Pool} pool */
export function convertPool(pool) {
  /** @param {{ months: string, autoRenew: boolean }} values */
  const request = ({ months, autoRenew }) => ({
    ...nameOf(pool),
    ...(!pool.term && { months: Number(months), autoRenew }),
  });
  return ask({
    title: `Convert ${pool.name} to prepaid`,
    confirm: "Convert",
    values: { months: "1", autoRenew: false },
    fields: (form) => html`
      <p>
        Every pay-per-use seat becomes prepaid, and its usage is charged up to this second. This cannot be undone.
        ${pool.term ? "The seats end with the pool's term, and are priced pro rata." : nothing}
      </p>
      ${pool.term ? nothing : [form.select("months", "Term", TERM_LENGTHS), form.check("autoRenew", "Renew automatically")]}
    `,
    preview: (values, options) => call("QuotePool", { project: pool.project, convert: request(values) }, options),
    showPreview: (quote) => showPrice(quote),
    submit: (values, options) => call("ConvertPool", request(values), options),
    done: () => `Converted ${pool.name} to prepaid.`,
  });
}
