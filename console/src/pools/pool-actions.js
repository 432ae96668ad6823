import { words } from "../text/words.js";
import { whyNotConvert, whyNotEdit, whyNotRemove, whyNotResize, whyNotStopJobs } from "./action-rules.js";
import { convertPool } from "./convert.js";
import { setJobTypes } from "./job-types.js";
import { removePool, stopJobs } from "./remove.js";
import { autoRenewAction, renewAction } from "./renew.js";
import { resizePool } from "./resize.js";

/** @typedef {import("../ui/actions.js").Action} Action */

/**
 * The actions that fit a pool's billing: those that get a button on its page, the others, and its one removal.
 * @param {Api.Pool} pool
 * @param {import("./action-rules.js").SeatKinds} [seats]
 * @returns {{ usual: Action[], others: Action[], removal: Action }}
 */
export function actionsOf(pool, seats) {
  const resize = { label: "Resize", why: whyNotResize(pool), run: () => resizePool(pool) };
  const convert = { label: "Convert to prepaid", why: whyNotConvert(pool, seats), run: () => convertPool(pool) };
  const jobTypes = { label: "Set job types", why: whyNotEdit(pool), run: () => setJobTypes(pool) };
  const remove = {
    label: `${words(pool.removalVerb)} pool`,
    why: whyNotRemove(pool, seats),
    run: () => removePool(pool),
  };
  const stop = { label: "Stop its jobs", why: whyNotStopJobs(pool), run: () => stopJobs(pool) };
  const convertible = seats ? !pool.term || seats.PAY_PER_USE > 0 : pool.billing?.mode === "PAY_PER_USE";
  return {
    usual: [resize, ...(pool.term ? [renewAction(pool)] : [])],
    others: [...(pool.term ? [autoRenewAction(pool)] : []), ...(convertible ? [convert] : []), jobTypes],
    removal: { ...(pool.state === "DELETING" ? stop : remove), danger: true },
  };
}
