import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import { LogText, MOST_LINES } from "../src/jobs/log-text.js";

const piece = (data, more) => ({ data: Buffer.from(data).toString("base64"), run: 1, omittedBytes: "0", ...more });

function logOf(pieces) {
  const log = new LogText();
  pieces.forEach((each) => log.add(each));
  return log;
}

const shown = (log) => log.blocks.map(({ text, note }) => (note ? `<${text}>` : text)).join("") + log.openLine;

test("the text is the same wherever its bytes were cut", () => {
  const written = Buffer.from(
    "\x1b[1;31mgrün 🙂\x1b[0m\r\n\n10%\r\x1b[K20%\r\x1b[K100%\r\n\x1b]0;title\x07a\tb\x00\x1b(B\n1/3\r2/3\r\x1b[",
  );
  const expected = "grün 🙂\n\n100%\na\tb\n2/3";
  for (let cut = 0; cut <= written.length; cut++) {
    assert.equal(shown(logOf([piece(written.subarray(0, cut)), piece(written.subarray(cut))])), expected, `at ${cut}`);
  }
  assert.equal(shown(logOf([...written].map((byte) => piece([byte])))), expected);
});

test("a gap and a new run are marked, and end the line before them", () => {
  const log = logOf([piece("fir"), piece("st\n", { omittedBytes: "2048" }), piece([0xc3]), piece("again", { run: 2 })]);
  assert.equal(shown(log), "fir\n<2 KiB of output was not kept>st\n\ufffd\n<Run 2>again");
});

test("only the last lines are kept, and the others counted", () => {
  const log = logOf([piece(Array.from({ length: 20_000 }, (_, line) => `${line}\n`).join(""))]);
  assert.equal(log.droppedLines, 20_000 - MOST_LINES);
  assert.ok(shown(log).startsWith("15000\n") && shown(log).endsWith("\n19999\n"));
});

test("16 MiB with no line end is bounded too, and a progress bar stays one line", () => {
  const log = logOf(Array(64).fill(piece("x".repeat(2 ** 18))));
  assert.ok(log.droppedLines > 0 && shown(log).length > 0 && shown(log).length <= 1_010_000);
  assert.equal(shown(logOf(Array(64).fill(piece("\r50%".repeat(10_000))))), "50%");
});
