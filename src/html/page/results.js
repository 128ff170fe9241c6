// The results: what to know first, then the detail, then how to repeat the study.

import {comparison, valuesOf} from './comparison.js';
import {html, note, section} from './dom.js';
import {Estimates} from './estimates.js';
import {counted, timeText, unitName} from './format.js';
import {resources} from './resources.js';
import {table} from './table.js';

const MOST_TILES = 6;
const MOST_WARNINGS_IN_VIEW = 4;
const MOST_VALUES_LISTED = 20;

/** @param {Study} study */
export const extent = study => study.batches ? `${counted(study.replications, 'batch', 'batches')} of one run`
  : counted(study.replications, 'replication');

/** @param {Estimates} estimates */
function tiles(estimates) {
  const [scenario] = estimates.study.scenarios;
  const rank = (/** @type {string} */ metric) => {
    const {isOutput, role, line} = estimates.study.metrics[Number(estimates.places.get(metric))];
    return isOutput ? 0 : role === 'utilisation' || (role === 'mean_wait' && line === 'main') ? 1 : 2;
  };
  return html('div', {class: 'tiles'}, ...[...estimates.main].sort((a, b) => rank(a) - rank(b)).slice(0, MOST_TILES)
    .map(metric => html('div', {class: 'card'}, note(metric), estimates.figure(scenario, metric))));
}

/** @param {Estimates} estimates */
function allFigures(estimates) {
  const {scenarios, metrics, batches} = estimates.study;
  const rows = scenarios.flatMap(scenario => metrics.map(({name}, place) => {
    const {mean, halfWidth, count} = estimates.of(scenario, name);
    return [scenario.name, name, mean, halfWidth, count, ...scenario.withheld.slice(place, place + 1)];
  }));
  const headings = ['Scenario', 'Metric', 'Mean', '±', 'n', ...batches ? ['Why the interval is withheld'] : []];
  return section('All figures', [], table('figures', headings, rows));
}

/** @param {Study} study */
function settings(study) {
  const facts = [
    ['Seed', study.seed], ['Runs', extent(study)], ['Time unit', unitName(study)],
    ['Warm-up', study.warmup > 0 ? timeText(study, study.warmup) : 'none'],
    ['Until', study.until === null ? 'the model ends' : timeText(study, study.until)],
    ['Version', `pucksim ${study.version}`], ['Fingerprint', study.fingerprint],
  ];
  const parameters = study.parameters.map(({name, help}) => {
    const values = valuesOf(study, name).map(value => value || '(default)');
    const listed = values.slice(0, MOST_VALUES_LISTED).join(', ');
    return [name, values.length > MOST_VALUES_LISTED ? `${listed}, …` : listed, help];
  });
  return section('The study', [], html('div', {class: 'stack'},
    html('div', {class: 'card stack'},
      html('dl', {class: 'facts wide'},
        ...facts.map(([name, value]) => html('div', {}, html('dt', {}, name), html('dd', {}, value)))),
      study.command !== '' && html('div', {}, note('To repeat it'), html('pre', {id: 'command'}, study.command))),
    parameters.length > 0 && table('parameters', ['Parameter', 'Value', 'Meaning'], parameters)));
}

/** @param {PageData} data */
export function results({study, replay}) {
  const estimates = new Estimates(study);
  const warnings = study.warnings.map(warning => html('p', {class: 'warning'}, warning));
  const hasFigures = study.metrics.length > 0;
  return html('div', {},
    ...warnings.slice(0, MOST_WARNINGS_IN_VIEW),
    warnings.length > MOST_WARNINGS_IN_VIEW &&
      html('details', {}, html('summary', {}, 'More warnings'), ...warnings.slice(MOST_WARNINGS_IN_VIEW)),
    study.failures.length > 0 &&
      section('Failed runs', [], table('failures', ['Scenario', 'Replication', 'Error'], study.failures)),
    ...!hasFigures ? [] : study.scenarios.length > 1 ? comparison(estimates) : [tiles(estimates)],
    hasFigures && resources(estimates, replay),
    replay !== null && replay.waitingCount > 0 && section('Still waiting at the end', [],
      note(`${counted(replay.waitingCount, 'puck')} in replication ${replay.replication}` +
        `${study.scenarios.length > 1 ? ` of ${replay.scenario}` : ''}, oldest first.`),
      table('waiting', ['Puck', 'Waits for', 'Line'], replay.waiting)),
    hasFigures && allFigures(estimates),
    settings(study));
}
