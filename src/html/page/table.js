// A table that sorts and downloads.

import {button, html, note} from './dom.js';
import {readable} from './format.js';

/** @typedef {string | number} Cell */

const ROWS_AT_A_TIME = 200;

/**
 * As in the program's own CSV, a name that a spreadsheet would run gets an apostrophe.
 * @param {Cell} cell
 */
function csvCell(cell) {
  if (typeof cell === 'number') return Number.isNaN(cell) ? '' : String(cell).replace('Infinity', 'inf');
  const text = cell.replace(/((?:^|[;\t\r\n])[ "]*)(?=[=+\-@])/g, "$1'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replace(/"/g, '""')}"` : text;
}

/** @param {string} name @param {Cell[][]} rows */
function download(name, rows) {
  const text = rows.map(row => `${row.map(csvCell).join(',')}\n`).join('');
  const href = URL.createObjectURL(new Blob([text], {type: 'text/csv'}));
  html('a', {href, download: `${name}.csv`}).click();
}

/**
 * Undefined numbers go last either way.
 * @param {Cell} a @param {Cell} b @param {number} direction
 */
function compare(a, b, direction) {
  if (typeof a === 'string' || typeof b === 'string')
    return direction * String(a).localeCompare(String(b), 'en', {numeric: true});
  return Number(Number.isNaN(a)) - Number(Number.isNaN(b)) || direction * (Number(a > b) - Number(a < b));
}

/** @param {string} name Of the file, and the table's id. @param {string[]} titles @param {Cell[][]} rows */
export function table(name, titles, rows) {
  const body = html('tbody');
  const more = button('Show more rows', () => show(body.rows.length + ROWS_AT_A_TIME));
  /** @param {number} count */
  function show(count) {
    body.replaceChildren(...rows.slice(0, count).map(row => html('tr', {}, ...row.map(cell =>
      typeof cell === 'number' ? html('td', {class: 'number', title: String(cell)}, readable(cell))
        : html('td', {}, cell)))));
    more.hidden = count >= rows.length;
  }
  const heads = titles.map((title, column) => {
    const head = html('th', {class: rows.length > 0 && typeof rows[0][column] === 'number' ? 'number' : ''});
    head.append(button(title, () => {
      const direction = head.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
      for (const other of heads) other.removeAttribute('aria-sort');
      head.setAttribute('aria-sort', direction > 0 ? 'ascending' : 'descending');
      rows.sort((a, b) => compare(a[column], b[column], direction));
      show(body.rows.length);
    }));
    return head;
  });
  show(ROWS_AT_A_TIME);
  return html('div', {id: name, class: 'table'},
    html('div', {class: 'scroll'}, html('table', {}, html('thead', {}, html('tr', {}, ...heads)), body)),
    rows.length === 0 && note('There is nothing to show.'),
    html('div', {class: 'tools'}, more,
      button('Download CSV', () => download(name, [titles, ...rows]), {class: 'download'})));
}
