// Joins two changes to one item, as when two windows have it open.

import { equal, isRecord } from "../lib/values.js";

/** `base` with both changes. Where they cannot both be made, mine wins and `onClash` is called. */
export function merge(base, mine, theirs, onClash = () => {}) {
  if (equal(theirs, base)) return mine;
  if (equal(mine, base)) return theirs;
  const part = (key) => merge(base[key], mine[key], theirs[key], onClash);
  if ([base, mine, theirs].every(isRecord)) {
    const keys = Object.keys({ ...mine, ...theirs });
    return Object.fromEntries(keys.map((key) => [key, part(key)]));
  }
  if ([base, mine, theirs].every(Array.isArray)) {
    // Two windows that each add a 6 to a tally have added two.
    if (hasGrown(base, mine)) return [...theirs, ...mine.slice(base.length)];
    if (hasGrown(base, theirs)) return [...mine, ...theirs.slice(base.length)];
    if (mine.length === base.length && theirs.length === base.length)
      return base.map((_, at) => part(at));
  }
  if (!equal(mine, theirs)) onClash();
  return mine;
}

const hasGrown = (base, list) =>
  list.length > base.length && equal(list.slice(0, base.length), base);
