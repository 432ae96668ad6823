import { identity } from "../api/access.js";
import { words } from "../text/words.js";
import { MODES } from "./action-rules.js";

/** @typedef {import("./action-rules.js").Mode} Mode */

const HINTS = {
  PAY_PER_USE: "By the second, while a seat has a working node.",
  PREPAID: "In advance, for a term.",
  INVENTORY: "Granted, with no order and no charge.",
};

/**
 * For `Form.radios`. Inventory is offered only to those who can grant it.
 * @param {(mode: Mode) => string | undefined} whyNot
 * @param {Partial<typeof HINTS>} [hints]
 */
export function modeChoices(whyNot, hints) {
  return MODES.filter((mode) => mode !== "INVENTORY" || identity.platformAdmin).map((mode) => ({
    value: mode,
    label: words(mode),
    hint: hints?.[mode] ?? HINTS[mode],
    why: whyNot(mode),
  }));
}
