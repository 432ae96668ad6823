import { plural } from "../text/words.js";

/** One node's name, or else "3 nodes". @param {readonly string[]} names */
export function subjectOf(names) {
  return names.length === 1 ? names[0] : plural(names.length, "node");
}

/** What an operator wrote, without Tarn's own words. @param {Pick<Api.Node, "comment" | "stateReason">} node */
export function ownComment({ comment, stateReason }) {
  return comment.startsWith(stateReason) ? comment.slice(stateReason.length).trim() : comment;
}
