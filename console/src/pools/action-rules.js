/** Why each action on a pool is not allowed now: for the role first, and then for the pool's state. */
import { identity, whyNot } from "../api/access.js";

/** @typedef {Pick<Api.Pool, "project" | "state" | "term" | "billing" | "removalVerb">} Pool */
/** @typedef {"PAY_PER_USE" | "PREPAID" | "INVENTORY"} Mode */
/** How many open seats a pool has of each kind. Only a pool's own page reads that. @typedef {Record<Mode, number>} SeatKinds */

/** @type {Mode[]} */
export const MODES = ["PAY_PER_USE", "PREPAID", "INVENTORY"];

/** @param {Pool} pool */
const going = ({ state }) => (state === "DELETING" ? "The pool is being removed." : undefined);

/** @param {Pool} pool */
const noTerm = ({ term }) => (term ? undefined : "The pool has no prepaid seat. Convert it to prepaid first.");

/** @param {Pool} pool */
const expired = ({ term }) =>
  term && term.stage !== "ACTIVE" ? "The term has expired, so no seat can join it. Renew it first." : undefined;

/**
 * @param {Mode} mode
 * @param {string} project
 */
export function whyNotRent(mode, project) {
  if (mode === "INVENTORY") return identity.platformAdmin ? undefined : "Only a platform-admin may grant seats.";
  return whyNot(mode === "PREPAID" ? "BILLING_MANAGE" : "POOLS_MANAGE", project);
}

/**
 * @param {Mode} mode
 * @param {Pool} pool
 */
export function whyNotAdd(mode, pool) {
  return whyNotRent(mode, pool.project) ?? (mode === "PREPAID" ? (noTerm(pool) ?? expired(pool)) : undefined);
}

/** Finance can only add prepaid seats. @param {Pool} pool */
export function whyNotResize(pool) {
  const manage = whyNot("POOLS_MANAGE", pool.project);
  const buy = pool.term ? whyNotAdd("PREPAID", pool) : manage;
  return whyNot("ResizePool", pool.project) ?? going(pool) ?? (manage && buy);
}

/**
 * Of what has been typed into a dialog that finance too may open.
 * @param {{ shrinks: boolean, setsEngine: boolean }} changes
 * @param {string} project
 */
export function whyNotChange({ shrinks, setsEngine }, project) {
  const why = (shrinks || setsEngine) && whyNot("POOLS_MANAGE", project);
  return why ? `You cannot ${shrinks ? "lower a count" : "set a container engine size"}. ${why}` : undefined;
}

/** Also why auto-renewal cannot be turned on or off. @param {Pool} pool */
export function whyNotRenew(pool) {
  return whyNot("RenewPool", pool.project) ?? going(pool) ?? noTerm(pool);
}

/**
 * @param {Pool} pool
 * @param {SeatKinds} [seats]
 */
export function whyNotConvert(pool, seats) {
  const none = seats?.PAY_PER_USE === 0 ? "The pool has no pay-per-use seat." : undefined;
  return whyNot("ConvertPool", pool.project) ?? going(pool) ?? none ?? expired(pool);
}

/**
 * It needs the role for each kind of seat.
 * @param {Pool} pool
 * @param {SeatKinds} [seats]
 */
export function whyNotRemove({ project, removalVerb }, seats) {
  const manage = whyNot("POOLS_MANAGE", project);
  if (removalVerb === "DELETE") return manage;
  const mixed = seats && seats.PAY_PER_USE + seats.INVENTORY > 0;
  return (
    whyNot("BILLING_MANAGE", project) ?? (mixed && manage ? `Not all its seats are prepaid. ${manage}` : undefined)
  );
}

/** Of a pool that is being removed, whose seats may have been of either kind. @param {Pool} pool */
export function whyNotStopJobs({ project }) {
  return whyNot("UnsubscribePool", project) && whyNot("DeletePool", project);
}

/**
 * @param {readonly Pick<Api.Seat, "state" | "billingMode">[]} seats
 * @returns {SeatKinds}
 */
export function kindsOf(seats) {
  /** @param {Mode} mode */
  const open = (mode) => seats.filter(({ state, billingMode }) => state !== "CLOSING" && billingMode === mode).length;
  return { PAY_PER_USE: open("PAY_PER_USE"), PREPAID: open("PREPAID"), INVENTORY: open("INVENTORY") };
}

/** Its tags or its job types. @param {Pool} pool */
export function whyNotEdit(pool) {
  return whyNot("POOLS_MANAGE", pool.project) ?? going(pool);
}
