/** Between a command as it is typed in a shell, and the words that a job is given. */
import { quoted } from "../text/shell-words.js";
import { Unreadable } from "./typed-amounts.js";

const PIECE = /(?<space>\s+)|'(?<single>[^']*)'|"(?<double>(?:\\.|[^"\\])*)"|\\(?<escaped>.)|(?<plain>[^\s'"\\]+)|./gs;

/** What means nothing without a shell, as a command's first word. */
const SHELL_WORD = /^(\w+=.*|[.:!]|cd|eval|exec|exit|export|set|source|time|trap|type|ulimit|umask|unset)$/;

/**
 * A plain command as its words, with quotes taken off. Anything that needs a shell is a script, which bash runs.
 * @param {string} text
 * @returns {{ command: string[], script?: undefined } | { command?: undefined, script: string }}
 */
export function readCommand(text) {
  const line = text.trim();
  if (!line) throw new Unreadable("Type the command to run.");
  const script = { script: `${line}\n` };
  if (line.includes("\n")) return script;
  /** @type {string[]} */
  const words = [];
  let begun = false;
  for (const match of line.matchAll(PIECE)) {
    const { space, single, double, escaped, plain } = match.groups ?? {};
    if (space) {
      begun = false;
      continue;
    }
    if (plain && (/[|&;<>()$`*?[{]/.test(plain) || (!begun && /^[#~]/.test(plain)))) return script;
    if (double && /[$`]/.test(double.replace(/\\./g, ""))) return script;
    const part = single ?? double?.replace(/\\([$`"\\])/g, "$1") ?? escaped ?? plain;
    if (part === undefined) {
      throw new Unreadable(
        `The command ${match[0] === "\\" ? "ends in a backslash" : `has a ${match[0]} that is not closed`}.`,
      );
    }
    words.push((begun ? words.pop() : "") + part);
    begun = true;
  }
  return SHELL_WORD.test(words[0]) ? script : { command: words };
}

/** The line that a shell would read as these words. @param {readonly string[]} words */
export function commandLine(words) {
  return words.map(quoted).join(" ");
}
