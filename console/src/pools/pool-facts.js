import { html, nothing } from "lit";
import { call } from "../api/calls.js";
import { links } from "../shell/links.js";
import { count } from "../text/amounts.js";
import { plural, words } from "../text/words.js";
import { copyButton } from "../ui/actions.js";
import { facts } from "../ui/layout.js";
import { at, when } from "../ui/marks.js";
import { Remote } from "../ui/remote.js";
import { View } from "../ui/view.js";
import { MODES } from "./action-rules.js";
import { jobTypesInWords } from "./job-types.js";
import { termLength } from "./terms.js";

/** @typedef {import("./action-rules.js").SeatKinds} SeatKinds */

/** @extends {View<{ pool: Api.Pool, seats?: SeatKinds }>} */
export class PoolFacts extends View {
  #network = new Remote(
    this,
    () => {
      const { project, network } = this.props.pool;
      return network ? { project, network } : undefined;
    },
    (request, options) => call("GetNetwork", request, options),
    { on: ({ event }) => event.cause === "PoolStatusChange" },
  );

  #networkFact() {
    const { project, name, network } = this.props.pool;
    if (!network) return html`<span class="muted">None</span>`;
    const { cidr, pools } = this.#network.value ?? {};
    const others = pools?.filter((other) => other !== name).length;
    const link = html`<a href=${links.pools(project, { network })}>${plural(others ?? 0, "other pool")}</a>`;
    return html`${network}${cidr ? html`<small>${cidr} · ${others ? link : "no other pool"}</small>` : nothing}`;
  }

  render() {
    const { pool, seats } = this.props;
    const { id, term } = pool;
    return html`<section class="card pool-facts" aria-label="Basic information">
      ${facts([
        ["Id", html`<code>${id}</code>${copyButton(id, "the pool's id")}`],
        ["Billing", billingFact(pool, seats)],
        [term?.stage === "ACTIVE" ? "Expires" : "Expired", term && termFact(term)],
        ["Job types", jobTypesInWords(pool.jobTypes)],
        ["Placement", words(pool.placement)],
        ["Network", this.#networkFact()],
        ["Created", when(pool.createTime)],
      ])}
    </section>`;
  }
}

/**
 * @param {Api.Pool} pool
 * @param {SeatKinds} [seats]
 */
function billingFact({ billing, term }, seats) {
  if (!billing) return undefined;
  const kinds = MODES.filter((mode) => seats?.[mode]);
  const mix = kinds.map((mode) => `${count(seats?.[mode] ?? 0)} ${words(mode).toLowerCase()}`).join(", ");
  const renewal = `${termLength(billing.months)}, auto-renewal ${billing.autoRenew ? "on" : "off"}`;
  return html`${kinds.length > 1 ? mix : words(kinds[0] ?? billing.mode)}${term ? html`<small>${renewal}</small>` : nothing}`;
}

/** @param {Api.Term} term */
function termFact({ stage, expireTime, freezeTime, releaseTime }) {
  return html`${at(expireTime)}<small
      >${stage === "RETENTION" ? "Frozen" : "Then frozen"} ${when(freezeTime)}, released ${when(releaseTime)}</small
    >`;
}
