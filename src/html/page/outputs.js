// The answer with which the page opens: the model's outputs, and whether they meet their targets.

import {html, note, section} from './dom.js';
import {flawMark} from './estimates.js';
import {table} from './table.js';

/** @typedef {import('./estimates.js').Estimates} Estimates */

const TILES_TO_FILL = 6;
const MOST_OUTPUTS = 24;

/**
 * Outputs with a target come first, then other outputs, and then the main figures of the busiest elements.
 * @param {Estimates} estimates
 */
function leadingMetrics(estimates) {
  const rank = (/** @type {string} */ metric) => {
    const {isOutput, role, line} = estimates.metric(metric);
    if (isOutput) return estimates.outputs.get(metric)?.verdict ? 0 : 1;
    return role === 'utilisation' || (role === 'mean_wait' && line === 'main') ? 2 : 3;
  };
  const busyness = (/** @type {string} */ metric) =>
    estimates.of(estimates.study.scenarios[0], `${estimates.metric(metric).element}.utilisation`).mean || 0;
  const ranked = [...estimates.main].sort((a, b) => rank(a) - rank(b) || busyness(b) - busyness(a));
  const outputs = ranked.filter(metric => estimates.metric(metric).isOutput);
  // Once a model has labelled its outputs, it has said what matters.
  return ranked.slice(0, Math.min(MOST_OUTPUTS, Math.max(outputs.length, estimates.outputs.size ? 1 : TILES_TO_FILL)));
}

/** @param {Estimates} estimates @param {Scenario} scenario @param {string[]} metrics */
export const tiles = (estimates, scenario, metrics) =>
  html('div', {class: 'tiles'}, ...metrics.map(metric => html('div', {class: 'card'},
    note(estimates.label(metric)), estimates.figure(scenario, metric, estimates.unit(metric)),
    estimates.verdict(scenario, metric, true), flawMark(scenario))));

/** @param {Estimates} estimates */
export function outputs(estimates) {
  const {scenarios, replications, findings} = estimates.study;
  const metrics = leadingMetrics(estimates);
  if (scenarios.length === 1) return tiles(estimates, scenarios[0], metrics);
  const verdicts = new Map(findings.verdicts);
  const targets = metrics.flatMap(metric => {
    const texts = new Set(scenarios.flatMap(scenario => estimates.target(scenario, metric)?.text || []));
    return texts.size === 1 ? [`The target for “${estimates.label(metric)}” is ${[...texts]}. `] : [];
  });
  const rows = scenarios.map(one => [estimates.nameCell(one), ...metrics.map(metric => estimates.cell(one, metric)),
    ...verdicts.size > 0 ? [verdicts.get(one.name) || ''] : []]);
  return section(findings.search ? 'The finalists, on fresh replications' : 'Outputs', [],
    note(...targets, replications > 1 && `Figures are means, with ${estimates.confidence} confidence intervals.`),
    table('outputs', ['Scenario', ...metrics.map(metric => estimates.title(metric)),
      ...verdicts.size > 0 ? ['Requirements'] : []], rows));
}
