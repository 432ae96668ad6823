import { html, nothing } from "lit";
import { whyNot } from "../api/access.js";
import { call } from "../api/calls.js";
import { money, percent } from "../text/amounts.js";
import { some } from "../text/words.js";
import { button } from "../ui/actions.js";
import { ask } from "../ui/dialog.js";
import { section } from "../ui/layout.js";
import { badge, meter } from "../ui/marks.js";
import { budgetProblem, parseThresholds, standing } from "./budget-rules.js";
import { isZero, minus, parseAmount } from "./decimals.js";
import { monthName } from "./months.js";

const STANDINGS = /** @type {const} */ ({
  within: ["Within budget", "good"],
  near: ["Nearly spent", "warning"],
  reached: ["Budget reached", "danger"],
});

/**
 * @param {string} project
 * @param {Api.Budget} budget
 */
export function budgetSection(project, budget) {
  const { limit, spent } = budget;
  const why = whyNot("SetBudget", project);
  const content =
    limit && spent
      ? progress(budget, spent, limit)
      : html`<p class="muted">There is no budget. Set one to be warned as a month's charges near it.</p>`;
  return section(
    `Budget for ${monthName(budget.month)}`,
    html`<div class="card stack tight budget">${content}</div>`,
    html`${button({ label: limit ? "Change budget" : "Set budget", why, run: () => setBudget(project, budget) })}
    ${limit ? button({ label: "Remove budget", why, run: () => removeBudget(project) }) : nothing}`,
  );
}

/**
 * @param {Api.Budget} budget
 * @param {Api.Money} spent
 * @param {Api.Money} limit
 */
function progress({ thresholdPercents, refuseOverLimit }, spent, limit) {
  const [label, tone] = STANDINGS[standing(spent.amount, limit.amount)];
  const left = minus(limit.amount, spent.amount);
  const rest = `${money({ ...limit, amount: left.replace("-", "") })} ${left.startsWith("-") ? "over" : "left"}`;
  const share = isZero(limit.amount) ? "" : ` (${percent((100 * Number(spent.amount)) / Number(limit.amount))})`;
  const figures = html`<span class="row">
    <span><b>${money(spent)}</b> of ${money(limit)}${share}</span>${badge(label, tone)}
    <span class="row end">${rest}</span>
  </span>`;
  return html`
    ${meter(Math.max(0, Number(spent.amount)), Number(limit.amount), figures, tone)}
    <small>
      Billing systems and webhooks are warned at
      ${some(
        thresholdPercents.map((each) => `${each}%`),
        10,
      )}.
      ${refuseOverLimit ? "New seats that would pass it are refused." : "Nothing is refused for passing it."}
    </small>
  `;
}

/**
 * @param {string} project
 * @param {Api.Budget} budget
 */
function setBudget(project, { limit, spent, thresholdPercents, refuseOverLimit }) {
  return ask({
    title: `Set the budget of ${project}`,
    confirm: "Save",
    values: {
      amount: limit?.amount ?? "",
      thresholds: (limit ? thresholdPercents : [50, 80, 100]).join(", "),
      refuseOverLimit,
    },
    fields: (form) => html`
      ${form.text("amount", `Amount for each month (${spent?.currency})`, {
        hint: spent && `${money(spent)} has been charged so far this month.`,
      })}
      ${form.text("thresholds", "Warn at (%)", { hint: "Each brings one warning a month.", placeholder: "50, 80, 100" })}
      ${form.check(
        "refuseOverLimit",
        html`<span>Refuse new seats over the budget<small>Seats that exist go on, and can be renewed.</small></span>`,
      )}
    `,
    incomplete: budgetProblem,
    submit: ({ amount, thresholds, refuseOverLimit }, options) =>
      call(
        "SetBudget",
        { project, amount: parseAmount(amount), thresholdPercents: parseThresholds(thresholds), refuseOverLimit },
        options,
      ),
    done: (saved) => saved.limit && `The budget is ${money(saved.limit)} a month.`,
  });
}

/** @param {string} project */
function removeBudget(project) {
  return ask({
    title: `Remove the budget of ${project}`,
    confirm: "Remove",
    danger: true,
    values: {},
    fields: () => html`<p>There will be no more warnings, and no seat will be refused for its cost.</p>`,
    submit: (_, options) => call("SetBudget", { project }, options),
    done: () => "Removed the budget.",
  });
}
