import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { signInAs } from "../src/api/access.js";
import { learnContract } from "../src/api/contract.js";
import { whyNotCancel, whyNotControl, whyNotHold, whyNotRelease, whyNotSubmit } from "../src/jobs/job-rules.js";
import { memorySize, sizeOf } from "../src/jobs/job-words.js";
import { timelineSteps } from "../src/jobs/timeline-steps.js";
import { fitOf } from "../src/resources/fit.js";

learnContract(JSON.parse(readFileSync(new URL("../../gateway/target/openapi.json", import.meta.url), "utf8")));

const as = (role) => signInAs({ user: "ada", memberships: [{ project: "lab", roles: [role] }] });
const own = { state: "QUEUED", user: "ada", queue: "default", command: ["true"], script: "", runs: 0, createTime: "0" };
const anothers = { ...own, user: "bob", command: [] };

test("a job is controlled by those who were sent its command", () => {
  as("MEMBER");
  assert.equal(whyNotControl(own, "lab"), undefined);
  assert.equal(whyNotControl({ ...own, command: [], script: "true" }, "lab"), undefined);
  assert.match(whyNotCancel(anothers, "lab"), /submitted by bob\. This needs the role operator or owner/);
  as("VIEWER");
  assert.match(whyNotCancel({ ...anothers, state: "FAILED" }, "lab"), /^This needs the role member/);
  assert.match(whyNotSubmit({ project: "lab", state: "FROZEN" }), /^This needs the role member/);
});

test("and then its state decides", () => {
  as("MEMBER");
  const running = { ...own, state: "RUNNING" };
  assert.equal(whyNotHold(own, "lab"), undefined);
  assert.match(whyNotHold(running, "lab"), /Only a queued job/);
  assert.equal(whyNotHold({ ...running, tasks: { queued: 1 } }, "lab"), undefined);
  assert.equal(whyNotRelease({ ...own, held: true }, "lab"), undefined);
  assert.equal(whyNotCancel(running, "lab"), undefined);
  assert.match(whyNotCancel({ ...own, state: "TIMED_OUT" }, "lab"), /has ended/);
  assert.match(whyNotSubmit({ project: "lab", state: "FROZEN" }), /frozen/);
});

test("memory is shown in the unit that it was asked in", () => {
  const sizes = ["1536Mi", "256Mi", "15625000Ki", "500000000", "900"].map(memorySize);
  assert.deepEqual(sizes, ["1.5 GiB", "256 MiB", "16 GB", "500 MB", "900 B"]);
  assert.equal(sizeOf({ cpu: "2", memory: "1Gi", gpu: "0.5" }), "0.5 GPU, 2 CPUs, 1 GiB");
});

const change = (oldState, newState, why = "") => ({
  cause: "JobStatusChange",
  oldState,
  newState,
  time: "1",
  message: `Job j went from ${oldState} to ${newState}. ${why}`.trim(),
});
const labels = (steps) => steps.map(({ label }) => label);

test("a timeline numbers the runs, and says why one ended", () => {
  const run = [change("QUEUED", "STARTING"), change("STARTING", "RUNNING")];
  const events = [change("", "QUEUED"), ...run, change("RUNNING", "QUEUED", "Node a.b was lost."), ...run];
  const steps = timelineSteps({ ...own, state: "RUNNING", runs: 2, startTime: "1" }, events);
  assert.deepEqual(labels(steps), [
    "Submitted",
    "Placed for run 1",
    "Started",
    "Queued again",
    "Placed for run 2",
    "Started",
  ]);
  assert.equal(steps[3].detail, "Node a.b was lost.");
});

test("the job's own times stand in for events that have not come", () => {
  const ended = { ...own, state: "FAILED", runs: 1, startTime: "1", endTime: "2" };
  assert.deepEqual(labels(timelineSteps(ended, [])), ["Submitted", "Started", "Failed"]);
  assert.deepEqual(labels(timelineSteps({ ...ended, tasks: {} }, [])), ["Submitted", "First task started", "Failed"]);
});

test("a node may have room for a job that still has to wait", () => {
  const nodeGroups = [
    { cause: "WAIT_CAUSE_UNSPECIFIED", description: "has room", nodes: ["a"] },
    { cause: "CPU", description: "too few free CPUs", nodes: ["b"] },
  ];
  assert.deepEqual(fitOf({ fits: false, waitCause: "NODE_COUNT", waitReason: "needs 2 nodes", nodeGroups }), {
    starts: "later",
    reason: "Needs 2 nodes.",
    withRoom: 1,
    obstacles: new Map([
      ["a", ""],
      ["b", "too few free CPUs"],
    ]),
  });
  assert.equal(fitOf({ fits: false, waitCause: "NEVER_FITS", nodeGroups }).starts, "never");
});
