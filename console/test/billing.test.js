import assert from "node:assert/strict";
import { test } from "node:test";
import { budgetProblem, parseThresholds, standing } from "../src/billing/budget-rules.js";
import { minus, parseAmount, sum } from "../src/billing/decimals.js";
import { addMonths, monthChoices, periodName, periodOf } from "../src/billing/months.js";
import { orderLines, spendBy, tagKeys } from "../src/billing/spend.js";

test("sums are exact", () => {
  assert.equal(sum(["0.1", "0.2"]), "0.3");
  assert.equal(sum(["999999999999.99999999", "0.00000002"]), "1000000000000.00000001");
  assert.equal(sum(["-0.50", "0.25"]), "-0.25");
  assert.deepEqual([sum([]), sum(["100.00"]), minus("1", "-2.5"), minus("1", "2.5")], ["0", "100", "3.5", "-1.5"]);
});

test("an amount is read as people type it", () => {
  const typed = {
    " 12 ": "12",
    "$1,200.50": "1200.50",
    "1 200,5 eur": "1200.5",
    ".5": "0.5",
    "0,125": "0.125",
    "7.": "7",
  };
  assert.deepEqual(Object.keys(typed).map(parseAmount), Object.values(typed));
  for (const wrong of ["", "-1", "1e3", "5k", "1.2.3", "1,23,4", "1.200,50", "0.123456789", "ten"]) {
    assert.equal(parseAmount(wrong), undefined, wrong);
  }
});

test("a period is a month, a range in either order, or else the present month", () => {
  const period = (asked) => periodName(periodOf({ month: "", from: "", to: "", ...asked }, "2027-01"));
  assert.equal(period({}), "January 2027");
  assert.equal(period({ month: "2026-13" }), "January 2027");
  assert.equal(period({ month: "2026-3", from: "2025-01" }), "March 2026");
  assert.equal(period({ from: "2026-11" }), "November 2026 to January 2027");
  assert.equal(period({ from: "2026-06", to: "2026-02" }), "February 2026 to June 2026");
});

test("months", () => {
  assert.deepEqual([addMonths("2027-01", -1), addMonths("2027-12", 1)], ["2026-12", "2028-01"]);
  assert.deepEqual(monthChoices("2027-01", "2020-05").at(-1), ["2020-05", "May 2020"]);
});

test("a budget's thresholds, problems and standing", () => {
  assert.deepEqual(parseThresholds("50%, 80 and 100 %; 80"), [50, 80, 100]);
  for (const wrong of ["0", "1001", "half", "7.5", "1 2 3 4 5 6 7 8 9 10 11"])
    assert.equal(parseThresholds(wrong), undefined);
  assert.equal(budgetProblem({ amount: "5,000", thresholds: "" }), undefined);
  assert.match(budgetProblem({ amount: "lots", thresholds: "" }), /amount must be/);
  assert.deepEqual(
    ["79", "99.99999999", "100.00"].map((spent) => standing(spent, "100")),
    ["within", "near", "reached"],
  );
});

test("spend is summed by name, the largest first", () => {
  const cost = (pool, amount) => ({
    pool,
    usage: amount,
    purchases: "0",
    refunds: "0",
    adjustments: "0",
    total: { amount },
  });
  const rows = spendBy([cost("a", "9"), cost("b", "5.1"), cost("c", "-2"), cost("b", "5.2")], (each) => each.pool);
  assert.deepEqual(
    rows.map(({ name, total }) => `${name} ${total}`),
    ["b 10.3", "a 9", "c -2"],
  );
});

test("the tag with the most values is offered first", () => {
  assert.deepEqual(tagKeys([{ tags: { team: "a", env: "b" } }, { tags: { team: "c", env: "b", app: "" } }]), [
    "team",
    "app",
    "env",
  ]);
});

test("an order has a line for each flavor and period", () => {
  const charge = (flavor, periodStart) => ({ flavor, periodStart, amount: "0.10" });
  const lines = orderLines([charge("a", "1"), charge("a", "1"), charge("a", "1"), charge("a", "2"), charge("b", "1")]);
  assert.deepEqual(
    lines.map(({ each, seats, total }) => `${each.flavor} ${seats} ${total}`),
    ["a 3 0.3", "a 1 0.1", "b 1 0.1"],
  );
});
