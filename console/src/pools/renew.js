import { html } from "lit";
import { call } from "../api/calls.js";
import { fullTime } from "../text/times.js";
import { attempt } from "../ui/actions.js";
import { ask } from "../ui/dialog.js";
import { at } from "../ui/marks.js";
import { whyNotRenew } from "./action-rules.js";
import { nameOf } from "./pool-name.js";
import { showPrice } from "./price.js";
import { TERM_LENGTHS, termLength } from "./terms.js";

/** Asks for how long, shows the price, and renews. @param {Api.Pool} pool */
export function renewPool(pool) {
  /** @param {{ months: string }} values */
  const request = ({ months }) => ({ ...nameOf(pool), months: Number(months) });
  return ask({
    title: `Renew ${pool.name}`,
    confirm: "Renew",
    values: { months: String(pool.billing?.months || 1) },
    fields: (form) => html`
      <p>
        The term ${pool.term?.stage === "ACTIVE" ? "expires" : "expired"} on ${at(pool.term?.expireTime)}. A renewal
        counts from then, for every prepaid seat, at today's prices.
      </p>
      ${form.select("months", "Renew for", TERM_LENGTHS)}
    `,
    preview: (values, options) => call("QuotePool", { project: pool.project, renew: request(values) }, options),
    showPreview: (quote) => showPrice(quote),
    submit: (values, options) => call("RenewPool", request(values), options),
    done: ({ name, term }) => `Renewed ${name}${term?.expireTime ? ` until ${fullTime(term.expireTime)}` : ""}.`,
  });
}

/**
 * @param {Api.Pool} pool
 * @returns {import("../ui/actions.js").Action}
 */
export function renewAction(pool) {
  return { label: "Renew", name: `Renew ${pool.name}`, why: whyNotRenew(pool), run: () => renewPool(pool) };
}

/**
 * Turning it on can cost money at once, so that is asked about first.
 * @param {Api.Pool} pool
 * @returns {import("../ui/actions.js").Action}
 */
export function autoRenewAction(pool) {
  const why = whyNotRenew(pool);
  if (!pool.billing?.autoRenew) return { label: "Turn auto-renewal on", why, run: () => turnAutoRenewalOn(pool) };
  const turnOff = () => call("SetAutoRenew", { ...nameOf(pool), autoRenew: false });
  return { label: "Turn auto-renewal off", why, run: () => attempt(turnOff, `Auto-renewal of ${pool.name} is off.`) };
}

/** @param {Api.Pool} pool */
function turnAutoRenewalOn(pool) {
  return ask({
    title: `Renew ${pool.name} automatically`,
    confirm: "Turn on",
    values: {},
    fields: () => html`
      <p>
        The term is renewed for ${termLength(pool.billing?.months || 1)} at a time, 7 days before it expires, or at once
        if it is later than that already. At today's prices, the next renewal is:
      </p>
    `,
    preview: (_, options) => call("QuotePool", { project: pool.project, renew: nameOf(pool) }, options),
    showPreview: (quote) => showPrice(quote, "Due at renewal"),
    submit: (_, options) => call("SetAutoRenew", { ...nameOf(pool), autoRenew: true }, options),
    done: () => `Auto-renewal of ${pool.name} is on.`,
  });
}
