import { html, nothing } from "lit";
import { identity } from "../api/access.js";
import { attempt, menu } from "../ui/actions.js";
import { dropdown } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { links } from "./links.js";
import { navigate } from "./location.js";
import { signOut } from "./session.js";
import { setTheme, theme } from "./theme.js";

/** @typedef {"none" | "live" | "lost"} Connection */

const SECTIONS = /** @type {const} */ ([
  ["pools", "Pools"],
  ["resources", "Resources"],
  ["billing", "Billing"],
  ["admin", "Administration"],
]);

const THEMES = /** @type {const} */ ([
  ["light", "Light"],
  ["dark", "Dark"],
  ["system", "As the system"],
]);

/** @param {{ projects: string[], project: string, section?: string, connection: Connection }} at */
export function header({ projects, project, section, connection }) {
  const [current] = SECTIONS.find(([name]) => name === section) ?? SECTIONS[0];
  return html`
    <header class="top">
      <a class="brand" href="/"><img src="/console/icon.svg" alt="" width="22" height="22" />Tarn</a>
      ${
        project
          ? html`
              ${dropdown({
                label: "Project",
                value: project,
                choices: [...new Set([...projects, project])],
                onChange: (other) => navigate(links[current](other)),
              })}
              <nav aria-label="Main">
                ${SECTIONS.map(
                  ([name, label]) =>
                    html`<a href=${links[name](project)} aria-current=${name === section ? "page" : nothing}
                      >${label}</a
                    >`,
                )}
              </nav>
            `
          : nothing
      }
      <div class="top-end">
        <span class="connection ${connection}" role="status">
          ${{ none: nothing, live: "Live", lost: "Reconnecting…" }[connection]}
        </span>
        ${menu({
          name: "Theme",
          face: icon("theme"),
          actions: () =>
            THEMES.map(([name, label]) => ({ label, checked: theme() === name, run: () => setTheme(name) })),
        })}
        ${menu({
          name: `Account: ${identity.user}`,
          face: html`${icon("person")}<span class="user">${identity.user}</span>`,
          actions: () => [{ label: "Sign out", run: () => attempt(signOut) }],
        })}
      </div>
    </header>
  `;
}
