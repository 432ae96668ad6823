/** Tags as people type them. */

export const MOST_TAGS = 20;
const LONGEST_KEY = 128;
const LONGEST_VALUE = 255;

/**
 * "team = vision" as ["team", "vision"]. A value may hold equals signs.
 * @param {string} text
 * @returns {[key: string, value: string]}
 */
function split(text) {
  const [key = "", ...value] = text.split("=");
  return [key.trim(), value.join("=").trim()];
}

/** One tag a line. @param {string} text */
export function tagsIn(text) {
  return text
    .split("\n")
    .filter((line) => line.trim())
    .map(split);
}

/** As ListPools takes it: "KEY" for any value, or "KEY=VALUE". @param {string} text */
export function tagFilter(text) {
  const [key, value] = split(text);
  return value ? `${key}=${value}` : key;
}

/** The first thing that is wrong, as a sentence. @param {readonly (readonly [string, string])[]} tags */
export function whatIsWrongWithTags(tags) {
  if (tags.length > MOST_TAGS) return `A pool has at most ${MOST_TAGS} tags, and these are ${tags.length}.`;
  const seen = new Set();
  for (const [key, value] of tags) {
    if (!key) return "Give the tag a key.";
    if ([...key].length > LONGEST_KEY) return `A key has at most ${LONGEST_KEY} characters.`;
    if ([...value].length > LONGEST_VALUE) return `The value of “${key}” may have at most ${LONGEST_VALUE} characters.`;
    if (seen.has(key)) return `The key “${key}” is given twice.`;
    seen.add(key);
  }
  return undefined;
}

/** @param {Record<string, string>} tags */
export function sortedTags(tags) {
  return Object.entries(tags).sort(([one], [other]) => one.localeCompare(other));
}
