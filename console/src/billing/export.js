import { html, nothing } from "lit";
import { whyNot } from "../api/access.js";
import { download } from "../api/calls.js";
import { ask } from "../ui/dialog.js";
import { monthChoices } from "./months.js";
import { chosenPeriod } from "./period-filter.js";

/**
 * @param {string} project
 * @param {string} present the month
 */
export function exportCharges(project, present) {
  const period = chosenPeriod(present);
  const months = monthChoices(present, period.fromMonth, period.toMonth);
  return ask({
    title: `Export the charges of ${project}`,
    confirm: "Export",
    values: { ...period, everyProject: false },
    fields: (form) => html`
      <p>A CSV file with a row for each charge, in FinOps FOCUS 1.2, which cost tools and spreadsheets read.</p>
      <div class="fields">
        ${form.select("fromMonth", "From", [["", "The first charge"], ...months])}
        ${form.select("toMonth", "To", months)}
      </div>
      ${whyNot("ExportAllCosts") ? nothing : form.check("everyProject", "Include every other project")}
    `,
    incomplete: ({ fromMonth, toMonth }) => (fromMonth > toMonth ? "The first month is after the last." : undefined),
    submit: async ({ everyProject, fromMonth, toMonth }) => {
      const span = fromMonth === toMonth ? toMonth : `${fromMonth || "start"}-to-${toMonth}`;
      const file = `tarn-${everyProject ? "all-projects" : project}-${span}.csv`;
      if (everyProject) await download("ExportAllCosts", { fromMonth, toMonth }, file);
      else await download("ExportCosts", { project, fromMonth, toMonth }, file);
      return file;
    },
    done: (file) => `Exported ${file}.`,
  });
}
