import { call } from "../api/calls.js";
import { links } from "../shell/links.js";
import { ask } from "../ui/dialog.js";

export async function createProject() {
  const project = await ask({
    title: "Create a project",
    confirm: "Create",
    values: { name: "" },
    fields: (form) =>
      form.text("name", "Name", { required: true, hint: "2 to 32 lowercase letters, digits and hyphens." }),
    submit: (values, options) => call("CreateProject", values, options),
  });
  // A new document, whose header lists the project.
  if (project) location.assign(links.pools(project.name));
}
