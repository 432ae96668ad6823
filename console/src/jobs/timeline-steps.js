/** A job's history, from its events and its own times. Events come a moment late, and an array has few. */

/** @typedef {{ time: string, state: string, label: string, detail: string }} Step */

const LABELS = /** @type {Record<string, string>} */ ({
  STARTING: "Placed",
  RUNNING: "Started",
  STOPPING: "Told to stop",
  SUCCEEDED: "Succeeded",
  FAILED: "Failed",
  CANCELLED: "Cancelled",
  TIMED_OUT: "Timed out",
});

/**
 * @param {Api.Job} job
 * @param {readonly Api.Event[]} events all that there are of it, oldest first
 * @returns {Step[]}
 */
export function timelineSteps(job, events) {
  const changes = events.filter(({ cause, oldState }) => cause === "JobStatusChange" && oldState && !job.tasks);
  let run = 0;
  const told = changes.map(({ time = "", newState: state, message }) => {
    if (state === "STARTING") run++;
    const label = state === "QUEUED" ? "Queued again" : (LABELS[state] ?? state);
    const numbered = state === "STARTING" && job.runs > 1 ? `${label} for run ${run}` : label;
    // The first sentence says only what the label does, and a new run repeats why the last one ended.
    const detail = ["STARTING", "RUNNING"].includes(state) ? "" : message.replace(/^.*?\.(\s+|$)/, "");
    return { time, state, label: numbered, detail };
  });
  /** @type {(time: string | undefined, state: string) => Step[]} */
  const untold = (time, state) =>
    time && !told.some((step) => step.state === state) ? [{ time, state, label: LABELS[state], detail: "" }] : [];
  return [
    {
      time: job.createTime ?? "",
      state: "QUEUED",
      label: "Submitted",
      detail: `By ${job.user}, to queue ${job.queue}.`,
    },
    ...told,
    ...(job.tasks && job.startTime
      ? [{ time: job.startTime, state: "RUNNING", label: "First task started", detail: "" }]
      : untold(job.startTime, "RUNNING")),
    ...untold(job.endTime, job.state),
  ];
}
