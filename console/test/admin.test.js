import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { startOfDay } from "../src/admin/days.js";
import { changesTo, offerProblem, parseMemoryBytes, sizeOf, sizeProblem } from "../src/admin/flavor-rules.js";
import { joinCommand, tunnelCommand } from "../src/admin/join-command.js";
import { flavorsFor, whyNotMove, whyNotRetire, whyNotReturn } from "../src/admin/machine-rules.js";

test("a shell reads the join command's words as they were given", () => {
  const join = { token: "a'b $c", address: "http://[::1]:8080", flavor: "", name: "it's `echo x` $HOME; *" };
  const line = joinCommand(join).replace("./tarn", `sh -c 'printf "%s\\n" "$TARN_JOIN_TOKEN" "$@"' sh`);
  assert.deepEqual(execFileSync("sh", ["-c", line], { encoding: "utf8" }).trimEnd().split("\n"), [
    ...[join.token, "agent"],
    ...["--address", join.address, "--name", join.name],
  ]);
});

test("the join command pins the certificate, where there is one", () => {
  const join = { token: "t", address: "https://head:8443", pin: "sha256:ab", flavor: "", name: "" };
  assert.match(joinCommand(join), / --pin '?sha256:ab'?$/);
});

test("only a loopback address needs a tunnel", () => {
  assert.equal(tunnelCommand("http://127.0.0.1:8100"), "ssh -N -L 8100:127.0.0.1:8100 HOST");
  assert.equal(tunnelCommand("https://127.0.0.1.example.org"), undefined);
});

test("what each state of a machine allows", () => {
  const allowedIn = (whyNot) =>
    ["PENDING", "SPARE", "IN_POOL", "QUARANTINED", "RETIRED"].filter((state) => !whyNot({ state }));
  assert.deepEqual(allowedIn(whyNotMove), ["PENDING", "SPARE", "QUARANTINED", "RETIRED"]);
  assert.deepEqual(allowedIn(whyNotRetire), ["PENDING", "SPARE", "QUARANTINED"]);
  assert.deepEqual(allowedIn(whyNotReturn), ["QUARANTINED", "RETIRED"]);
});

test("a machine is offered the flavors of its kind", () => {
  const kind = (simulated, architecture) => ({ simulated, size: { architecture } });
  const flavors = [kind(true, "x86_64"), kind(false, "x86_64"), kind(false, "aarch64")];
  assert.deepEqual(flavorsFor(kind(false, "x86_64"), flavors), [flavors[1]]);
});

test("a size is read as people type it", () => {
  for (const typed of ["512", "512Gi", " 512 gb", "0.5 TiB"]) assert.equal(parseMemoryBytes(typed), String(2 ** 39));
  for (const wrong of ["", "0", "-1", "much", "1 PB"]) assert.equal(parseMemoryBytes(wrong), undefined);
  const size = { cpus: "2.5 cores", memory: "1", accelerators: " ", model: "", architecture: "x86_64" };
  assert.deepEqual([sizeProblem(size), sizeOf(size).cpuMillis, sizeOf(size).accelerators], [undefined, 2500, 0]);
  assert.match(sizeProblem({ ...size, accelerators: "1.5" }), /accelerators/);
});

test("editing a flavor sends only what differs, and cannot take a price away", () => {
  const flavor = { hourlyPrice: "2.00", operatingSystems: ["Debian 12"] };
  const typed = { hourly: "$2", monthly: "", systems: " Debian 12\n\n" };
  assert.deepEqual(changesTo(flavor, typed), {});
  assert.deepEqual(changesTo(flavor, { ...typed, monthly: "0", systems: "" }), {
    monthlyPrice: "0",
    clearOperatingSystems: true,
  });
  assert.equal(offerProblem(typed, flavor), undefined);
  assert.match(offerProblem({ ...typed, hourly: "" }, flavor), /cannot be taken away/);
});

test("a day begins at local midnight", () => {
  assert.equal(startOfDay("2027-01-31", 1), new Date(2027, 1, 1).toISOString());
  for (const wrong of ["", "2027-02-30", "0002-01-01", "today"]) assert.equal(startOfDay(wrong), undefined);
});
