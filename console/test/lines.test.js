import assert from "node:assert/strict";
import { test } from "node:test";
import { columnsOf } from "../src/monitoring/lines.js";

const time = (seconds) => new Date(seconds * 1000).toISOString();

test("a period in which nothing was measured is a gap, and a zero is not", () => {
  const points = [
    { time: time(60), value: 0 },
    { time: time(90), value: 7 },
  ];
  assert.deepEqual(columnsOf({ startTime: time(60), endTime: time(120), period: "15s" }, [{ points }]), [
    [60, 75, 90, 105],
    [0, null, 7, null],
  ]);
});
