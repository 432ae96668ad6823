import { html } from "lit";
import { whyNot } from "../api/access.js";
import { call, listAll } from "../api/calls.js";
import { count } from "../text/amounts.js";
import { flavorChoices } from "../text/sizes.js";
import { plural } from "../text/words.js";
import { button } from "../ui/actions.js";
import { ask } from "../ui/dialog.js";
import { meter, simulated } from "../ui/marks.js";
import { Remote } from "../ui/remote.js";
import { empty } from "../ui/states.js";
import { table } from "../ui/table.js";
import { View } from "../ui/view.js";

/** @extends {View<{ project: string }>} */
export class QuotasTab extends View {
  #quotas = new Remote(
    this,
    () => ({ project: this.props.project }),
    (request, options) =>
      Promise.all([listAll("ListQuotas", "quotas", request, options), listAll("ListFlavors", "flavors", {}, options)]),
    { on: ({ event }) => event.cause === "PoolResourcesStatusChange" },
  );

  render() {
    const { project } = this.props;
    const why = whyNot("SetQuota", project);
    return this.#quotas.show(
      ([quotas, flavors]) => html`
        <div class="row">
          <p class="muted">
            How many seats of each flavor project ${project} may have. Lowering a quota closes no seat.
          </p>
          <div class="row end">
            ${button({
              label: "Set a quota",
              primary: true,
              why: why ?? (flavors.length > 0 ? undefined : "There is no flavor yet."),
              run: () => setQuota(project, flavors),
            })}
          </div>
        </div>
        ${table({
          label: "Quotas",
          rows: quotas,
          key: (quota) => quota.flavor,
          empty: empty(
            "The project has no quota and no seat.",
            "It may rent any number until a platform-admin sets one.",
          ),
          columns: [
            {
              label: "Flavor",
              cell: ({ flavor }) =>
                html`${flavor} ${simulated(flavors.some((each) => each.name === flavor && each.simulated))}`,
            },
            { label: "Seats", cell: use },
            {
              label: "Actions",
              kind: "actions",
              cell: (quota) =>
                button({
                  label: "Edit",
                  name: `Edit the quota of ${quota.flavor}`,
                  why,
                  run: () => setQuota(project, flavors, quota),
                }),
            },
          ],
        })}
      `,
    );
  }
}

/** @param {Api.Quota} quota */
function use({ used, seats }) {
  if (seats === undefined) return html`${count(used)} <span class="muted">with no quota</span>`;
  const full = used >= seats;
  return meter(
    used,
    seats,
    `${count(used)} of ${count(seats)}${full ? ", no more allowed" : ""}`,
    full ? "warning" : "busy",
  );
}

/**
 * @param {string} project
 * @param {readonly Api.Flavor[]} flavors
 * @param {Api.Quota} [quota]
 */
function setQuota(project, flavors, quota) {
  return ask({
    title: `Set a quota for ${project}`,
    confirm: "Save",
    values: { flavor: quota?.flavor ?? flavors[0].name, seats: String(quota?.seats ?? "") },
    fields: (form) => html`
      ${form.select("flavor", "Flavor", flavorChoices(flavors.filter(({ name }) => !quota || name === quota.flavor)))}
      ${form.text("seats", "Seats at most", { hint: quota ? "Leave it empty for no quota." : undefined })}
    `,
    incomplete: ({ seats }) =>
      /^\d{1,9}$/.test(seats.trim()) || (quota && !seats.trim())
        ? undefined
        : "Give the seats as a whole number, such as 16.",
    submit: ({ flavor, seats }, options) =>
      call("SetQuota", { project, flavor, seats: seats.trim() ? Number(seats) : undefined }, options),
    done: ({ flavor, seats }) =>
      `${project} may have ${seats === undefined ? "any number of seats" : plural(seats, "seat")} of ${flavor}.`,
  });
}
