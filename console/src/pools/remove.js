import { html, nothing } from "lit";
import { whyNot } from "../api/access.js";
import { call, listAll } from "../api/calls.js";
import {
  drainOrForce,
  jobsHit,
  removalPreview,
  rewordJobsRefusal,
  runningJobsField,
  WAIT_FOR_JOBS,
} from "../nodes/removal-parts.js";
import { links } from "../shell/links.js";
import { navigate } from "../shell/location.js";
import { money } from "../text/amounts.js";
import { plural, words } from "../text/words.js";
import { ask } from "../ui/dialog.js";
import { nameOf } from "./pool-name.js";

/** @typedef {import("../api/calls.js").Options} Options */

const EFFECTS = {
  REMOVAL_VERB_UNSPECIFIED: "",
  DELETE: "Nothing more is charged once its nodes have left.",
  UNSUBSCRIBE: "Its prepaid term ends early.",
  RELEASE: "Its term has expired, and will not be renewed.",
};

/** Delete, Unsubscribe or Release, as the gateway chose. @param {Api.Pool} pool */
export function removePool(pool) {
  const verb = words(pool.removalVerb);
  return ask({
    title: `${verb} pool ${pool.name}`,
    confirm: verb,
    danger: true,
    values: WAIT_FOR_JOBS,
    fields: (form) => html`
      <p>${EFFECTS[pool.removalVerb]} Every seat closes, and the pool is then gone. This cannot be undone.</p>
      ${runningJobsField(form, { interrupt: "Stop them" })}
    `,
    preview: (values, options) => foresee(pool, values, options),
    showPreview: (outcome, values) => html`
      ${removalPreview(nameOf(pool), outcome, values)}
      ${outcome.queued > 0 ? html`<p><strong>${plural(outcome.queued, "queued job")}</strong> will be cancelled.</p>` : nothing}
    `,
    typeToConfirm: pool.name,
    submit: (values, options) => remove(pool, values, options),
    done: ({ refund }) => `Removing pool ${pool.name}.${refund?.amount ? ` Refunded ${money(refund)}.` : ""}`,
  });
}

/** Of a pool whose removal waits for them. @param {Api.Pool} going */
export function stopJobs(going) {
  // Such a pool takes any verb, so it is given one that the person may use.
  /** @type {Api.Pool} */
  const pool = { ...going, removalVerb: whyNot("DeletePool", going.project) ? "UNSUBSCRIBE" : "DELETE" };
  return ask({
    title: `Stop the jobs of ${pool.name}`,
    confirm: "Stop",
    danger: true,
    values: { jobs: "interrupt" },
    fields: () => html`<p>The pool is then gone at once, and the jobs do not run again.</p>`,
    preview: (values, options) => foresee(pool, values, options),
    showPreview: ({ jobs, total }, values) => jobsHit(nameOf(pool), jobs, values, total),
    submit: (values, options) => remove(pool, values, options),
    done: () => `Stopping the jobs of ${pool.name}.`,
  });
}

/**
 * @param {Api.Pool} pool
 * @param {{ jobs: string }} values
 * @param {Options} options
 */
async function remove(pool, values, options) {
  const outcome = await send(pool, drainOrForce(values), options);
  // Its own page is about to have nothing to show.
  if (location.pathname.startsWith(`${links.pools(pool.project)}/`)) navigate(links.pools(pool.project));
  return outcome;
}

/**
 * @param {Api.Pool} pool
 * @param {{ drain: boolean, force: boolean, validateOnly?: boolean }} how
 * @param {Options} options
 * @returns {Promise<{ jobs?: string[], refund?: Api.Money }>}
 */
function send(pool, how, options) {
  const request = { ...nameOf(pool), ...how };
  const reply =
    pool.removalVerb === "DELETE"
      ? call("DeletePool", request, options).then(() => ({}))
      : call(pool.removalVerb === "RELEASE" ? "ReleasePool" : "UnsubscribePool", request, options);
  return reply.catch(rewordJobsRefusal);
}

/**
 * @param {Api.Pool} pool
 * @param {{ jobs: string }} values
 * @param {Options} options
 */
async function foresee(pool, values, options) {
  const [{ jobs, refund }, queues] = await Promise.all([
    send(pool, { ...drainOrForce(values), validateOnly: true }, options),
    listAll("ListQueues", "queues", nameOf(pool), options),
  ]);
  /** @param {"queuedJobs" | "runningJobs"} kind */
  const inQueues = (kind) => queues.reduce((sum, { use }) => sum + (use?.[kind] ?? 0), 0);
  const queued = inQueues("queuedJobs");
  if (jobs) return { jobs, refund, queued };
  // DeletePool's reply does not name them.
  const first = await call(
    "ListJobs",
    { ...nameOf(pool), state: ["STARTING", "RUNNING", "STOPPING"], pageSize: 20 },
    options,
  );
  const ids = first.jobs.map(({ id }) => id);
  return { jobs: ids, total: Math.max(ids.length, first.nextPageToken ? inQueues("runningJobs") : 0), queued };
}
