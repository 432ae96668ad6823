import assert from "node:assert/strict";
import { test } from "node:test";
import { mostUrgentFirst, whyNotCancel } from "../src/operations/record-rules.js";
import { progressOf } from "../src/operations/wording.js";

const NODES = [
  { node: "done", state: "SUCCEEDED", step: "DONE" },
  { node: "waiting", state: "RUNNING", step: "WAITING_FOR_TURN" },
  { node: "working", state: "RUNNING", step: "WIPING" },
  { node: "failed", state: "FAILED", step: "REBOOTING" },
];

test("failed nodes come first, and then those being worked on", () => {
  assert.deepEqual(
    mostUrgentFirst(NODES).map(({ node }) => node),
    ["failed", "working", "done", "waiting"],
  );
});

test("only a node that succeeded counts as done", () => {
  assert.equal(progressOf([...NODES, { state: "CANCELLED" }]).text, "1 of 5 done, 1 failed, 1 cancelled");
});

test("only a running operation that is no removal can be cancelled, and once", () => {
  const reset = { type: "RESET", state: "RUNNING", cancelCause: "" };
  assert.equal(whyNotCancel(reset), undefined);
  assert.match(whyNotCancel({ ...reset, state: "FAILED" }), /has ended/);
  assert.match(whyNotCancel({ ...reset, type: "REMOVAL" }), /removal cannot/);
  assert.match(whyNotCancel({ ...reset, cancelCause: "By ann." }), /has been cancelled/);
});
