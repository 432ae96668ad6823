import { html } from "lit";

const RING = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2Z";

/** Each is a path to stroke, and perhaps one to fill, in a square of 16. */
const ICONS = {
  alert: ["M8 2 14.5 13.5h-13ZM8 6.5v3M8 11.5v.1"],
  info: [`${RING}M8 7.5V11M8 5.2v.1`],
  check: ["m3 8.5 3.5 3.5L13 4.5"],
  cross: ["m4 4 8 8M12 4l-8 8"],
  clock: [`${RING}M8 5v3l2 1.5`],
  play: ["", "M4.5 3v10L13 8Z"],
  pause: ["M5.5 3.5v9M10.5 3.5v9"],
  ring: [RING],
  half: [RING, "M8 2a6 6 0 0 0 0 12Z"],
  disc: [RING, RING],
  barred: [`${RING}M3.8 12.2l8.4-8.4`],
  lock: ["M3.5 7.5h9v6h-9ZM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5"],
  right: ["m6 3.5 4.5 4.5L6 12.5"],
  down: ["M3.5 6 8 10.5 12.5 6"],
  up: ["M3.5 10 8 5.5l4.5 4.5"],
  sort: ["M5 6l3-3 3 3M5 10l3 3 3-3"],
  more: ["M3 8h.3M7.85 8h.3M12.7 8h.3"],
  copy: ["M5.5 5.5h8v8h-8ZM10.5 3V2.5h-8v8H3"],
  person: ["M8 2.5a2.75 2.75 0 1 0 0 5.5 2.75 2.75 0 0 0 0-5.5ZM2.5 14c.5-2.7 2.7-4 5.5-4s5 1.3 5.5 4"],
  theme: ["M13.5 9.5a5.8 5.8 0 0 1-7-7 5.8 5.8 0 1 0 7 7Z"],
};

/** @typedef {keyof typeof ICONS} Icon */

/** Always beside words, or in a control that has a name. @param {Icon} name */
export function icon(name) {
  const [stroked, filled = ""] = ICONS[name];
  return html`<svg class="icon ${name}" viewBox="0 0 16 16" aria-hidden="true">
    <path d=${stroked}></path>
    <path class="filled" d=${filled}></path>
  </svg>`;
}
