import assert from "node:assert/strict";
import { test } from "node:test";
import { links } from "../src/shell/links.js";
import { withQuery } from "../src/shell/location.js";
import { match } from "../src/shell/routes.js";

const at = { project: "lab", pool: "main" };

test("every link leads to a page, which is given what the link named", () => {
  for (const [link, section, parts] of [
    [links.pools("lab"), "pools", { project: "lab" }],
    [links.pool(at, "jobs"), "pools", { ...at, tab: "jobs" }],
    [links.node(at, "gpu-1.example"), "pools", { ...at, node: "gpu-1.example" }],
    [links.job(at, "k3j_17"), "pools", { ...at, job: "k3j_17" }],
    [links.record(at, "x1"), "pools", { ...at, operation: "x1" }],
    [links.resources("lab"), "resources", { project: "lab", tab: "free" }],
    [links.billing("lab", "orders"), "billing", { project: "lab", tab: "orders" }],
    [links.admin("lab"), "admin", { project: "lab" }],
  ]) {
    assert.deepEqual([match(link).section, match(link).parts], [section, parts]);
  }
  assert.equal(match("/projects/lab/nothing"), undefined);
});

test("a change of filters keeps the others, and drops empty ones", () => {
  assert.equal(withQuery("/p?a=1&b=2&c=3", { b: "", c: ["x&y", "z"] }), "/p?a=1&c=x%26y&c=z");
  assert.equal(withQuery("/p?a=1", { a: undefined }), "/p");
});
