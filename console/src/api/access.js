/** What the person may do. The gateway decides; this only keeps the console from offering what would be refused. */
import { permissionOf } from "./contract.js";

/** @type {Api.Identity} */
export let identity = { user: "", platformAdmin: false, billingReader: false, memberships: [] };

/** @param {Api.Identity} signedIn */
export function signInAs(signedIn) {
  identity = signedIn;
}

/**
 * The role that the person lacks, as a sentence; undefined if they lack none.
 * @param {Api.Method | "POOLS_MANAGE" | "BILLING_MANAGE" | "JOBS_MANAGE"} need a method, or a permission
 * @param {string} [project]
 */
export function whyNot(need, project = "") {
  const { name, roles, billingReader } = permissionOf(need);
  const held = identity.memberships.find((membership) => membership.project === project)?.roles ?? [];
  const allowed =
    identity.platformAdmin ||
    name === "SIGNED_IN" ||
    (billingReader && identity.billingReader) ||
    roles.some((role) => held.includes(role));
  if (allowed) return undefined;
  if (roles.length === 0) return "Only a platform-admin may do this.";
  const needed = new Intl.ListFormat("en", { type: "disjunction" }).format(roles.map((role) => role.toLowerCase()));
  return `This needs the role ${needed} in project ${project}. An owner of the project can grant it.`;
}
