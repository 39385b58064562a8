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
    const joined = replayed(base, mine, theirs) ?? replayed(base, theirs, mine);
    if (joined) return joined;
    if (mine.length === base.length && theirs.length === base.length) {
      return base.map((_, at) => part(at));
    }
  }
  if (!equal(mine, theirs)) onClash();
  return mine;
}

/** If `changed` only adds or only drops a stretch of `base`: `other`, with the same done to it.
 * So two windows that each add a 6 to a tally have added two. */
function replayed(base, changed, other) {
  const [short, long] = changed.length < base.length ? [changed, base] : [base, changed];
  const size = long.length - short.length;
  const differs = short.findIndex((entry, at) => !equal(entry, long[at]));
  const at = differs < 0 ? short.length : differs;
  if (!size || !equal(long.toSpliced(at, size), short)) return null;
  const stretch = long.slice(at, at + size);
  if (long === changed) return other.toSpliced(differs < 0 ? other.length : at, 0, ...stretch);
  // The other's own additions may have pushed the stretch along.
  const found = other.findIndex((_, i) => i >= at && equal(other.slice(i, i + size), stretch));
  if (found >= 0) return other.toSpliced(found, size);
  // A roll that is gone already needs no dropping. A row may instead have been edited.
  return stretch.every((entry) => typeof entry === "string") ? other : null;
}
