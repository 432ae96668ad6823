import { html, nothing } from "lit";
import { parameter, setParameters } from "../shell/location.js";
import { dropdown } from "../ui/controls.js";
import { addMonths, monthChoices, parseMonth, periodOf } from "./months.js";

/** @param {string} present the month, in the zone that Tarn bills in */
export function chosenPeriod(present) {
  return periodOf({ month: parameter("month"), from: parameter("from"), to: parameter("to") }, present);
}

/** The URL's `month`, or its `from` and `to`. @param {string} present */
export function periodFilter(present) {
  const { fromMonth: from, toMonth: to } = chosenPeriod(present);
  const isRange = !parseMonth(parameter("month")) && ["from", "to"].some((end) => parseMonth(parameter(end)));
  const choices = monthChoices(present, from, to);
  /** @type {(from: string, to: string) => void} */
  const setRange = (from, to) => setParameters({ month: "", from, to });
  return html`
    ${dropdown({
      label: "Period",
      value: isRange ? "range" : to,
      choices: [["range", "A range of months"], ...choices],
      onChange: (month) =>
        month === "range" ? setRange(addMonths(to, -2), to) : setParameters({ month, from: "", to: "" }),
    })}
    ${
      isRange
        ? [
            dropdown({
              label: "From",
              value: from,
              choices,
              onChange: (first) => setRange(first, first > to ? first : to),
            }),
            dropdown({
              label: "To",
              value: to,
              choices,
              onChange: (last) => setRange(last < from ? last : from, last),
            }),
          ]
        : nothing
    }
  `;
}
