import { html, nothing } from "lit";
import { links } from "../shell/links.js";
import { count } from "../text/amounts.js";
import { plural, words } from "../text/words.js";
import { figures, section } from "../ui/layout.js";
import { TASK_COUNTS } from "./job-words.js";

/**
 * An array's counts, each of which leads to those tasks while the pool is there to list them.
 * @param {import("../shell/links.js").PoolName | undefined} pool
 * @param {string} array
 * @param {Api.Job.TaskCounts} tasks
 */
export function arrayTasks(pool, array, tasks) {
  const counts = TASK_COUNTS.map(({ field, label, states }) => ({
    label: words(label),
    value:
      pool && tasks[field] > 0
        ? html`<a
            href=${links.pool(pool, "jobs", { array, state: [...states] })}
            aria-label="${count(tasks[field])} ${label}"
            >${count(tasks[field])}</a
          >`
        : count(tasks[field]),
  }));
  return section(
    "Tasks",
    html`${figures(counts)}<small>Each task is a job, with its own log, timeline and charts.</small>`,
    pool ? html`<a href=${links.pool(pool, "jobs", { array })}>All ${plural(tasks.total, "task")}</a>` : nothing,
  );
}
