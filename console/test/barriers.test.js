import assert from "node:assert/strict";
import { test } from "node:test";
import { whyBarred } from "../src/nodes/barriers.js";

const WELL = { name: "n1", state: "AVAILABLE", removalVerb: "DELETE", operation: "", faults: [], accelerators: [{}] };
const running = (type) => ({ running: [{ id: "op", type }] });
const DRAINING = { state: "DRAINING", operation: "op" };

/** Each is the case, the deed, how its nodes and its pool differ from well ones, and the reason if it is barred. */
const CASES = [
  ["no nodes", "DRAIN", [], {}, /Select some/],
  ["the largest batch", "COMMENT", Array(1000).fill({}), {}],
  ["one node more", "COMMENT", Array(1001).fill({}), {}, /at most 1,000/],
  ["one of two nodes", "REMOVAL", [{}], { staying: 2 }],
  ["both of two nodes", "REMOVAL", [{}, {}], { staying: 2 }, /last node/],
  ["a node that is leaving, to force it", "REMOVAL", [{ state: "DELETING" }], { staying: 1 }],
  ["a node in an operation", "REMOVAL", [DRAINING], running("DRAIN")],
  ["a locked node", "REMOVAL", [{}, { name: "n2", locked: true }], {}, /^n2 is locked/],
  ["mixed verbs", "REMOVAL", [{}, { removalVerb: "RELEASE" }], {}, /Delete and Release/],
  ["a node that is leaving", "REBOOT", [{ state: "DELETING" }], {}, /is leaving/],
  ["a draining node", "REBOOT", [DRAINING], running("DRAIN"), /busy with a drain/],
  ["a draining node", "RESUME", [DRAINING], running("DRAIN")],
  ["a node that drains for a reset", "RESUME", [DRAINING], running("RESET"), /busy with a reset/],
  ["a node in service", "RESUME", [{}], {}, /not drained/],
  ["a paused node", "RESET", [{ state: "PAUSED" }], {}, /is paused, and only an available/],
  ["an abnormal node", "RESET", [{ state: "ABNORMAL" }], {}, /Reboot or replace/],
  ["an abnormal node", "REPLACE", [{ state: "ABNORMAL" }], {}],
  ["a frozen node", "REPLACE", [{ state: "FROZEN" }], {}, /Renew/],
  ["a frozen node", "DRAIN", [{ state: "FROZEN" }], {}],
  ["a replacement elsewhere", "RESET", [{}], running("REPLACE"), /A replacement is running/],
  ["a replacement elsewhere", "REPLACE", [{}], running("REPLACE")],
  ["a reset elsewhere", "DRIVER_UPGRADE", [{}], running("RESET"), /A reset is running/],
  ["no accelerators", "DRIVER_UPGRADE", [{ accelerators: [] }], {}, /no accelerators/],
  ["a silent node", "DRIVER_UPGRADE", [{ faults: [{ kind: "AGENT_LOST" }] }], {}, /silent/],
  ["locked nodes", "LOCK", [{ locked: true }], {}, /locked already/],
  ["some locked nodes", "UNLOCK", [{ locked: true }, {}], {}],
];

for (const [name, deed, nodes, pool, reason] of CASES) {
  test(`${deed} with ${name} is ${reason ? "barred" : "allowed"}`, () => {
    const why = whyBarred(
      deed,
      nodes.map((node) => ({ ...WELL, ...node })),
      { running: [], ...pool },
    );
    if (reason) assert.match(why, reason);
    else assert.equal(why, undefined);
  });
}
