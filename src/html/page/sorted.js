// Searches and orders.

/**
 * The last place at which `isEarly` holds, or -1.
 * @template T @param {T[]} items @param {(item: T) => boolean} isEarly
 */
export function lastPlace(items, isEarly) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isEarly(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/**
 * Numbers inside the texts go by their value, with a sign if they follow "=" or begin the text.
 * @param {string} a @param {string} b
 */
export function compareTexts(a, b) {
  const [left, right] = [a, b].map(text => text.split(/((?:(?:^|=)-?)?\d+(?:\.\d+)?(?:e[+-]?\d+)?)/));
  const value = (/** @type {string} */ part) => Number(part.replace('=', ''));
  for (let i = 0; i < Math.min(left.length, right.length); ++i) {
    const order = i % 2 === 1 ? value(left[i]) - value(right[i]) : left[i].localeCompare(right[i], 'en');
    if (order) return order;
  }
  return left.length - right.length;
}
