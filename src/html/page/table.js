// A table that sorts and downloads.

import {button, html, note} from './dom.js';
import {readable} from './format.js';
import {compareTexts} from './sorted.js';

/** @typedef {string | number} Value */
/**
 * A cell that draws itself is sorted by its value. In a download, each entry of `more` is a column beside it.
 * @typedef {Value | {value: Value, more?: Record<string, Value>, draw: () => import('./dom.js').Child[]}} Cell
 */

const ROWS_AT_A_TIME = 200;

/** @param {Cell} cell */
const valueOf = cell => typeof cell === 'object' ? cell.value : cell;

/** @param {Cell} cell */
const moreOf = cell => (typeof cell === 'object' && cell.more) || {};

/**
 * As in the program's own CSV, a name that a spreadsheet would run gets an apostrophe.
 * @param {Value} cell
 */
function csvCell(cell) {
  if (typeof cell === 'number') return Number.isNaN(cell) ? '' : String(cell).replace('Infinity', 'inf');
  const text = cell.replace(/((?:^|[;\t\r\n])[ "]*)(?=[=+\-@])/g, "$1'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replace(/"/g, '""')}"` : text;
}

/** @param {string} name @param {string[]} titles @param {Cell[][]} rows */
function download(name, titles, rows) {
  const extras = titles.map((_, column) => [...new Set(rows.flatMap(row => Object.keys(moreOf(row[column]))))]);
  const lines = [
    titles.flatMap((title, column) => [title, ...extras[column].map(extra => `${title} ${extra}`)]),
    ...rows.map(row =>
      row.flatMap((cell, column) => [valueOf(cell), ...extras[column].map(extra => moreOf(cell)[extra] ?? '')])),
  ];
  // The mark at the start tells spreadsheets that it is UTF-8.
  const text = `\uFEFF${lines.map(line => `${line.map(csvCell).join(',')}\n`).join('')}`;
  const href = URL.createObjectURL(new Blob([text], {type: 'text/csv'}));
  const model = String(document.querySelector('h1')?.textContent);
  html('a', {href, download: `${`${model} ${name}`.replace(/[^\p{L}\p{N}_.=-]+/gu, '-').slice(0, 120)}.csv`}).click();
}

/**
 * Undefined numbers go last either way.
 * @param {Value} a @param {Value} b @param {number} direction
 */
function compare(a, b, direction) {
  if (typeof a === 'string' || typeof b === 'string') return direction * compareTexts(String(a), String(b));
  return Number(Number.isNaN(a)) - Number(Number.isNaN(b)) || direction * (Number(a > b) - Number(a < b));
}

/** @param {Cell} cell */
function drawn(cell) {
  const value = valueOf(cell);
  const children = typeof cell === 'object' ? cell.draw() : [typeof cell === 'number' ? readable(cell) : cell];
  return html('td', typeof value === 'number' ? {class: 'number', title: String(value)} : {}, ...children);
}

/**
 * @param {string} id @param {string[]} titles @param {Cell[][]} rows
 * @param {string} name The download is called by the model's name and then this.
 */
export function table(id, titles, rows, name = id) {
  const body = html('tbody');
  const extent = html('small');
  const more = button('Show more rows', () => show(body.rows.length + ROWS_AT_A_TIME));
  /** @param {number} count */
  function show(count) {
    body.replaceChildren(...rows.slice(0, count).map(row => html('tr', {}, ...row.map(drawn))));
    more.hidden = extent.hidden = count >= rows.length;
    extent.textContent = `${readable(count)} of ${readable(rows.length)} rows`;
  }
  const heads = titles.map((title, column) => {
    const head = html('th', {class: rows.length > 0 && typeof valueOf(rows[0][column]) === 'number' ? 'number' : ''});
    head.append(button(title, () => {
      const direction = head.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
      for (const other of heads) other.removeAttribute('aria-sort');
      head.setAttribute('aria-sort', direction > 0 ? 'ascending' : 'descending');
      rows.sort((a, b) => compare(valueOf(a[column]), valueOf(b[column]), direction));
      show(body.rows.length);
    }));
    return head;
  });
  show(ROWS_AT_A_TIME);
  const element = html('div', {id, class: 'table'},
    html('div', {class: 'scroll'}, html('table', {}, html('thead', {}, html('tr', {}, ...heads)), body)),
    rows.length === 0 && note('There is nothing to show.'),
    html('div', {class: 'tools'}, extent, more,
      button('Download CSV', () => download(name, titles, rows), {class: 'download'})));
  element.addEventListener('unfold', () => show(rows.length));
  element.addEventListener('fold', () => show(ROWS_AT_A_TIME));
  return element;
}
