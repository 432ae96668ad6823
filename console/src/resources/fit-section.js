import { html, nothing } from "lit";
import { whyNotSubmit } from "../jobs/job-rules.js";
import { submitJob } from "../jobs/submit-dialog.js";
import { isSimulated } from "../pools/flavors.js";
import { nameOf } from "../pools/pool-name.js";
import { links } from "../shell/links.js";
import { here, setParameters } from "../shell/location.js";
import { plural } from "../text/words.js";
import { button } from "../ui/actions.js";
import { checkbox } from "../ui/controls.js";
import { isFiltered, selectFilter, textFilter } from "../ui/filters.js";
import { badge, simulated } from "../ui/marks.js";
import { empty } from "../ui/states.js";
import { table } from "../ui/table.js";
import { FIT_PARAMETERS, sizeInUrl } from "./fit.js";

const ANSWERS = {
  now: badge("Yes", "good"),
  later: badge("Not now", "warning", "clock"),
  never: badge("No", "danger", "cross"),
};

const ORDER = Object.keys(ANSWERS);

/** @param {readonly string[]} queues beside the default one, where a pool has been chosen */
export function fitFields(queues) {
  const cleared = here(Object.fromEntries(FIT_PARAMETERS.map((name) => [name, ""])));
  return html`<div class="row fit-fields" role="group" aria-label="The job">
    ${textFilter("cpus", "CPUs", "1")} ${textFilter("memory", "Memory", "256 MiB")} ${textFilter("gpus", "GPUs", "0")}
    ${textFilter("model", "GPU model", "any")} ${textFilter("nodes", "Nodes", "1")}
    ${queues.length > 0 ? selectFilter("queue", "Queue", [["", "default"], ...queues]) : nothing}
    ${checkbox({
      label: "Exclusive",
      checked: sizeInUrl().exclusive,
      onChange: (exclusive) => setParameters({ exclusive: exclusive ? "true" : "" }),
    })}
    ${isFiltered(FIT_PARAMETERS) ? html`<a href=${cleared}>Clear the job</a>` : nothing}
  </div>`;
}

/**
 * Those where it would start now come first.
 * @param {readonly Api.Pool[]} pools
 * @param {import("../pools/flavors.js").Flavors | undefined} flavors
 * @param {Map<string, import("./fit.js").Fit>} fits
 * @param {import("../jobs/typed-job.js").TypedSize} size
 * @param {boolean} busy
 */
export function fitTable(pools, flavors, fits, size, busy) {
  const rows = pools
    .flatMap((pool) => {
      const fit = fits.get(pool.name);
      return fit ? [{ pool, ...fit }] : [];
    })
    .sort((one, other) => ORDER.indexOf(one.starts) - ORDER.indexOf(other.starts));
  return table({
    label: "Where it fits",
    rows,
    key: ({ pool }) => pool.name,
    busy,
    empty: empty("This project has no pool to ask.", "Create one under Pools."),
    columns: [
      {
        label: "Pool",
        cell: ({ pool }) =>
          html`<span class="marked"
            ><a href=${links.pool(nameOf(pool), "jobs")}>${pool.name}</a>${simulated(isSimulated(pool, flavors))}</span
          >`,
      },
      {
        label: "Would it start now?",
        kind: "text",
        cell: ({ starts, reason, withRoom }) =>
          html`${ANSWERS[starts]} ${reason || `There is room on ${plural(withRoom, "node")}.`}`,
      },
      {
        label: "Actions",
        kind: "actions",
        cell: ({ pool, starts }) =>
          button({
            label: "Submit",
            name: `Submit to ${pool.name}`,
            why: whyNotSubmit(pool) ?? (starts === "never" ? "The job could not start in this pool." : undefined),
            run: () => submitJob(pool, size),
          }),
      },
    ],
  });
}
