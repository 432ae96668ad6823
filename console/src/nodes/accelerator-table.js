import { html, nothing } from "lit";
import { whyNot } from "../api/access.js";
import { links } from "../shell/links.js";
import { bytes, bytesOf, count, percent } from "../text/amounts.js";
import { button } from "../ui/actions.js";
import { badge, meter, NONE } from "../ui/marks.js";
import { table } from "../ui/table.js";
import { measured } from "./accelerator-readings.js";
import { whyBarred } from "./barriers.js";
import { named } from "./node-marks.js";
import { switchAccelerator } from "./operation-dialogs.js";

/** @typedef {import("./accelerator-readings.js").Measured} Measured */

/**
 * @param {Api.Node} node
 * @param {Api.Reading | undefined} latest
 * @param {import("./barriers.js").Surroundings} surroundings
 */
export function acceleratorTable(node, latest, surroundings) {
  /** @param {Measured} row */
  const action = ({ device }) => {
    const label = device.disabled ? "Enable" : "Disable";
    return button({
      label,
      name: `${label} accelerator ${device.index}`,
      why:
        whyNot(`${label}Accelerator`, node.project) ??
        whyBarred(device.disabled ? "ENABLE_ACCELERATOR" : "DISABLE_ACCELERATOR", [node], surroundings),
      run: () => switchAccelerator({ project: node.project, pool: node.pool, nodes: [node.name] }, device),
    });
  };
  /** @param {Measured} row */
  const jobs = (row) =>
    row.jobs.length === 0
      ? NONE
      : html`<div class="slots">
          ${row.jobs.map((job) => html`<a class="code" href=${links.job(node, job)}>${job}</a>`)}
        </div>`;
  return table({
    label: "Accelerators",
    rows: measured(node, latest),
    key: (row) => row.key,
    empty: nothing,
    columns: [
      { label: "Accelerator", cell: ({ device }) => `#${device.index}` },
      { label: "Model", minor: true, cell: ({ device }) => html`${device.model}<small>${device.uuid}</small>` },
      { label: "Utilisation", cell: (row) => named("Utilisation", utilisation(row)) },
      { label: "Memory", cell: (row) => named("Memory", memory(row)) },
      { label: "Temperature", kind: "number", cell: (row) => named("Temperature", temperature(row)) },
      { label: "Power", kind: "number", minor: true, cell: power },
      { label: "Health", cell: health },
      { label: "Jobs", cell: jobs },
      { label: "Actions", kind: "actions", cell: action },
    ],
  });
}

/** @param {Measured} row */
function utilisation({ reading }) {
  const busy = reading?.utilizationPercent;
  return busy === undefined ? NONE : meter(busy, 100, percent(busy));
}

/** @param {Measured} row */
function memory({ reading }) {
  const { memoryUsedBytes: used, memoryTotalBytes: total } = reading ?? {};
  if (used === undefined) return NONE;
  return total === undefined ? bytes(used) : meter(Number(used), Number(total), bytesOf(used, total));
}

/** @param {Measured} row */
function temperature({ reading }) {
  const { temperatureCelsius: now, slowdownTemperatureCelsius: slowdown = Infinity } = reading ?? {};
  if (now === undefined) return NONE;
  return now >= slowdown ? badge(`${count(now)} °C, too hot`, "warning") : `${count(now)} °C`;
}

/** @param {Measured} row */
function power({ reading }) {
  const { powerWatts: now, powerLimitWatts: limit } = reading ?? {};
  if (now === undefined) return NONE;
  return limit === undefined ? `${count(now)} W` : `${count(now)} / ${count(limit)} W`;
}

/** @param {Measured} row */
function health({ device, reading, problem }) {
  const faulty = problem !== "" || reading?.healthy === false;
  const marks = [
    ...(device.disabled ? [badge("Disabled", "quiet")] : []),
    ...(device.missing || faulty ? [badge(device.missing ? "Missing" : "Faulty", "danger")] : []),
  ];
  if (marks.length === 0) return reading?.healthy ? badge("Healthy", "good") : NONE;
  return html`<div class="chips">${marks}</div>
    ${problem ? html`<small class="problem">${problem}</small>` : nothing}`;
}
