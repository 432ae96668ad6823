import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { signInAs, whyNot } from "../src/api/access.js";
import { call } from "../src/api/calls.js";
import { learnContract, toHttp } from "../src/api/contract.js";
import { ServerEvents } from "../src/api/server-events.js";

learnContract(JSON.parse(readFileSync(new URL("../../gateway/target/openapi.json", import.meta.url), "utf8")));

test("a request's fields go in the path, and the rest in the query", () => {
  const request = { project: "lab", pool: "main", condition: ["IDLE", "FREE"], name: "a&b #1", orderBy: "" };
  assert.deepEqual(toHttp("ListNodes", { ...request, pageToken: undefined }), {
    verb: "GET",
    url: "/v1/projects/lab/pools/main/nodes?condition=IDLE&condition=FREE&name=a%26b+%231",
  });
});

test("or in the body, and a name cannot leave its place in the path", () => {
  assert.deepEqual(toHttp("SetMember", { project: "lab", user: "../x?y", roles: ["OWNER"] }), {
    verb: "PUT",
    url: "/v1/projects/lab/members/..%2Fx%3Fy",
    body: '{"roles":["OWNER"]}',
  });
});

test("a role counts only in its own project", () => {
  signInAs({ memberships: [{ project: "lab", roles: ["OPERATOR"] }] });
  assert.equal(whyNot("DeleteNodes", "lab"), undefined);
  assert.equal(whyNot("ListFlavors"), undefined);
  assert.match(whyNot("DeleteNodes", "other"), /role operator or owner in project other/);
  assert.match(whyNot("UnsubscribeNodes", "lab"), /role finance or owner in project lab/);
  assert.equal(whyNot("ApproveMachine"), "Only a platform-admin may do this.");
});

test("a billing-reader reads billing alone, and a platform-admin may do all", () => {
  signInAs({ billingReader: true, memberships: [] });
  assert.equal(whyNot("ListCharges", "lab"), undefined);
  assert.match(whyNot("ListPools", "lab"), /needs the role/);
  signInAs({ platformAdmin: true, memberships: [] });
  assert.equal(whyNot("JOBS_MANAGE", "lab"), undefined);
});

test("server-sent events are the same wherever the network cuts them", () => {
  const text = 'id: 1\ndata: {"text":"a\\n\\ndata: b"}\n\n: keep-alive\n\nevent: end\ndata: {}\n\n';
  for (let first = 0; first <= text.length; first++) {
    for (let second = first; second <= text.length; second++) {
      const events = new ServerEvents();
      const pieces = [text.slice(0, first), text.slice(first, second), text.slice(second)];
      assert.deepEqual(
        pieces.flatMap((piece) => events.read(piece)),
        [
          { name: "message", data: { text: "a\n\ndata: b" } },
          { name: "end", data: {} },
        ],
      );
    }
  }
});

test("a request that is sent again has the key that it had, whatever came between", async (context) => {
  const { mock } = context.mock.method(globalThis, "fetch", async () => new Response("", { status: 503 }));
  const keys = new Map();
  for (const months of [1, 2, 1]) {
    await assert.rejects(call("RenewPool", { project: "lab", pool: "main", months }, { keys }), { uncertain: true });
  }
  const [first, other, again] = mock.calls.map((sent) => sent.arguments[1].headers.get("Idempotency-Key"));
  assert.equal(again, first);
  assert.notEqual(other, first);
});
