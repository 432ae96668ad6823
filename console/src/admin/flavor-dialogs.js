import { html } from "lit";
import { call } from "../api/calls.js";
import { parseAmount } from "../billing/decimals.js";
import { money } from "../text/amounts.js";
import { ask } from "../ui/dialog.js";
import { changesTo, offerOf, offerProblem, sizeOf, sizeProblem } from "./flavor-rules.js";

/** @param {string | undefined} currency unknown while there is no flavor */
export function createFlavor(currency) {
  return ask({
    title: "Create a flavor",
    confirm: "Create",
    values: {
      ...{ name: "", simulated: false },
      ...{ cpus: "", memory: "", architecture: "x86_64", accelerators: "", model: "" },
      ...{ hourly: "", monthly: "", systems: "" },
    },
    fields: (form) => html`
      ${form.text("name", "Name", { hint: "Lowercase letters, digits, dots and hyphens." })}
      <div class="fields">
        ${form.text("cpus", "CPUs", { placeholder: "64" })} ${form.text("memory", "Memory", { placeholder: "512 GiB" })}
        ${form.select("architecture", "Architecture", ["x86_64", "aarch64"])}
      </div>
      <div class="fields">
        ${form.text("accelerators", "Accelerators", { placeholder: "0" })} ${form.text("model", "Accelerator model")}
      </div>
      ${offerFields(form, currency)} ${form.check("simulated", "For simulated machines")}
    `,
    incomplete: (values) => (values.name.trim() ? (sizeProblem(values) ?? offerProblem(values)) : "Give it a name."),
    submit: (values, options) =>
      call(
        "CreateFlavor",
        {
          name: values.name.trim().toLowerCase(),
          simulated: values.simulated,
          size: sizeOf(values),
          ...offerOf(values),
        },
        options,
      ),
    done: ({ name }) => `Created flavor ${name}.`,
  });
}

/** @param {Api.Flavor} flavor */
export function editFlavor(flavor) {
  const { name, hourlyPrice = "", monthlyPrice = "", operatingSystems, currency } = flavor;
  return ask({
    title: `Edit flavor ${name}`,
    confirm: "Save",
    values: { hourly: hourlyPrice, monthly: monthlyPrice, systems: operatingSystems.join("\n") },
    fields: (form) => html`
      <p>
        A new hourly price counts from the next second, in every project's pools. A monthly one counts from the next
        order.
      </p>
      ${offerFields(form, currency)}
    `,
    incomplete: (values) =>
      offerProblem(values, flavor) ??
      (Object.keys(changesTo(flavor, values)).length > 0 ? undefined : "Nothing is changed yet."),
    submit: (values, options) => call("UpdateFlavor", { flavor: name, ...changesTo(flavor, values) }, options),
    done: () => `Saved flavor ${name}.`,
  });
}

/**
 * @param {Pick<import("../ui/form.js").Form<import("./flavor-rules.js").Offer>, "values" | "text" | "lines">} form
 * @param {string | undefined} currency
 */
function offerFields(form, currency) {
  /** @type {(typed: string, unit: string) => string} */
  const reading = (typed, unit) => {
    const amount = parseAmount(typed);
    if (!typed.trim()) return "Without one, only platform-admins can rent at this rate.";
    return amount
      ? `${currency ? money({ amount, currency }, { exact: true }) : amount} ${unit} for a seat.`
      : "Not an amount.";
  };
  return html`
    <div class="fields">
      ${form.text("hourly", "Hourly price", { hint: reading(form.values.hourly, "an hour") })}
      ${form.text("monthly", "Monthly price", { hint: reading(form.values.monthly, "a month") })}
    </div>
    ${form.lines("systems", "Operating systems", { hint: "What a reset can install, one on each line." })}
  `;
}
