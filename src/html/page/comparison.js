// Scenarios side by side: response curves, intervals and paired differences.

import {intervalChart} from './charts.js';
import {card, html, note, picker, section} from './dom.js';
import {flawOf, markedName} from './estimates.js';
import {table} from './table.js';

/** @typedef {import('./estimates.js').Estimates} Estimates */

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
function responseCard(estimates, metric, swept) {
  const {scenarios} = estimates.study;
  /** @type {Map<string, import('./charts.js').Measured[]>} */
  const curves = new Map();
  scenarios.forEach((scenario, place) => {
    const value = swept ? valueOf(scenario, swept) : place;
    const label = swept ? ` ${scenario.name} `.replace(` ${swept}=${value} `, ' ').trim() : '';
    curves.set(label, [...curves.get(label) || [], estimates.point(scenario, metric, Number(value))]);
  });
  return card(estimates.title(metric),
    intervalChart([...curves].map(([label, points]) => ({label, points: points.sort((a, b) => a.x - b.x)})),
      {...estimates.scale(metric), ...swept ? {x: swept} : {names: scenarios.map(({name}) => name)}}));
}

/** @param {import('./estimates.js').Interval} difference */
function verdict({mean, halfWidth}) {
  if (Number.isNaN(halfWidth)) return '';
  if (mean === 0 && halfWidth === 0) return 'the same';
  return Math.abs(mean) <= halfWidth ? 'not clear' : mean > 0 ? 'higher' : 'lower';
}

/** @param {Estimates} estimates @param {string} metric @param {number} base @param {string | undefined} swept */
function differences(estimates, metric, base, swept) {
  const {scenarios} = estimates.study;
  const baseline = scenarios[base];
  const compared = scenarios.map((scenario, place) => ({scenario, ...estimates.difference(place, base, metric)}));
  const rows = compared.map(({scenario, ...difference}) => {
    const {mean, halfWidth, count} = estimates.of(scenario, metric);
    const isFair = metric === 'deadlock' || scenario.deadlocks + baseline.deadlocks === 0;
    return [estimates.nameCell(scenario), mean, halfWidth, count, ...scenario === baseline ? [NaN, NaN, 'the baseline']
      : [difference.mean, difference.halfWidth, isFair ? verdict(difference) : 'no verdict']];
  });
  const others = compared.filter(({scenario}) => scenario !== baseline);
  const points = others.map(({scenario, mean, halfWidth}, x) =>
    ({x, y: mean, halfWidth, flaw: flawOf(scenario) || flawOf(baseline)}));
  return [
    html('div', {class: 'grid halves'}, responseCard(estimates, metric, swept),
      card(`Difference from ${markedName(baseline)}`, intervalChart([{label: '', points}],
        {names: others.map(({scenario}) => scenario.name), withZero: true, isDifference: true,
          format: estimates.formatOf(metric)}))),
    table('comparison', ['Scenario', estimates.title(metric), '±', 'n', 'Difference', '± of difference',
      `Against ${baseline.name}`], rows, `${metric} against ${baseline.name}`),
  ];
}

/** @param {Estimates} estimates */
export function comparison(estimates) {
  const {study} = estimates;
  const swept = study.findings.search ? undefined : sweptParameter(study);
  const metrics = [...new Set([...estimates.main, ...study.metrics.filter(one => !one.hidden).map(({name}) => name)])];
  const varies = (/** @type {string} */ name) =>
    study.scenarios.some((_, i) => estimates.difference(i, study.baseline, name).mean);
  const ranked = metrics.indexOf(study.findings.ranking?.metric || '');
  let chosen = Math.max(0, ranked >= 0 ? ranked : metrics.findIndex(varies));
  let {baseline} = study;
  const detail = html('div', {class: 'stack'});
  function show() {
    const metric = metrics[chosen];
    const isAtHand = baseline === study.baseline || estimates.hasEveryBaseline(metric);
    detail.replaceChildren(isAtHand ? '' : html('p', {class: 'warning'},
      `The page had room to compare this metric only with ${study.scenarios[study.baseline].name}. `,
      '--baseline chooses another.'),
    ...differences(estimates, metric, isAtHand ? baseline : study.baseline, swept));
  }
  show();
  const intervals = study.replications > 1 ? `Bars are ${estimates.confidence} confidence intervals.`
    : 'With one run of each scenario there are no confidence intervals.';
  return [
    section(swept === undefined ? 'Scenarios' : `Response to ${swept}`, [],
      note(intervals, estimates.hasFlaws && ' A red cross marks a scenario in which runs had a deadlock or failed.'),
      html('div', {class: 'grid glance'},
        ...estimates.main.slice(0, MOST_CURVES_AT_A_GLANCE).map(metric => responseCard(estimates, metric, swept)))),
    section('Paired differences', [
      picker('metric', 'Metric', metrics.map(name => estimates.label(name)), chosen, index => {
        chosen = index;
        show();
      }),
      picker('baseline', 'Baseline', study.scenarios.map(markedName), baseline, index => {
        baseline = index;
        show();
      }),
    ], note('Scenarios share their random numbers, so each run is compared with the same replication of the baseline.'),
    detail),
  ];
}
