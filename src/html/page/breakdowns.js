// Figures by period and class, and histograms pooled over the runs.

import {histogram, intervalChart} from './charts.js';
import {card, html, note, picker, section} from './dom.js';
import {markedName, numberOf} from './estimates.js';
import {counted, readable, spaced} from './format.js';
import {table} from './table.js';

/** @typedef {import('./estimates.js').Estimates} Estimates */

const FIGURES_FIRST_SHOWN = ['share_above', 'mean_wait', 'mean', 'mean_time', 'utilisation'];
const MOST_CURVES_AT_FIRST = 6;
/** With more places than this on its axis, a table is taken for a course over time. */
const MOST_UNJOINED = 6;

/**
 * A row of several keys, such as "08/minor", has its first along the axis, and the rest names its curve.
 * @param {string[]} rows
 */
function arranged(rows) {
  const isCrossed = rows.every(row => row.includes('/'));
  const cells = rows.map(row => {
    const [place, ...keys] = isCrossed ? row.split('/') : [row];
    return {row, place, key: keys.join('/')};
  });
  return {cells, names: [...new Set(cells.map(({place}) => place))], keys: [...new Set(cells.map(({key}) => key))]};
}

/** @param {Estimates} estimates @param {FigureTable} layout @param {number} index */
function figureTable(estimates, {name, rows, figures: all}, index) {
  const {scenarios, replications} = estimates.study;
  const metric = (/** @type {string} */ row, /** @type {string} */ figure) => `${name}[${row}].${figure}`;
  const figures = all.filter(figure => FIGURES_FIRST_SHOWN[0] === figure ||
    scenarios.some(scenario => rows.some(row => estimates.of(scenario, metric(row, figure)).mean)));
  if (figures.length === 0) return false;
  const {cells, names, keys} = arranged(rows);
  const places = new Map(names.map((place, x) => [place, x]));
  let figure = FIGURES_FIRST_SHOWN.find(one => figures.includes(one)) || figures[0];
  let shown = scenarios.length * keys.length <= MOST_CURVES_AT_FIRST ? scenarios : scenarios.slice(0, 1);
  const content = html('div', {class: 'stack'});
  function show() {
    const curves = shown.flatMap(scenario => keys.map(key => ({
      label: [shown.length > 1 && scenario.name, key].filter(Boolean).join(', '),
      points: cells.filter(cell => cell.key === key)
        .map(({row, place}) => estimates.point(scenario, metric(row, figure), Number(places.get(place)))),
    })));
    const format = estimates.formatOf(metric(rows[0], figure));
    const named = scenarios.length > 1;
    content.replaceChildren(
      html('div', {class: 'grid halves'}, card(spaced(figure),
        intervalChart(curves, {names, format, withZero: true, isJoined: names.length > MOST_UNJOINED}))),
      table(`table-${index}`, [...named ? ['Scenario'] : [], 'Row', ...figures.map(spaced)],
        shown.flatMap(scenario => rows.map(row => [...named ? [estimates.nameCell(scenario)] : [], row,
          ...figures.map(one => estimates.cell(scenario, metric(row, one)))])), name));
  }
  show();
  const choices = ['all', ...scenarios.map(markedName)];
  return section(spaced(name), [
    picker(`figure-${index}`, 'Figure', figures.map(spaced), figures.indexOf(figure), chosen => {
      figure = figures[chosen];
      show();
    }),
    scenarios.length > 1 && picker(`scenario-${index}`, 'Scenario', choices, shown.length > 1 ? 0 : 1, chosen => {
      shown = chosen === 0 ? scenarios : [scenarios[chosen - 1]];
      show();
    }),
  ], replications > 1 && note(`Bars and ± are ${estimates.confidence} confidence intervals.`), content);
}

/** @param {Estimates} estimates */
export const figureTables = estimates => estimates.study.tables.map((one, i) => figureTable(estimates, one, i));

/** @param {Study} study */
export function histograms({scenarios}) {
  if (!scenarios.some(scenario => scenario.histograms.length > 0)) return false;
  const content = html('div', {class: 'stack'});
  /** @param {number} index */
  function show(index) {
    const scenario = scenarios[index];
    const pooled = scenario.histograms.map(({element, bins}) => ({element,
      bins: bins.map(bin => bin.map(numberOf)).filter(([low, high, weight]) => weight > 0 || high - low < Infinity)}));
    content.replaceChildren(
      note(`Added up over ${counted(scenario.runs - scenario.failures, 'run')}. ` +
        'A grey bar has all the values beyond the bins.'),
      html('div', {class: 'grid halves'}, ...pooled.map(({element, bins}) =>
        card(element, note(`${readable(bins.reduce((sum, [, , weight]) => sum + weight, 0))} in all`),
          histogram(bins, element, 'busy')))),
      html('details', {}, html('summary', {}, 'The counts'),
        table('histograms', ['Element', 'Above', 'Up to', 'Count'],
          pooled.flatMap(({element, bins}) => bins.map(bin => [element, ...bin])), `histograms ${scenario.name}`)));
  }
  show(0);
  return section('Histograms',
    [scenarios.length > 1 && picker('histogram-scenario', 'Scenario', scenarios.map(markedName), 0, show)], content);
}
