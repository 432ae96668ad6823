import { html, nothing } from "lit";
import { call } from "../api/calls.js";
import { flavorChoices } from "../text/sizes.js";
import { ask, tell } from "../ui/dialog.js";
import { at } from "../ui/marks.js";
import { notice } from "../ui/states.js";
import { joinCommand, tunnelCommand } from "./join-command.js";
import { shownOnce } from "./shown-once.js";

/** @type {[ttl: string, label: string][]} */
const LIFETIMES = [
  ["900s", "15 minutes"],
  ["3600s", "1 hour"],
  ["86400s", "1 day"],
  ["604800s", "7 days"],
  ["2592000s", "30 days"],
];

/** Makes a join token, and shows the command that uses it. @param {readonly Api.Flavor[]} flavors */
export async function addMachine(flavors) {
  const real = flavorChoices(flavors.filter((flavor) => !flavor.simulated));
  const made = await ask({
    title: "Add a machine",
    confirm: "Make the command",
    values: { name: "", flavor: "", ttl: "3600s", approve: false },
    fields: (form) => html`
      <p>
        A machine enrols when its agent starts with a join token. One token serves any number of machines until it
        expires.
      </p>
      ${form.text("name", "Name", { hint: "By default the host's own. Tarn keeps lowercase letters, digits, dots and hyphens." })}
      ${form.select("flavor", "Flavor", [["", "The one that its size fits"], ...real])}
      ${form.select("ttl", "The token expires after", LIFETIMES)}
      ${form.check(
        "approve",
        html`<span
          >Approve at once<small>Whoever has the token can then add a machine that runs projects' jobs.</small></span
        >`,
      )}
    `,
    submit: async ({ name, ...request }, options) => ({
      pin: location.protocol === "https:" ? (await call("GetSignIn", {})).certificatePin : "",
      ...(await call("CreateJoinToken", request, options)),
      name: name.trim(),
    }),
  });
  if (made) await tell("Run this on the machine", instructions(made));
}

/** @param {Api.JoinToken & { name: string, pin: string }} join */
function instructions(join) {
  const tunnel = tunnelCommand(location.origin);
  return html`
    <p>Run it in a checkout of Tarn, as root if the machine is to run everyone's jobs. It stays in the foreground.</p>
    ${shownOnce(joinCommand({ ...join, address: location.origin }), "the command")}
    <p>
      <b>It is shown only now.</b> Its token is a secret, and expires on ${at(join.expireTime)}. The machine then
      appears in the list${join.approve ? ", ready to fill a seat" : " as pending, for you to approve"}.
    </p>
    ${
      tunnel
        ? notice(
            "info",
            html`Tarn listens on loopback, so only its own host can reach this address. On another machine, first open a
              tunnel, with that host's name for HOST: <code>${tunnel}</code>`,
          )
        : nothing
    }
  `;
}
