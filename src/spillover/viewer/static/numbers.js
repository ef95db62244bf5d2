/** Small sums, and numbers as people read them. */

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const range = (length) => Array.from({ length }, (_, index) => index);
export const clamp = (value, low = 0, high = 1) => Math.min(high, Math.max(low, value));
export const mix = (from, to, share) => from + (to - from) * share;
export const ease = (share) => share * share * (3 - 2 * share);

/** A number from 0 to 1 that looks random but depends on `key` alone, so that scenery is the same on every frame. */
export function scatter(key) {
  let bits = Math.imul(key + 1, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  return ((bits ^ (bits >>> 13)) >>> 0) / 2 ** 32;
}

const formatter = (options) => new Intl.NumberFormat("en", options).format;
export const whole = formatter({ maximumFractionDigits: 0 });
const compact = formatter({ notation: "compact", maximumSignificantDigits: 3 });
const hundredths = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 2 });

export const short = (value) => (Math.abs(value) < 10_000 && Math.abs(value) >= 100 ? whole(value) : compact(value));
export const exact = (value) => (Number.isInteger(value) ? whole(value) : hundredths(value));
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
