/** Why each action on a pool is not allowed now: for the role first, and then for the pool's state. */
import { identity, whyNot } from "../api/access.js";

/** @typedef {Pick<Api.Pool, "project" | "state" | "term" | "billing" | "removalVerb">} Pool */
/** @typedef {"PAY_PER_USE" | "PREPAID" | "INVENTORY"} Mode */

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

/** Also why auto-renewal cannot be turned on or off. @param {Pool} pool */
export function whyNotRenew(pool) {
  return whyNot("RenewPool", pool.project) ?? going(pool) ?? noTerm(pool);
}

/** @param {Pool} pool */
export function whyNotConvert(pool) {
  return whyNot("ConvertPool", pool.project) ?? going(pool) ?? expired(pool);
}

/** Its tags or its job types. @param {Pool} pool */
export function whyNotEdit(pool) {
  return whyNot("POOLS_MANAGE", pool.project) ?? going(pool);
}
