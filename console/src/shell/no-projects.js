import { html } from "lit";
import { identity } from "../api/access.js";
import { createProject } from "../admin/create-project.js";
import { button } from "../ui/actions.js";
import { empty } from "../ui/states.js";

export function noProjects() {
  return identity.platformAdmin
    ? empty(
        "There is no project yet.",
        html`<p>Pools and their bills belong to a project.</p>
          ${button({ label: "Create project", primary: true, run: createProject })}`,
      )
    : empty("You have no role in any project.", `Ask a project's owner to add ${identity.user}, and sign in again.`);
}
