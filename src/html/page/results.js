// The results: what to know first, then the detail, then how to repeat the study.

import {figureTables, histograms} from './breakdowns.js';
import {comparison, valuesOf} from './comparison.js';
import {html, note, section} from './dom.js';
import {Estimates} from './estimates.js';
import {answer, searchProgress, sensitivity} from './findings.js';
import {counted, readable, timeText, unitName} from './format.js';
import {outputs} from './outputs.js';
import {hiddenToggle, resources} from './resources.js';
import {table} from './table.js';

const MOST_WARNINGS_IN_VIEW = 4;
const MOST_VALUES_LISTED = 20;

/** @param {Study} study */
export function extent({batches, replications, runCount, scenarioCount, shard}) {
  if (batches) return `${counted(replications, 'batch', 'batches')} of one run`;
  const planned = replications * scenarioCount;
  if (runCount >= planned) return counted(replications, 'replication');
  return `${readable(runCount)} of ${counted(planned, 'planned run')}${shard && ` (shard ${shard})`}`;
}

/** @param {Estimates} estimates */
function allFigures(estimates) {
  const {scenarios, metrics, batches} = estimates.study;
  const headings = ['Scenario', 'Metric', 'Mean', '±', 'n', ...batches ? ['Why the interval is withheld'] : []];
  const content = html('div');
  /** @param {boolean} withHidden */
  function show(withHidden) {
    const rows = scenarios.flatMap(scenario => metrics.flatMap(({name, hidden}, place) => {
      const {mean, halfWidth, count} = estimates.of(scenario, name);
      const row = [estimates.nameCell(scenario), name, mean, halfWidth, count];
      return hidden && !withHidden ? [] : [[...row, ...scenario.withheld.slice(place, place + 1)]];
    }));
    content.replaceChildren(table('figures', headings, rows));
  }
  show(false);
  return section('All figures', [hiddenToggle(estimates.study, 'hidden-figures', show)], content);
}

/** @param {number} listed @param {number} all */
const leftOut = (listed, all) => listed < all && ` Only the first ${readable(listed)} are listed.`;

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
    answer(estimates), hasFigures && outputs(estimates),
    ...warnings.slice(0, MOST_WARNINGS_IN_VIEW),
    warnings.length > MOST_WARNINGS_IN_VIEW && html('details', {},
      html('summary', {}, counted(warnings.length - MOST_WARNINGS_IN_VIEW, 'more warning')),
      ...warnings.slice(MOST_WARNINGS_IN_VIEW)),
    study.failures.length > 0 && section('Failed runs', [],
      note(`${counted(study.failureCount, 'run')} failed${study.findings.search ? ' during the search' : ''}.`,
        leftOut(study.failures.length, study.failureCount)),
      table('failures', ['Scenario', 'Replication', 'Error'], study.failures)),
    searchProgress(estimates), sensitivity(estimates),
    ...hasFigures && study.scenarios.length > 1 ? comparison(estimates) : [],
    ...figureTables(estimates), histograms(study),
    hasFigures && resources(estimates, replay),
    replay !== null && replay.waitingCount > 0 && section('Still waiting at the end', [],
      note(`${counted(replay.waitingCount, 'puck')} in replication ${replay.replication}` +
        `${study.scenarios.length > 1 ? ` of ${replay.scenario}` : ''}, oldest first.`,
      leftOut(replay.waiting.length, replay.waitingCount)),
      table('waiting', ['Puck', 'Waits for', 'Line'], replay.waiting)),
    hasFigures && allFigures(estimates),
    settings(study));
}
