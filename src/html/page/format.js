// Numbers and times as people read them.

/** @type {Map<number, Intl.NumberFormat>} */
const formats = new Map();

/** @param {number} value @param {number} digits */
export function readable(value, digits = 4) {
  if (Number.isNaN(value)) return '–';
  const size = Math.abs(value);
  if (size !== Infinity && size !== 0 && (size < 1e-5 || size >= 1e15)) return value.toExponential(digits - 1);
  const shown = Math.min(15, Math.max(digits, Math.floor(Math.log10(size)) + 1));
  const format = formats.get(shown) || new Intl.NumberFormat('en', {maximumSignificantDigits: shown});
  formats.set(shown, format);
  return format.format(value).replace('-', '−');
}

/**
 * For a time, which keeps its fraction however late it is.
 * @param {number} value
 */
export const precise = value => readable(value, Math.max(6, Math.floor(Math.log10(Math.abs(value))) + 4));

/** @param {number} share */
export const percent = share => Number.isFinite(share) ? `${(100 * share).toFixed(1)}%` : '–';

/** @param {number} count @param {string} one @param {string} many */
export const counted = (count, one, many = `${one}s`) => `${readable(count)} ${count === 1 ? one : many}`;

/** @param {string} name */
export const spaced = name => name.replace(/_/g, ' ');

/** @param {Study} study */
export function unitName({unitSeconds}) {
  /** @type {Record<number, string>} */
  const names = {0: 'time units', 0.001: 'ms', 1: 's', 60: 'min', 3600: 'h', 86400: 'days'};
  return names[unitSeconds] || `× ${readable(unitSeconds)} s`;
}

/** @param {Study} study @param {number} time @param {(value: number) => string} format */
export const timeText = (study, time, format = precise) =>
  format(time) + (study.unitSeconds && !Number.isNaN(time) ? ` ${unitName(study)}` : '');
