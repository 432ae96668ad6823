/** A pool as requests and links name it. @param {Api.Pool} pool */
export function nameOf(pool) {
  return { project: pool.project, pool: pool.name };
}

/** What was typed, as a pool's name would be spelt. @param {string} text */
export function typedName(text) {
  return text.trim().toLowerCase();
}

/** @param {string} name */
export function whatIsWrongWithName(name) {
  if (!name) return "Give the pool a name.";
  if (/[^a-z0-9-]/.test(name)) return "A name has only the letters a to z, digits and hyphens.";
  if (!/^[a-z]/.test(name)) return "A name starts with a letter.";
  if (name.length < 4 || name.length > 32) return `A name has 4 to 32 characters, and this has ${name.length}.`;
  return name.endsWith("-") ? "A name does not end in a hyphen." : undefined;
}
