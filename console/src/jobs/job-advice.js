import { html, nothing } from "lit";
import { call } from "../api/calls.js";
import { Refusal } from "../api/refusal.js";
import { bytes, money, percent, units } from "../text/amounts.js";
import { plural } from "../text/words.js";
import { copyButton } from "../ui/actions.js";
import { facts, section } from "../ui/layout.js";
import { badge, meter, NONE } from "../ui/marks.js";
import { Remote } from "../ui/remote.js";
import { empty } from "../ui/states.js";
import { table } from "../ui/table.js";
import { View } from "../ui/view.js";
import { sentence } from "./job-words.js";

/** @type {Partial<Record<Api.JobUsage.Verdict, unknown>>} */
const VERDICTS = {
  KEEP: badge("Keep", "good"),
  LESS: badge("Ask less", "busy", "down"),
  MORE: badge("Ask more", "warning", "up"),
};

/**
 * What to ask for next time. `known` is whether event-service has heard of a run: until then it has no such job.
 * @extends {View<{ pool: import("../shell/links.js").PoolName, job: Api.Job, known: boolean }>}
 */
export class JobAdvice extends View {
  #usage = new Remote(
    this,
    () => (this.props.known ? { ...this.props.pool, job: this.props.job.id } : undefined),
    (request, options) =>
      call("GetJobUsage", request, options).catch((error) => {
        if (error instanceof Refusal && error.status === 404) return null;
        throw error;
      }),
    { on: ({ event }) => event.subject === this.props.job.id, everySeconds: 15 },
  );

  render() {
    const none = html`<div class="card brief">${empty("No run of this job has been measured.")}</div>`;
    return section(
      "Right-sizing",
      this.props.known ? this.#usage.show((usage) => (usage ? advice(this.props.job, usage) : none)) : none,
    );
  }
}

/**
 * @param {Api.Job} job
 * @param {Api.JobUsage} usage
 */
function advice(job, usage) {
  const { asked, used } = usage;
  const { cpuMillis = 0, memoryBytes = 0, acceleratorMillis = 0 } = asked ?? {};
  const resources = [
    {
      resource: "CPU",
      label: "CPUs",
      asked: units(cpuMillis),
      whole: cpuMillis,
      spread: used?.cpuMillis,
      format: units,
    },
    {
      resource: "MEMORY",
      label: "Memory",
      asked: bytes(memoryBytes),
      whole: Number(memoryBytes),
      spread: used?.memoryBytes,
      format: bytes,
    },
    {
      resource: "ACCELERATORS",
      label: "GPUs",
      asked: units(acceleratorMillis),
      whole: Math.min(100, acceleratorMillis / 10),
      spread: used?.acceleratorUtilizationPercent,
      format: percent,
    },
  ];
  const rows = resources.flatMap((row) =>
    usage.advice.filter(({ resource }) => resource === row.resource).map((advised) => ({ ...row, ...advised })),
  );
  const changes = rows.some(({ verdict }) => verdict === "LESS" || verdict === "MORE");
  const each = job.tasks ? " Amounts are for each task." : job.nodeCount > 1 ? " Amounts are for each node." : "";
  return html`
    ${table({
      label: "Right-sizing",
      rows,
      key: (row) => row.resource,
      empty: empty("There is no advice."),
      columns: [
        { label: "Resource", cell: (row) => row.label },
        { label: "Asked", kind: "number", minor: true, cell: (row) => row.asked },
        {
          label: "Average",
          kind: "number",
          minor: true,
          cell: ({ spread, format }) => (spread ? format(spread.average) : NONE),
        },
        {
          label: "Peak",
          kind: "number",
          cell: ({ spread, whole, format }) => (spread ? meter(spread.peak, whole, format(spread.peak)) : NONE),
        },
        {
          label: "Advice",
          kind: "text",
          cell: ({ verdict, message }) => html`${VERDICTS[verdict]}<small>${sentence(message)}</small>`,
        },
      ],
    })}
    ${changes ? html`<div class="card job-next">${nextTime(job, usage)}</div>` : nothing}
    <small
      >The advice rests on ${plural(usage.runsConsidered, "measured run")}.
      ${job.tasks ? "" : "Average and peak are of the latest."}${each}</small
    >
  `;
}

/**
 * @param {Api.Job} job
 * @param {Api.JobUsage} usage
 */
function nextTime(job, { asked, nextRequest: next, saving, hourlySaving }) {
  const gpus = asked?.acceleratorMillis || Number(next?.gpu) ? ` --gpus ${next?.gpu}` : "";
  const options = `--cpus ${next?.cpu} --memory ${next?.memory}${gpus}`;
  const dearer = !job.exclusive && [saving, hourlySaving].some((sum) => sum?.amount.startsWith("-"));
  const free = !job.exclusive && [saving, hourlySaving].every((sum) => sum && !/[1-9]/.test(sum.amount));
  /** @param {Api.Money} sum */
  const unsigned = (sum) => money({ ...sum, amount: sum.amount.replace("-", "") });
  const worth =
    !saving || !hourlySaving
      ? "Not known, as its node's flavor has no price"
      : job.exclusive
        ? "None while it holds whole nodes"
        : html`${unsigned(saving)} for ${job.tasks ? "an array" : "a run"} this long, or ${unsigned(hourlySaving)} an
            hour on each node<br /><small>The worth of the room at list prices, and not a change to the bill</small>`;
  return facts([
    ["Next time", html`<code>${options}</code>${copyButton(options, "the options")}`, "wide"],
    [dearer ? "Extra cost" : "Saving", free ? "" : worth, "wide"],
  ]);
}
