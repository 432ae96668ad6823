/** The end of a job's log, as text to show. */
import { bytes } from "../text/amounts.js";

export const MOST_LINES = 5000;
const MOST_CHARACTERS = 1_000_000;

/** A longer line is broken, so that output with no line end is bounded too. */
const LONGEST_LINE = 10_000;
const LINES_A_BLOCK = 50;

const [ESCAPE, BELL] = ["\u001b", "\u0007"];

/** A terminal's control sequence, a title or link, or a short escape. Each may be cut off by the end of the text. */
const ESCAPES = new RegExp(
  `${ESCAPE}(?:\\[[0-?]*[ -/]*(?:[@-~]|$)|\\][^${BELL}${ESCAPE}]*${BELL}?|[ -/]*(?:[0-~]|$))`,
  "g",
);

/** @param {string} text */
function printable(text) {
  return text.replace(ESCAPES, "").replace(/(?!\t)\p{Cc}/gu, "");
}

/** A progress bar draws itself again after each carriage return, and only its last drawing is kept. @param {string} line */
function lastDrawing(line) {
  const drawings = line.split("\r");
  const last = drawings.findLastIndex((drawing) => printable(drawing) !== "");
  // What follows it may be the start of an escape, and of the next drawing.
  const rest = drawings.slice(last + 1).slice(-1);
  return (last < 0 ? rest : [drawings[last], ...rest]).join("\r");
}

/** @param {Api.LogPiece} piece */
export function bytesIn({ data }) {
  const binary = atob(data);
  const decoded = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) decoded[at] = binary.charCodeAt(at);
  return decoded;
}

/**
 * Whole lines, or a note of the console's. It never changes, so what is selected in it stays so.
 * @typedef {{ key: number, text: string, lines: number, note: boolean }} Block
 */

export class LogText {
  /** @type {Block[]} */
  blocks = [];
  /** How many lines came before those that are kept. */
  droppedLines = 0;

  #decoder = new TextDecoder();
  /** What follows the last line end, as it came. */
  #open = "";
  #run = 1;
  #keys = 0;
  #lines = 0;
  #characters = 0;

  /** The line that is still being written. */
  get openLine() {
    return printable(this.#open.split("\r", 1)[0]);
  }

  /** @param {Api.LogPiece} piece */
  add(piece) {
    if (piece.run !== this.#run) this.#note(`Run ${piece.run}`);
    if (Number(piece.omittedBytes) > 0) this.#note(`${bytes(piece.omittedBytes)} of output was not kept`);
    this.#run = piece.run;
    const lines = (this.#open + this.#decoder.decode(bytesIn(piece), { stream: true })).split("\n");
    this.#open = lastDrawing(lines.pop() ?? "");
    if (this.#open.length > LONGEST_LINE) {
      lines.push(this.#open);
      this.#open = "";
    }
    this.#addLines(lines);
  }

  /** @param {string[]} written */
  #addLines(written) {
    const lines = written.flatMap((line) => broken(printable(lastDrawing(line))));
    for (let at = 0; at < lines.length; at += LINES_A_BLOCK) {
      const some = lines.slice(at, at + LINES_A_BLOCK);
      this.#keep(`${some.join("\n")}\n`, some.length, false);
    }
  }

  /** What comes after a note does not carry on the line or the character before it. @param {string} text */
  #note(text) {
    const rest = this.#open + this.#decoder.decode();
    this.#open = "";
    if (rest) this.#addLines([rest]);
    this.#keep(text, 0, true);
  }

  /** @type {(text: string, lines: number, note: boolean) => void} */
  #keep = (text, lines, note) => {
    this.blocks.push({ key: this.#keys++, text, lines, note });
    this.#lines += lines;
    this.#characters += text.length;
    while (this.#lines > MOST_LINES || this.#characters > MOST_CHARACTERS) {
      const [oldest] = this.blocks.splice(0, 1);
      this.#lines -= oldest.lines;
      this.#characters -= oldest.text.length;
      this.droppedLines += oldest.lines;
    }
  };
}

const PARTS_OF_A_LINE = new RegExp(`.{1,${LONGEST_LINE}}`, "gsu");

/** @param {string} line */
function broken(line) {
  return line.length <= LONGEST_LINE ? [line] : (line.match(PARTS_OF_A_LINE) ?? []);
}
