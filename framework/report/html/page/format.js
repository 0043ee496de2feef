// Numbers and names as people read them. The browser's own locale is never used.

/** @type {(options: Intl.NumberFormatOptions) => (number: number) => string} */
const style = (options) => new Intl.NumberFormat('en-US', options).format;
const whole = style({ maximumFractionDigits: 0 });
const tenths = style({ minimumFractionDigits: 1, maximumFractionDigits: 1 });
const hundredths = style({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const significant = style({ maximumSignificantDigits: 3 });

/** @type {[string, number][]} */
export const TIME_UNITS = [['s', 1e9], ['ms', 1e6], ['µs', 1e3], ['ns', 1]];
/** @type {[string, number][]} */
export const BYTE_UNITS = [['GiB', 2 ** 30], ['MiB', 2 ** 20], ['KiB', 2 ** 10], ['B', 1]];

export const compareText = new Intl.Collator('en', { numeric: true }).compare;

/**
 * Whole numbers exactly, and others rounded.
 * @param {number} number
 * @returns {string}
 */
export function plain(number) {
  const size = Math.abs(number);
  if (Number.isInteger(number)) return whole(number);
  if (size < 1) return significant(number);
  return size < 100 ? hundredths(number) : tenths(number);
}

/**
 * @param {number} number
 * @param {string} unit
 * @returns {string}
 */
export function quantity(number, unit) {
  if (unit?.includes('|')) return unit.split('|')[number] ?? plain(number);
  if (unit === '%') return `${tenths(number)}%`;
  const units = unit === 'ns' ? TIME_UNITS : unit === 'bytes' ? BYTE_UNITS : null;
  if (!units) return unit && unit !== 'count' ? `${plain(number)} ${unit}` : plain(number);
  const [name, size] = units.find(([, step]) => Math.abs(number) >= step) ?? units[3];
  const scaled = number / size;
  if (size === 1) return `${plain(scaled)} ${name}`;
  return `${Math.abs(scaled) < 100 ? hundredths(scaled) : tenths(scaled)} ${name}`;
}

/**
 * A moment, with the digits needed to tell it from one that is `stepNs` away.
 * @param {number} timeNs
 * @param {number} stepNs
 * @param {number} rangeNs Chooses the unit.
 * @returns {string}
 */
export function moment(timeNs, stepNs, rangeNs = timeNs) {
  const [name, size] = TIME_UNITS.find(([, step]) => Math.abs(rangeNs) >= step) ?? TIME_UNITS[3];
  return `${(timeNs / size).toFixed(Math.max(0, Math.ceil(Math.log10(size / stepNs) - 1e-9)))} ${name}`;
}

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
export function counted(count, noun) {
  return `${plain(count)} ${noun}${count === 1 ? '' : noun.endsWith('s') ? 'es' : 's'}`;
}

/**
 * Spells out the characters that would be invisible or would reorder their line, as tables do.
 * @param {string} text
 * @returns {string}
 */
export function visible(text) {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    const code = character.charCodeAt(0);
    const digits = code.toString(16);
    return code < 0x80 ? `\\x${digits.padStart(2, '0')}` : `\\u${digits.padStart(4, '0')}`;
  });
}
