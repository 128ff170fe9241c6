// Scenarios side by side: response curves, intervals and paired differences.

import {intervalChart} from './charts.js';
import {html, note, picker, section} from './dom.js';
import {table} from './table.js';

/** @typedef {import('./estimates.js').Estimates} Estimates */
/** @typedef {import('./estimates.js').Estimate} Estimate */

const MOST_CURVES_AT_A_GLANCE = 6;

/** @param {Scenario} scenario @param {string} parameter */
export const valueOf = (scenario, parameter) => new Map(scenario.values).get(parameter) || '';

/** @param {Study} study @param {string} parameter */
export const valuesOf = (study, parameter) => [...new Set(study.scenarios.map(one => valueOf(one, parameter)))];

/**
 * The swept number with the most values, if there is one. A sweep names its scenarios "NAME=VALUE".
 * @param {Study} study
 */
function sweptParameter(study) {
  return study.parameters.map(({name}) => ({name, values: valuesOf(study, name)}))
    .filter(({name, values}) => values.length > 1 && values.every(value => value && Number.isFinite(Number(value))) &&
      study.scenarios.every(scenario => scenario.name.includes(`${name}=`)))
    .sort((a, b) => b.values.length - a.values.length).map(({name}) => name).shift();
}

/** @param {Estimates} estimates @param {string} metric @param {string | undefined} swept */
function responseChart(estimates, metric, swept) {
  if (swept === undefined) return sideBySide(estimates, metric, estimates.study.scenarios, estimate => estimate, false);
  /** @type {Map<string, import('./charts.js').Measured[]>} */
  const curves = new Map();
  for (const scenario of estimates.study.scenarios) {
    const value = valueOf(scenario, swept);
    const label = ` ${scenario.name} `.replace(` ${swept}=${value} `, ' ').trim();
    const {mean, halfWidth} = estimates.of(scenario, metric);
    curves.set(label, [...curves.get(label) || [], {x: Number(value), y: mean, halfWidth}]);
  }
  return intervalChart([...curves].map(([label, points]) => ({label, points: points.sort((a, b) => a.x - b.x)})),
    {x: swept});
}

/** @param {Estimates} estimates @param {string} metric @param {Scenario[]} scenarios
 * @param {(estimate: Estimate) => import('./estimates.js').Interval} pick @param {boolean} aboutZero */
function sideBySide(estimates, metric, scenarios, pick, aboutZero) {
  const points = scenarios.map((scenario, x) => {
    const {mean, halfWidth} = pick(estimates.of(scenario, metric));
    return {x, y: mean, halfWidth};
  });
  return intervalChart([{label: '', points}], {x: '', names: scenarios.map(({name}) => name), aboutZero});
}

/** @param {Estimate['difference']} difference */
function verdict({mean, halfWidth}) {
  if (Number.isNaN(halfWidth)) return '';
  if (mean === 0 && halfWidth === 0) return 'the same';
  return Math.abs(mean) <= halfWidth ? 'not clear' : mean > 0 ? 'higher' : 'lower';
}

/** @param {string} title @param {Node} content */
const card = (title, content) => html('div', {class: 'card'}, html('h3', {}, title), content);

/** @param {Estimates} estimates */
export function comparison(estimates) {
  const {study} = estimates;
  const swept = sweptParameter(study);
  const [baseline, ...others] = study.scenarios;
  const metrics = [...new Set([...estimates.main, ...estimates.places.keys()])];
  const detail = html('div', {class: 'stack'});
  /** @param {number} index */
  function show(index) {
    const metric = metrics[index];
    const rows = study.scenarios.map(scenario => {
      const {mean, halfWidth, count, difference} = estimates.of(scenario, metric);
      return [scenario.name, mean, halfWidth, count, difference.mean, difference.halfWidth, verdict(difference)];
    });
    detail.replaceChildren(
      html('div', {class: 'grid halves'}, card(metric, responseChart(estimates, metric, swept)),
        card(`Difference from ${baseline.name}`, sideBySide(estimates, metric, others, one => one.difference, true))),
      table('comparison', ['Scenario', 'Mean', '±', 'n', 'Difference', '± of difference', 'Against the first'], rows));
  }
  const varies = (/** @type {string} */ metric) => others.some(one => estimates.of(one, metric).difference.mean);
  const first = Math.max(0, metrics.findIndex(varies));
  show(first);
  const intervals = study.replications > 1 ? `Bars are ${estimates.confidence} confidence intervals.`
    : 'With one run of each scenario there are no confidence intervals.';
  return [
    section(swept === undefined ? 'Scenarios' : `Response to ${swept}`, [], note(intervals),
      html('div', {class: 'grid glance'}, ...estimates.main.slice(0, MOST_CURVES_AT_A_GLANCE)
        .map(metric => card(metric, responseChart(estimates, metric, swept))))),
    section('Paired differences', [picker('metric', 'Metric', metrics, first, show)],
      note('Scenarios share their random numbers, so each run is compared with its twin in the first scenario.'),
      detail),
  ];
}
