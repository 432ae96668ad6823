import { nothing } from "lit";
import { badge, stateBadge } from "../ui/marks.js";
import { expiresSoon } from "./terms.js";

/** Marks a term that needs renewing. @param {Api.Pool} pool */
export function termBadge(pool) {
  if (expiresSoon(pool)) return badge("Expires soon", "warning", "clock");
  return pool.term && pool.term.stage !== "ACTIVE" ? stateBadge(pool.term.stage) : nothing;
}
