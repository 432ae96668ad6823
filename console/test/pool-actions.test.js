import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { signInAs } from "../src/api/access.js";
import { learnContract } from "../src/api/contract.js";
import {
  kindsOf,
  whyNotAdd,
  whyNotChange,
  whyNotConvert,
  whyNotEdit,
  whyNotRemove,
  whyNotRenew,
  whyNotResize,
  whyNotStopJobs,
} from "../src/pools/action-rules.js";

learnContract(JSON.parse(readFileSync(new URL("../../gateway/target/openapi.json", import.meta.url), "utf8")));

const as = (role) => signInAs({ memberships: [{ project: "lab", roles: [role] }] });
const metered = { project: "lab", state: "RUNNING", removalVerb: "DELETE" };
const prepaid = { ...metered, removalVerb: "UNSUBSCRIBE", term: { stage: "ACTIVE" } };
const inGrace = { ...metered, removalVerb: "RELEASE", term: { stage: "GRACE" } };
const going = { ...prepaid, state: "DELETING" };

test("the role is named before the state", () => {
  for (const whyNot of [whyNotResize, whyNotRenew, whyNotConvert, whyNotEdit]) {
    as("VIEWER");
    assert.match(whyNot(going), /needs the role/);
    as("OWNER");
    assert.equal(whyNot(going), "The pool is being removed.");
    assert.equal(whyNot(prepaid), undefined);
  }
});

test("finance resizes only by adding prepaid seats to a running term", () => {
  as("FINANCE");
  assert.equal(whyNotResize(prepaid), undefined);
  assert.match(whyNotResize(metered), /role operator or owner/);
  assert.match(whyNotResize(inGrace), /Renew it first/);
  assert.match(whyNotAdd("PAY_PER_USE", prepaid), /role operator or owner/);
  assert.equal(whyNotChange({ shrinks: false, setsEngine: false }, "lab"), undefined);
  assert.match(whyNotChange({ shrinks: true, setsEngine: false }, "lab"), /lower a count.*operator/);
  assert.match(whyNotChange({ shrinks: false, setsEngine: true }, "lab"), /engine size.*operator/);
});

test("an operator adds pay-per-use seats to any pool, and no others", () => {
  as("OPERATOR");
  assert.equal(whyNotResize(inGrace), undefined);
  assert.equal(whyNotAdd("PAY_PER_USE", inGrace), undefined);
  assert.match(whyNotAdd("PREPAID", prepaid), /role finance or owner/);
  assert.match(whyNotAdd("INVENTORY", prepaid), /platform-admin/);
});

test("a renewal needs a term, and a conversion a pay-per-use seat and no expired term", () => {
  as("OWNER");
  assert.match(whyNotRenew(metered), /no prepaid seat/);
  assert.equal(whyNotRenew(inGrace), undefined);
  assert.match(whyNotConvert(inGrace), /Renew it first/);
  const seats = kindsOf([
    { state: "FILLED", billingMode: "INVENTORY" },
    { state: "CLOSING", billingMode: "PAY_PER_USE" },
  ]);
  assert.match(whyNotConvert(metered, seats), /no pay-per-use seat/);
});

test("a removal needs the role for each kind of seat", () => {
  const mixed = { PAY_PER_USE: 1, PREPAID: 1, INVENTORY: 0 };
  as("OPERATOR");
  assert.equal(whyNotRemove(metered), undefined);
  assert.match(whyNotRemove(inGrace), /role finance or owner/);
  assert.equal(whyNotStopJobs(going), undefined);
  as("FINANCE");
  assert.match(whyNotRemove(metered), /role operator or owner/);
  assert.equal(whyNotRemove(prepaid, { ...mixed, PAY_PER_USE: 0 }), undefined);
  assert.match(whyNotRemove(prepaid, mixed), /Not all its seats are prepaid.*operator/);
  assert.equal(whyNotStopJobs(going), undefined);
  as("OWNER");
  assert.equal(whyNotRemove(prepaid, mixed), undefined);
  as("MEMBER");
  assert.match(whyNotStopJobs(going), /needs the role/);
});
