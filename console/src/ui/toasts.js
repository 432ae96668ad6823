import { html, render } from "lit";
import { icon } from "./icons.js";

const SHOWN_MILLIS = 8000;

const region = Object.assign(document.createElement("aside"), {
  className: "toasts",
  ariaLive: "polite",
  ariaLabel: "Messages",
});
document.body.append(region);

/**
 * Says how an action went. A failure stays until it is dismissed, and anything stays while it is pointed at.
 * @param {unknown} content
 * @param {"good" | "danger"} [tone]
 */
export function toast(content, tone = "good") {
  const box = Object.assign(document.createElement("div"), { className: `toast ${tone}` });
  render(
    html`${icon(tone === "good" ? "check" : "alert")}
      <div>${content}</div>
      <button type="button" class="plain" aria-label="Dismiss" @click=${() => box.remove()}>${icon("cross")}</button>`,
    box,
  );
  region.append(box);
  const expire = () => setTimeout(() => (box.matches(":hover, :focus-within") ? expire() : box.remove()), SHOWN_MILLIS);
  if (tone === "good") expire();
}
