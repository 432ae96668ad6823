/** A node's values, as its row and its page both show them. */
import { html, nothing } from "lit";
import { links } from "../shell/links.js";
import { bytesOf, units } from "../text/amounts.js";
import { some } from "../text/words.js";
import { icon } from "../ui/icons.js";
import { meter, NONE, simulated } from "../ui/marks.js";

/** @param {Api.Node} node */
export function traits(node) {
  return html`${node.locked ? html`<span class="chip outline" title="Locked against removal">${icon("lock")}locked</span>` : nothing}
  ${node.standby ? html`<span class="chip outline">standby</span>` : nothing} ${simulated(node.simulated)}`;
}

/** Of CPUs or accelerators. @param {Api.Node.Millis | undefined} millis */
export function unitsMeter(millis) {
  return millis?.physical ? meter(millis.used, millis.total, `${units(millis.used)} / ${units(millis.total)}`) : NONE;
}

/** @param {Api.Node.Bytes | undefined} memory */
export function memoryMeter(memory) {
  return memory ? meter(Number(memory.used), Number(memory.total), bytesOf(memory.used, memory.total)) : NONE;
}

/**
 * `jobid/cpu_no`, leading to the job.
 * @param {import("../shell/links.js").PoolName} pool
 * @param {{ job: string, ranges: string[] }} held
 * @param {number} [most] ranges to show
 */
export function slotsLink(pool, { job, ranges }, most = Infinity) {
  const slots = [...ranges.slice(0, most), ...(ranges.length > most ? ["…"] : [])].join(",");
  return html`<a class="code" href=${links.job(pool, job)}>${job}${slots && `/${slots}`}</a>`;
}

/** For a dialog, whose title names a single node. @param {readonly string[]} names */
export function nodeNames(names) {
  return names.length > 1 ? html`<p class="muted">${some(names, 10)}</p>` : nothing;
}

/**
 * A cell that says what it is where its table has no headings, on a narrow screen.
 * @param {string} name
 * @param {unknown} value
 */
export function named(name, value) {
  return html`<small class="cell-name" aria-hidden="true">${name}</small>${value}`;
}
