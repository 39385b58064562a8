// Plain values, which are never changed in place.

export const isRecord = (value) => value?.constructor === Object;

export function equal(a, b) {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || a.constructor !== b.constructor) return false;
  return Object.keys({ ...a, ...b }).every((key) => equal(a[key], b[key]));
}

/** A copy in which the part at `path` is `value`. */
export function withPart(whole, [key, ...rest], value) {
  const part = rest.length ? withPart(whole?.[key], rest, value) : value;
  return Object.assign(Array.isArray(whole) ? [...whole] : { ...whole }, { [key]: part });
}

export const newId = () => crypto.randomUUID().slice(-12);

/** What a job gives, or null if it throws, as storage does in a browser that forbids it. */
export function attempt(job) {
  try {
    return job();
  } catch {
    return null;
  }
}

export const counted = (n, word) => `${n.toLocaleString("en")} ${word}${n === 1 ? "" : "s"}`;

export const shortened = (text, most = 48) =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;

/** Carries a value across a reload of this window. Gives what the last page left, if anything. */
export function acrossReloads(name, value) {
  const key = `oddsmith.${name}`;
  addEventListener("pagehide", () =>
    attempt(() => sessionStorage.setItem(key, JSON.stringify(value()))),
  );
  const left = attempt(() => JSON.parse(sessionStorage.getItem(key)));
  attempt(() => sessionStorage.removeItem(key));
  return left;
}
