import { html, nothing } from "lit";
import { identity } from "../api/access.js";
import { call } from "../api/calls.js";
import { some, words } from "../text/words.js";
import { checkbox, toggled } from "../ui/controls.js";
import { ask, tell } from "../ui/dialog.js";
import { notice } from "../ui/states.js";
import { ROLES } from "./roles.js";
import { shownOnce } from "./shown-once.js";

const DELAY = "It counts from their next sign-in, or when their token is renewed: by default within 15 minutes.";

/** @param {readonly Api.Role[]} roles */
const roleNames = (roles) => some(roles.map((role) => role.toLowerCase()));

/** @param {string} typed */
const userName = (typed) => typed.trim().toLowerCase();

/** @type {(...roles: Api.Role[]) => Api.Role[]} */
const rolesAtFirst = (...roles) => roles;

/**
 * @param {string} project
 * @param {{ values: { roles: Api.Role[] }, set: (changes: { roles: Api.Role[] }) => unknown }} form
 */
function roleFields(project, form) {
  const { roles } = form.values;
  return html`<fieldset>
    <legend>Roles in ${project}</legend>
    ${ROLES.map(([role, may]) =>
      checkbox({
        label: html`<span>${words(role)}<small>${may}</small></span>`,
        name: words(role),
        checked: roles.includes(role),
        onChange: (checked) => form.set({ roles: toggled(roles, role, checked) }),
      }),
    )}
  </fieldset>`;
}

/** @type {(user: string, roles: readonly Api.Role[]) => unknown} */
const lockOutWarning = (user, roles) =>
  user === identity.user && !identity.platformAdmin && !roles.includes("OWNER")
    ? notice("warning", "This is you. Once you are no owner, only another owner or a platform-admin can undo it.")
    : nothing;

/**
 * @param {string} project
 * @param {readonly Api.Member[]} members
 */
export function addMember(project, members) {
  return ask({
    title: `Add a member to ${project}`,
    confirm: "Add",
    values: { user: "", roles: rolesAtFirst("MEMBER") },
    fields: (form) => html`
      ${form.text("user", "User", { hint: "The name that they sign in with. A platform-admin creates users." })}
      ${roleFields(project, form)}
    `,
    incomplete: ({ user, roles }) => {
      if (!userName(user)) return "Give the user's name.";
      // Adding would take the place of the roles that they have.
      if (members.some((member) => member.user === userName(user)))
        return "They are a member already. Change their roles in the list.";
      return roles.length > 0 ? undefined : "Choose at least one role.";
    },
    submit: ({ user, roles }, options) => call("SetMember", { project, user: userName(user), roles }, options),
    done: ({ user, roles }) => `Added ${user} as ${roleNames(roles)}. ${DELAY}`,
  });
}

/** @type {(project: string, member: Api.Member) => unknown} */
export const changeRoles = (project, { user, roles }) =>
  ask({
    title: `Change the roles of ${user}`,
    confirm: "Save",
    values: { roles },
    fields: (form) => html`${roleFields(project, form)} ${lockOutWarning(user, form.values.roles)}`,
    incomplete: ({ roles }) =>
      roles.length > 0 ? undefined : "Choose at least one role, or remove the member instead.",
    submit: ({ roles }, options) => call("SetMember", { project, user, roles }, options),
    done: ({ roles }) => `${user} is now ${roleNames(roles)}. ${DELAY}`,
  });

/** @type {(project: string, member: Api.Member) => unknown} */
export const removeMember = (project, { user }) =>
  ask({
    title: `Remove ${user} from ${project}`,
    confirm: "Remove",
    danger: true,
    values: {},
    fields: () =>
      html`<p>They lose every role in the project, and their jobs go on. ${DELAY}</p>
        ${lockOutWarning(user, [])}`,
    submit: (_, options) => call("SetMember", { project, user, roles: [] }, options),
    done: () => `Removed ${user} from ${project}.`,
  });

/** @param {string} project */
export async function createUser(project) {
  /** Kept, so that if the roles are refused the password is not lost, nor the user made again. @type {Api.User | undefined} */
  let made;
  await ask({
    title: "Create a user",
    confirm: "Create",
    values: { name: "", platformAdmin: false, roles: rolesAtFirst("MEMBER") },
    fields: (form) => html`
      ${
        made
          ? html`<p>${made.name} has been created, and is still to get these roles.</p>`
          : html`${form.text("name", "Name", { hint: "3 to 32 lowercase letters, digits and hyphens." })}
            ${form.check(
              "platformAdmin",
              html`<span
                >Platform-admin<small>Owns every project, and manages users, machines, flavors and quotas.</small></span
              >`,
            )}`
      }
      ${roleFields(project, form)}
    `,
    incomplete: ({ name }) => (userName(name) ? undefined : "Give the name that they will sign in with."),
    submit: async ({ name, platformAdmin, roles }, options) => {
      made ??= await call("CreateUser", { name: userName(name), platformAdmin }, options);
      if (roles.length > 0) await call("SetMember", { project, user: made.name, roles });
    },
  });
  if (!made) return;
  await tell(
    `The temporary password of ${made.name}`,
    html`${shownOnce(made.temporaryPassword, "the password")}
      <p><b>It is shown only now.</b> They sign in with it at ${location.origin}, and must then choose their own.</p>`,
  );
}
