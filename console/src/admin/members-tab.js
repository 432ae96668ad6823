import { html, nothing } from "lit";
import { identity, whyNot } from "../api/access.js";
import { listAll } from "../api/calls.js";
import { parameter } from "../shell/location.js";
import { count } from "../text/amounts.js";
import { words } from "../text/words.js";
import { button, menu } from "../ui/actions.js";
import { clearFilters, isFiltered, textFilter } from "../ui/filters.js";
import { facts, section } from "../ui/layout.js";
import { chip } from "../ui/marks.js";
import { Remote } from "../ui/remote.js";
import { empty } from "../ui/states.js";
import { table } from "../ui/table.js";
import { View } from "../ui/view.js";
import { addMember, changeRoles, createUser, removeMember } from "./member-dialogs.js";
import { ROLES } from "./roles.js";

const MOST_SHOWN = 200;

/** @extends {View<{ project: string }>} */
export class MembersTab extends View {
  /** All of them, so that adding one cannot overwrite the roles of a member on another page. */
  #members = new Remote(
    this,
    () => ({ project: this.props.project }),
    (request, options) => listAll("ListMembers", "members", request, options),
  );

  render() {
    const { project } = this.props;
    const members = this.#members.value;
    return html`
      <div class="row">
        ${textFilter("user", "User")} ${clearFilters(["user"])}
        <div class="row end">
          ${button({ label: "Create user", why: whyNot("CreateUser"), run: () => createUser(project) })}
          ${button({
            label: "Add member",
            primary: true,
            why: members ? undefined : "The members have not been loaded yet.",
            run: () => addMember(project, members ?? []),
          })}
        </div>
      </div>
      ${this.#members.show((all) => this.#table(all.filter(({ user }) => user.includes(parameter("user").toLowerCase()))))}
      ${section(
        "What each role may do",
        html`<div class="card">
          ${facts([...ROLES.map(([role, may]) => described(words(role), may)), PLATFORM_ADMIN])}
        </div>`,
      )}
    `;
  }

  /** @param {Api.Member[]} members */
  #table(members) {
    const { project } = this.props;
    /** @param {Api.Member} member */
    const actions = (member) =>
      menu({
        name: `Actions for ${member.user}`,
        actions: () => [
          { label: "Change roles", run: () => changeRoles(project, member) },
          { label: "Remove", danger: true, run: () => removeMember(project, member) },
        ],
      });
    const rest = html`<p class="muted">
      These are the first ${MOST_SHOWN} of ${count(members.length)}. Filter by user for the rest.
    </p>`;
    return html`${table({
      label: "Members",
      rows: members.slice(0, MOST_SHOWN),
      key: (member) => member.user,
      empty: isFiltered(["user"])
        ? empty("No member's name contains that.", clearFilters(["user"]))
        : empty(`Project ${project} has no members.`, "Only platform-admins can use it until you add one."),
      columns: [
        { label: "User", kind: "text", cell: ({ user }) => html`${user} ${remark(user)}` },
        {
          label: "Roles",
          cell: ({ roles }) => html`<span class="chips">${roles.map((role) => chip(words(role)))}</span>`,
        },
        { label: "Actions", kind: "actions", cell: actions },
      ],
    })}
    ${members.length > MOST_SHOWN ? rest : nothing}`;
  }
}

/** @type {(name: string, may: string) => [string, string]} */
const described = (name, may) => [name, may];

const PLATFORM_ADMIN = described(
  "Platform-admin",
  "Owns every project without being a member, and manages the installation.",
);

/** @param {string} user */
function remark(user) {
  const text = user === identity.user ? "you" : user.startsWith("service-account-") && "service account";
  return text ? html`<span class="chip outline">${text}</span>` : nothing;
}
