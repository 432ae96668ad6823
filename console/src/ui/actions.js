/** Buttons and menus. One that is not allowed stays in reach of the keyboard, and says why. */
import { html, nothing, render } from "lit";
import { refreshAll } from "../api/live.js";
import { Refusal } from "../api/refusal.js";
import { icon } from "./icons.js";
import { explainChange } from "./states.js";
import { toast } from "./toasts.js";

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {() => unknown} run
 * @property {string} [why] it is not allowed now
 * @property {string} [name] for a screen reader, where the label does not say of what; it begins with the label
 * @property {boolean} [primary]
 * @property {boolean} [danger]
 * @property {boolean} [checked] in a menu of choices
 */

/** @param {Action} action */
export function button({ label, run, why, name, primary, danger }) {
  return html`<button
    type="button"
    class="${primary ? "primary" : ""} ${danger ? "danger" : ""}"
    aria-label=${name ?? nothing}
    aria-disabled=${why ? "true" : nothing}
    aria-description=${why ?? nothing}
    @pointerenter=${showWhy}
    @focus=${showWhy}
    @click=${why ? showWhy : run}
  >
    ${label}
  </button>`;
}

/** Ends the tip that is shown. */
let tipShown = new AbortController();

/** The tip is a manual popover, since an automatic one would close an open menu. @param {Event} event */
function showWhy(event) {
  const target = /** @type {HTMLElement} */ (event.currentTarget);
  const why = target.getAttribute("aria-description");
  if (!why) return;
  tipShown.abort();
  const shown = (tipShown = new AbortController());
  const { signal } = shown;
  const tip = popUp(target, "tip", why, "manual");
  tip.role = "tooltip";
  const outdated = new MutationObserver(() => {
    if (!target.isConnected || target.getAttribute("aria-description") !== why) shown.abort();
  });
  outdated.observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-description"] });
  signal.addEventListener("abort", () => {
    outdated.disconnect();
    tip.remove();
  });
  for (const leaving of ["pointerleave", "blur"]) target.addEventListener(leaving, () => shown.abort(), { signal });
  /** @param {KeyboardEvent} key */
  const dismiss = (key) => {
    if (key.key !== "Escape") return;
    // The dialog that it is in stays.
    key.preventDefault();
    shown.abort();
  };
  addEventListener("keydown", dismiss, { signal });
}

/**
 * A button that opens a list of actions.
 * @param {{ name: string, face?: unknown, actions: () => Action[] }} menu with no face, it is a row's three dots
 */
export function menu({ name, face, actions }) {
  /** @param {Event} event */
  const open = (event) => openMenu(/** @type {HTMLElement} */ (event.currentTarget), name, actions());
  const plain = typeof face !== "string";
  return html`<button
    type="button"
    class=${plain ? "plain" : ""}
    aria-label=${name}
    aria-haspopup="true"
    @click=${open}
  >
    ${face ?? icon("more")}${plain ? nothing : icon("down")}
  </button>`;
}

/**
 * @param {HTMLElement} opener
 * @param {string} name
 * @param {Action[]} actions
 */
function openMenu(opener, name, actions) {
  const close = () => {
    opener.focus();
    list.remove();
  };
  /** @param {Action} action */
  const item = ({ label, run, why, danger, checked }) => html`
    <button
      type="button"
      class=${danger ? "danger" : ""}
      aria-label=${label}
      aria-disabled=${why ? "true" : nothing}
      aria-description=${why ?? nothing}
      aria-pressed=${checked ?? nothing}
      @click=${() => {
        if (why) return;
        close();
        run();
      }}
    >
      <span>${label}${checked ? icon("check") : nothing}</span>
    </button>
    ${why ? html`<small aria-hidden="true">${why}</small>` : nothing}
  `;
  const list = popUp(opener, "menu", actions.map(item));
  Object.assign(list, { role: "group", ariaLabel: name });
  const items = [...list.querySelectorAll("button")];
  list.addEventListener("keydown", (event) => {
    const at = items.findIndex((each) => each === document.activeElement);
    const next = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (next !== undefined) items.at(next)?.focus();
    else if (event.key === "Escape" || event.key === "Tab") close();
    else return;
    event.preventDefault();
  });
  items[0]?.focus();
}

/**
 * Shows something beside an element, above all else.
 * @param {HTMLElement} anchor
 * @param {string} className
 * @param {unknown} content
 * @param {"auto" | "manual"} [popover] an automatic one goes at a click elsewhere, or at Escape
 */
function popUp(anchor, className, content, popover = "auto") {
  const box = Object.assign(document.createElement("div"), { className, popover });
  render(content, box);
  (anchor.closest("dialog, main, header") ?? document.body).append(box);
  box.addEventListener("toggle", () => box.matches(":popover-open") || box.remove());
  box.showPopover();
  const { top, bottom, right } = anchor.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = box;
  const below = bottom + height + 8 <= innerHeight;
  box.style.left = `${scrollX + Math.max(8, Math.min(right, innerWidth - 8) - width)}px`;
  box.style.top = `${scrollY + (below ? bottom + 4 : Math.max(8, top - height - 4))}px`;
  return box;
}

/**
 * Makes a change that needs no dialog, and says how it went.
 * @param {() => Promise<unknown>} change
 * @param {unknown} [done] what to say if it succeeds
 */
export async function attempt(change, done) {
  try {
    await change();
    if (done) toast(done);
  } catch (error) {
    toast(explainChange(Refusal.from(error)), "danger");
  }
  refreshAll();
}

/**
 * @param {string} text
 * @param {string} what such as "the pool's id"
 */
export function copyButton(text, what) {
  // The clipboard is not there for a page that is neither on loopback nor on HTTPS.
  if (!isSecureContext) return nothing;
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => toast(`Copied ${what}.`),
      () => toast(`The browser does not allow copying. Select ${what} instead.`, "danger"),
    );
  return html`<button type="button" class="plain" aria-label="Copy ${what}" @click=${copy}>${icon("copy")}</button>`;
}
