/** Light or dark: the system's choice, unless the person has made their own. */

/** @typedef {"system" | "light" | "dark"} Theme */

/** Fires "change" when the colours have changed. */
export const themeEvents = new EventTarget();

export function theme() {
  return /** @type {Theme} */ (localStorage.getItem("tarn.theme") ?? "system");
}

/** @param {Theme} chosen */
export function setTheme(chosen) {
  localStorage.setItem("tarn.theme", chosen);
  applyTheme();
}

function applyTheme() {
  document.documentElement.dataset.theme = theme();
  themeEvents.dispatchEvent(new Event("change"));
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", applyTheme);
applyTheme();
