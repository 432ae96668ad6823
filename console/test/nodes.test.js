import assert from "node:assert/strict";
import { test } from "node:test";
import { measured } from "../src/nodes/accelerator-readings.js";
import { nameBatches } from "../src/nodes/name-batches.js";
import { ownComment } from "../src/nodes/node-words.js";
import { paceOf } from "../src/nodes/pace.js";
import { slotsByJob } from "../src/nodes/slots.js";

test("a job's slots fold into runs, and jobs may share a slot", () => {
  const jobs = ["a/10", "a/0", "a/1", "a/2", "b_7/2", "a/9", "a/5"];
  assert.deepEqual(slotsByJob({ jobs, jobIds: ["a", "b_7", "c"] }), [
    { job: "a", slots: 6, ranges: ["0-2", "5", "9-10"] },
    { job: "b_7", slots: 1, ranges: ["2"] },
    { job: "c", slots: 0, ranges: [] },
  ]);
});

test("how many at a time is a number or a percentage, however it is typed", () => {
  assert.deepEqual(paceOf({ pace: " 3 ", unit: "nodes" }), { maxCount: 3 });
  assert.deepEqual(paceOf({ pace: "1,000", unit: "nodes" }), { maxCount: 1000 });
  assert.deepEqual(paceOf({ pace: "100", unit: "percent" }), { maxPercent: 100 });
  assert.deepEqual(paceOf({ pace: "25 %", unit: "nodes" }), { maxPercent: 25 });
});

test("a pace that cannot be read says what is wanted", () => {
  for (const pace of ["", "0", "-1", "1.5", "1,5", "two", "1e3", "99999999999"]) {
    assert.match(paceOf({ pace, unit: "nodes" }).problem, /whole number, at least 1/, pace);
  }
  for (const pace of ["", "0", "101", "12.5%"]) {
    assert.match(paceOf({ pace, unit: "percent" }).problem, /from 1 to 100/, pace);
  }
});

test("a thousand of the longest names go in order, in URLs that fit", () => {
  const names = Array.from({ length: 1000 }, (_, index) => `${index}`.padStart(63, "n"));
  const batches = nameBatches(names);
  assert.deepEqual(batches.flat(), names);
  assert.ok(batches.every((batch) => `${new URLSearchParams(batch.map((name) => ["node", name]))}`.length <= 15_000));
  assert.deepEqual(nameBatches([]), []);
});

test("Tarn's own words are not taken for an operator's comment", () => {
  assert.equal(ownComment({ comment: "It is drained.", stateReason: "It is drained." }), "");
  assert.equal(ownComment({ comment: "Its disk is full. Ticket 7", stateReason: "Its disk is full." }), "Ticket 7");
  assert.equal(ownComment({ comment: "Ticket 7", stateReason: "" }), "Ticket 7");
  assert.equal(ownComment({ comment: "Fan. It is drained.", stateReason: "It is drained." }), "Fan. It is drained.");
});

test("a reading follows its accelerator's UUID when indexes shift", () => {
  const node = {
    accelerators: [
      { index: 0, uuid: "gone", missing: true },
      { index: 1, uuid: "kept" },
    ],
    faults: [{ accelerator: "gone", message: "It is missing." }],
  };
  const reading = { index: 0, uuid: "kept", runIds: ["run-1"], problem: "" };
  const runs = [
    { runId: "run-1", job: "a" },
    { runId: "run-2", job: "b" },
  ];
  assert.deepEqual(
    measured(node, { accelerators: [reading], runs }).map((row) => [row.reading, row.jobs, row.problem]),
    [
      [undefined, [], "It is missing."],
      [reading, ["a"], ""],
    ],
  );
  assert.equal(measured(node, undefined)[1].reading, undefined);
});
