import assert from "node:assert/strict";
import { test } from "node:test";
import { bytes, bytesOf, money, units } from "../src/text/amounts.js";
import { duration, relativeTime } from "../src/text/times.js";
import { plural, some, words } from "../src/text/words.js";

test("amounts", () => {
  assert.deepEqual([0, 1, 250, 12_500, "1536000"].map(units), ["0", "0.001", "0.25", "12.5", "1,536"]);
  assert.deepEqual([0, 1023, 1536, "17179869184"].map(bytes), ["0 B", "1,023 B", "1.5 KiB", "16 GiB"]);
  assert.equal(bytesOf(2 ** 31, 2 ** 36), "2 / 64 GiB");
  assert.equal(bytesOf(2 ** 28, 2 ** 36), "256 MiB / 64 GiB");
});

test("money is rounded as a decimal, to its currency's minor unit", () => {
  assert.equal(money({ amount: "1.005", currency: "USD" }), "$1.01");
  assert.equal(money({ amount: "9007199254740993.10", currency: "USD" }), "$9,007,199,254,740,993.10");
  assert.equal(money({ amount: "-446.5", currency: "JPY" }), "-¥447");
  assert.equal(money({ amount: "0.00027778", currency: "EUR" }, { exact: true }), "€0.00027778");
});

test("lengths of time", () => {
  assert.deepEqual(
    [-1, 59, 60, 5400, 86_460].map((seconds) => duration(seconds)),
    ["0 s", "59 s", "1 min", "1 h 30 min", "1 d"],
  );
  const now = Date.parse("2027-01-01T12:00:00Z");
  assert.equal(relativeTime("2027-01-01T11:54:30Z", now), "5 min ago");
  assert.equal(relativeTime("2027-01-01T14:10:00Z", now), "in 2 h 10 min");
});

test("words", () => {
  assert.deepEqual(["TIMED_OUT", "PAY_PER_USE"].map(words), ["Timed out", "Pay-per-use"]);
  assert.deepEqual([plural(1, "node"), plural(5000, "node")], ["1 node", "5,000 nodes"]);
  assert.equal(some(["a", "b", "c", "d"], 2), "a, b and 2 more");
});
