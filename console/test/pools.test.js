import assert from "node:assert/strict";
import { test } from "node:test";
import { typedName, whatIsWrongWithName } from "../src/pools/pool-name.js";
import { changesOf, expectedCounts, NEW_ROW, rebased, rowsOf, whatIsWrong } from "../src/pools/seat-rows.js";
import { tagFilter, tagsIn, whatIsWrongWithTags } from "../src/pools/tag-rules.js";
import { expiresSoon, termLength } from "../src/pools/terms.js";

const [a100, cpu] = rowsOf([
  { flavor: "a100", count: 4, containerEngineGib: 200 },
  { flavor: "cpu", count: 2, containerEngineGib: 50 },
]);

test("a name is forgiven its spaces and capitals, or is told what is wrong", () => {
  assert.equal(typedName(" Lab-1 "), "lab-1");
  assert.equal(whatIsWrongWithName("lab1"), undefined);
  assert.equal(whatIsWrongWithName("a".repeat(32)), undefined);
  assert.match(whatIsWrongWithName(""), /Give the pool a name/);
  assert.match(whatIsWrongWithName("my pool"), /only the letters/);
  assert.match(whatIsWrongWithName("1lab"), /starts with a letter/);
  assert.match(whatIsWrongWithName("lab"), /this has 3/);
  assert.match(whatIsWrongWithName("a".repeat(33)), /this has 33/);
  assert.match(whatIsWrongWithName("lab-"), /end in a hyphen/);
});

test("counts and sizes are whole numbers within their limits", () => {
  assert.match(whatIsWrong([NEW_ROW]), /Choose a flavor/);
  for (const count of ["", "0", "-1", "1.5", "5001", "many"]) {
    assert.match(whatIsWrong([{ ...NEW_ROW, flavor: "cpu", count }]), /count of cpu .* from 1 to 5,000/);
  }
  for (const engine of ["", "49", "501"]) assert.match(whatIsWrong([{ ...cpu, engine }]), /from 50 to 500/);
  assert.equal(whatIsWrong([{ ...cpu, count: " 5000 ", engine: "500" }]), undefined);
  assert.match(whatIsWrong([a100, { ...cpu, count: "4997" }]), /these are 5,001/);
});

test("a resize may drop a flavor, but not the last, and an emptied field is not a zero", () => {
  assert.equal(whatIsWrong([a100, { ...cpu, count: "0" }]), undefined);
  assert.match(whatIsWrong([{ ...cpu, count: "0" }]), /remove the pool/);
  assert.match(whatIsWrong([a100, { ...cpu, count: "" }]), /from 0 to/);
});

test("a resize sends only what was changed", () => {
  assert.deepEqual(changesOf([a100, cpu]), { grows: false, shrinks: false, setsEngine: false, resources: [] });
  assert.deepEqual(changesOf([a100, { ...cpu, count: "1" }, { ...NEW_ROW, flavor: "h100" }]), {
    grows: true,
    shrinks: true,
    setsEngine: false,
    resources: [
      { flavor: "cpu", count: 1, containerEngineGib: undefined },
      { flavor: "h100", count: 1, containerEngineGib: undefined },
    ],
  });
  assert.deepEqual(changesOf([{ ...a100, engine: "50" }, cpu]), {
    grows: false,
    shrinks: false,
    setsEngine: true,
    resources: [{ flavor: "a100", count: 4, containerEngineGib: 50 }],
  });
});

test("a count that was typed as growth is a shrink once someone else has grown the pool further", () => {
  const rows = rebased(
    [{ ...a100, count: "6" }, cpu, { ...NEW_ROW, flavor: "h100" }],
    [
      { flavor: "a100", count: 8, containerEngineGib: 300 },
      { flavor: "l4", count: 3, containerEngineGib: 50 },
    ],
  );
  assert.deepEqual(
    rows.map(({ flavor, count, engine }) => [flavor, count, engine].join(" ")),
    ["a100 6 300", "cpu 0 50", "h100 1 50", "l4 3 50"],
  );
  assert.equal(changesOf(rows).shrinks, true);
  assert.deepEqual(expectedCounts(rows), { a100: 8, h100: 0 });
});

test("tags are typed one to a line, and a value may hold anything", () => {
  assert.deepEqual(tagsIn(" team = vision \r\n\nquery=a=b, c\nspot"), [
    ["team", "vision"],
    ["query", "a=b, c"],
    ["spot", ""],
  ]);
  assert.deepEqual(["team = vision", "team=", " team", ""].map(tagFilter), ["team=vision", "team", "team", ""]);
});

test("the limits on tags count characters, as the API does", () => {
  const numbered = (length) => Array.from({ length }, (_, index) => [`key${index}`, ""]);
  assert.equal(whatIsWrongWithTags(numbered(20)), undefined);
  assert.match(whatIsWrongWithTags(numbered(21)), /these are 21/);
  assert.equal(whatIsWrongWithTags([["𝄞".repeat(128), "𝄞".repeat(255)]]), undefined);
  assert.match(whatIsWrongWithTags([["k".repeat(129), ""]]), /128/);
  assert.match(whatIsWrongWithTags([["key", "v".repeat(256)]]), /255/);
  assert.match(whatIsWrongWithTags(tagsIn("=vision")), /a key/);
  assert.match(whatIsWrongWithTags(tagsIn("a=1\na=2")), /given twice/);
});

test("a term expires soon in its last week, unless it renews itself", () => {
  const term = { stage: "ACTIVE", expireTime: "2027-01-08T23:59:59Z" };
  const lastWeek = Date.parse("2027-01-02T00:00:00Z");
  assert.equal(expiresSoon({ term }, lastWeek), true);
  assert.equal(expiresSoon({ term }, Date.parse("2027-01-01T23:00:00Z")), false);
  assert.equal(expiresSoon({ term, billing: { autoRenew: true } }, lastWeek), false);
  assert.equal(expiresSoon({}, lastWeek), false);
  assert.deepEqual([1, 11, 12, 36].map(termLength), ["1 month", "11 months", "1 year", "3 years"]);
});
