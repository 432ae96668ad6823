import assert from "node:assert/strict";
import { test } from "node:test";
import { commandLine, readCommand } from "../src/jobs/command-line.js";
import { readMemory, readMillis, readTimeLimit } from "../src/jobs/typed-amounts.js";
import { NO_JOB, readJob } from "../src/jobs/typed-job.js";

const job = (typed) => readJob({ ...NO_JOB, command: "true", ...typed }, ["TRAINING", "NOTEBOOK"]);

test("a plain command is its words, with quotes taken off", () => {
  const cases = {
    "  sleep   60\n": ["sleep", "60"],
    [String.raw`echo "a b" 'c $d | e' f\ g "" x"y"'z'`]: ["echo", "a b", "c $d | e", "f g", "", "xyz"],
    [String.raw`echo "\$5 \"q\" \n"`]: ["echo", String.raw`$5 "q" \n`],
    "python train.py --lr=0.1 a#b a~b": ["python", "train.py", "--lr=0.1", "a#b", "a~b"],
  };
  for (const [text, command] of Object.entries(cases)) assert.deepEqual(readCommand(text), { command }, text);
});

test("one that needs a shell is a script", () => {
  const texts = ["a | b", "a>f", "a; b", "a && b", 'echo "$HOME"', "echo `id`", "ls *.py", "ls ~", "A=1 env", "exit 3"];
  for (const text of [...texts, "a\nb", "a # it's"]) assert.deepEqual(readCommand(text), { script: `${text}\n` });
});

test("a command that cannot be read says why", () => {
  assert.throws(() => readCommand(" \n"), /Type the command/);
  assert.throws(() => readCommand("echo it's"), /has a ' that is not closed/);
  assert.throws(() => readCommand("echo \\"), /ends in a backslash/);
});

test("a command that is shown reads back as the same words", () => {
  const command = ["echo", "", "it's", "$(id)", "a b", "*", "#x", "\\"];
  assert.deepEqual(readCommand(commandLine(command)), { command });
});

test("memory is decimal or binary as the command has it, and needs a unit", () => {
  const cases = { "16 GB": "16G", "16g": "16G", " 1.5 gib ": "1.5Gi", "512Mi": "512Mi", 2097152: "2097152" };
  for (const [text, size] of Object.entries(cases)) assert.equal(readMemory(text), size);
  assert.throws(() => readMemory("16"), /needs a unit, as in 16 MiB or 16 GiB/);
  assert.throws(() => readMemory("0G"), /more than 0/);
  for (const text of ["-1G", "1,5G", "lots", "16 GX"]) assert.throws(() => readMemory(text), /must be a size/);
});

test("CPUs are counted in exact thousandths", () => {
  const cases = { 4: 4000, ".5": 500, "500m": 500, 1.001: 1001, "2 Cores": 2000 };
  for (const [text, millis] of Object.entries(cases)) assert.equal(readMillis("CPUs", text), millis);
  assert.throws(() => readMillis("CPUs", "0.0001"), /finer/);
  assert.throws(() => readMillis("CPUs", "-1"), /CPUs must be a number/);
});

test("a time limit has units or is on a clock", () => {
  for (const text of ["1.5h", "90 min", "01:30:00", "1H30M", "1 hour and 30 minutes", "5400s", "0-01:30:00"]) {
    assert.equal(readTimeLimit(text), 5400, text);
  }
  assert.equal(readTimeLimit("1.1h"), 3960);
  assert.equal(readTimeLimit("2-00:00:01"), 172_801);
  assert.throws(() => readTimeLimit("90"), /needs a unit/);
  assert.throws(() => readTimeLimit("0s"), /from 1 second/);
  for (const text of ["1:30", "1 month", "-1h", "1h30", "1,5h"])
    assert.throws(() => readTimeLimit(text), /such as/, text);
});

test("what is left empty is left to the API", () => {
  assert.deepEqual(JSON.parse(JSON.stringify(job({ cpus: " ", gpus: "0" }))), {
    command: ["true"],
    name: "",
    queue: "",
    exclusive: false,
    environment: {},
    resources: { gpuModels: [] },
  });
});

test("a whole job is in the API's spelling", () => {
  const typed = { cpus: "500m", memory: "2 GiB", gpus: "2", model: "a100 80gb, h100,", nodes: " 3", limit: "2h" };
  const environment = "A=1\n\n# note\nexport B = 'x = y'\nC=";
  assert.deepEqual(job({ ...typed, environment, name: " fit ", priority: "-5", type: "NOTEBOOK", queue: "low" }), {
    command: ["true"],
    name: "fit",
    queue: "low",
    exclusive: false,
    type: "NOTEBOOK",
    priority: -5,
    nodeCount: 3,
    timeLimit: "7200s",
    environment: { A: "1", B: "x = y", C: "" },
    resources: { cpu: "0.5", memory: "2Gi", gpu: "2", gpuModels: ["a100 80gb", "h100"] },
  });
});

test("what the API would refuse is named before it is asked", () => {
  assert.throws(() => job({ cpus: "0" }), /CPUs must be more than 0/);
  assert.throws(() => job({ gpus: "1.5" }), /whole number, or a share/);
  assert.throws(() => job({ model: "a100" }), /say how many GPUs/);
  assert.throws(() => job({ nodes: "0" }), /from 1 to 5,000/);
  assert.throws(() => job({ environment: "A=1\n2B=1" }), /Line 2/);
});
