import { html, nothing } from "lit";
import { call } from "../api/calls.js";
import { describeSize, flavorChoices } from "../text/sizes.js";
import { button, menu } from "../ui/actions.js";
import { ask } from "../ui/dialog.js";
import { facts } from "../ui/layout.js";
import { when } from "../ui/marks.js";
import { flavorsFor, whyNotMove, whyNotRetire, whyNotReturn } from "./machine-rules.js";

/** @typedef {(machine: Api.Machine, flavors: readonly Api.Flavor[]) => unknown} OnMachine */

/** @type {OnMachine} */
export const machineActions = (machine, flavors) => html`
  ${
    machine.state === "PENDING"
      ? button({
          label: "Approve",
          name: `Approve ${machine.name}`,
          primary: true,
          run: () => approve(machine, flavors),
        })
      : nothing
  }
  ${menu({
    name: `Actions for ${machine.name}`,
    actions: () => [
      { label: "Change flavor", why: whyNotMove(machine), run: () => changeFlavor(machine, flavors) },
      { label: "Return", why: whyNotReturn(machine), run: () => giveBack(machine) },
      { label: "Retire", danger: true, why: whyNotRetire(machine), run: () => retire(machine) },
    ],
  })}
`;

/**
 * Its own is among them even if it is too new to be listed.
 * @type {(machine: Api.Machine, flavors: readonly Api.Flavor[]) => import("../ui/controls.js").Choice[]}
 */
function choicesFor(machine, flavors) {
  const choices = flavorChoices(flavorsFor(machine, flavors));
  return choices.some(([name]) => name === machine.flavor) ? choices : [machine.flavor, ...choices];
}

/** @type {OnMachine} */
function approve(machine, flavors) {
  return ask({
    title: `Approve ${machine.name}`,
    confirm: "Approve",
    values: { flavor: machine.flavor },
    fields: (form) => html`
      <p>
        It can then fill a seat in any project's pool, and run that project's jobs. Approve only a machine that you
        know.
      </p>
      ${facts([
        ["Size", describeSize(machine.size)],
        ["System", machine.operatingSystem],
        ["Addresses", machine.addresses.join(", ")],
        ["Enrolled", when(machine.createTime)],
      ])}
      ${form.select("flavor", "Flavor", choicesFor(machine, flavors))}
    `,
    submit: ({ flavor }, options) => call("ApproveMachine", { machine: machine.id, flavor }, options),
    done: ({ name, flavor }) => `Approved ${name}, as flavor ${flavor}.`,
  });
}

/** @type {OnMachine} */
function changeFlavor(machine, flavors) {
  const choices = choicesFor(machine, flavors);
  return ask({
    title: `Change the flavor of ${machine.name}`,
    confirm: "Change flavor",
    values: { flavor: machine.flavor },
    fields: (form) =>
      form.select("flavor", "Flavor", choices, {
        hint: `It has ${describeSize(machine.size)}, and offers that whatever its flavor.`,
      }),
    incomplete: ({ flavor }) => {
      if (choices.length === 1)
        return "No other flavor is for machines of its kind. Create one under Flavors and prices.";
      return flavor === machine.flavor ? "Choose another flavor." : undefined;
    },
    submit: ({ flavor }, options) => call("ChangeMachineFlavor", { machine: machine.id, flavor }, options),
    done: ({ name, flavor }) => `${name} now has flavor ${flavor}.`,
  });
}

/** @param {Api.Machine} machine */
function giveBack(machine) {
  return ask({
    title: `Return ${machine.name}`,
    confirm: "Return",
    values: {},
    fields: () => html`
      <p>It becomes spare, with the accelerators that it has now, and can fill the next seat of its flavor.</p>
      ${machine.comment ? facts([[`Why it is ${machine.state.toLowerCase()}`, machine.comment, "wide"]]) : nothing}
    `,
    submit: (_, options) => call("ReturnMachine", { machine: machine.id }, options),
    done: ({ name }) => `Returned ${name}.`,
  });
}

/** @param {Api.Machine} machine */
function retire(machine) {
  return ask({
    title: `Retire ${machine.name}`,
    confirm: "Retire",
    danger: true,
    values: { comment: "" },
    fields: (form) => html`
      <p>It is given to no pool again, unless it is returned.</p>
      ${form.text("comment", "Comment", { hint: "Why, for the next person. Optional." })}
    `,
    submit: ({ comment }, options) => call("RetireMachine", { machine: machine.id, comment: comment.trim() }, options),
    done: ({ name }) => `Retired ${name}.`,
  });
}
