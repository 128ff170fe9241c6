// What has been concluded: the best scenario, how a search came to it, and which uncertain inputs matter.

import {intervalChart} from './charts.js';
import {card, html, note, picker, section} from './dom.js';
import {numberOf} from './estimates.js';
import {counted, percent, readable} from './format.js';
import {tiles} from './outputs.js';
import {table} from './table.js';

/** @typedef {import('./estimates.js').Estimates} Estimates */

const MOST_NAMED = 8;

/** @param {string} lead @param {string[]} names */
const listed = (lead, names) => names.length > 0 && html('p', {}, `${lead}: ${names.slice(0, MOST_NAMED).join('; ')}`,
  names.length > MOST_NAMED ? `; and ${readable(names.length - MOST_NAMED)} more.` : '.');

/** @param {Estimates} estimates */
export function answer(estimates) {
  const {scenarios, findings: {ranking, search, requirements, verdicts}} = estimates.study;
  const required = requirements.map(one => estimates.requirement(one)).join(' and ');
  if (!ranking || (scenarios.length === 1 && !search)) {
    const met = verdicts.filter(([, verdict]) => verdict === 'met').length;
    return verdicts.length > 0 && html('div', {id: 'answer', class: `card answer${met > 0 ? '' : ' none'}`},
      html('h2', {}, verdicts.length === 1 ? `The requirement ${required} is ${verdicts[0][1]}.`
        : `${readable(met)} of ${counted(verdicts.length, 'scenario')} can be shown to meet ${required}.`));
  }
  const {metric, goal, best, rivals, undecided} = ranking;
  const scenario = scenarios.find(({name}) => name === best);
  const metrics = [...new Set([metric, ...requirements.map(one => one.metric)])];
  return html('div', {id: 'answer', class: `card stack answer${best === null ? ' none' : ''}`},
    html('div', {}, note(`The ${goal} ${estimates.label(metric)}${required && `, with ${required}`}`),
      html('h2', {}, best === null ? 'No answer was found' : `The best is ${best}`)),
    best === null && html('p', {},
      required ? `None is shown to meet ${required} with ${estimates.confidence} confidence.`
        : 'Every scenario failed, had a deadlock or lacks the metric.'),
    scenario ? tiles(estimates, scenario, metrics) : false,
    best !== null && rivals.length === 0 && scenarios.length > 1 && html('p', {},
      `With ${estimates.confidence} confidence, it beats every other ${search ? 'finalist' : 'scenario'}`,
      required ? ' that is shown to meet the requirements.' : '.'),
    listed('These may be just as good', rivals),
    listed(`These ${best === null ? 'may meet' : 'look better, but are not shown to meet'} the limits`, undecided),
    search?.command ? html('div', {}, note('To run it'), html('pre', {}, search.command)) : false);
}

/** @param {Estimates} estimates */
export function searchProgress(estimates) {
  const {search, ranking} = estimates.study.findings;
  if (!search || !ranking) return false;
  const points = search.progress.map(([x, , mean, , isWithin]) =>
    ({x, y: numberOf(mean), halfWidth: NaN, flaw: isWithin ? '' : 'outside the limits'}));
  const title = estimates.title(ranking.metric);
  return section('The search', [],
    note(`It tried ${counted(search.candidates, 'candidate')} in ${counted(search.runs, 'run')}, over ` +
      `${search.ranges.join(', ')}. The leader of a round may look better than it is, by luck.`,
    points.some(({flaw}) => flaw) && ' A red cross is a leader that was outside the limits.'),
    html('div', {class: 'stack'},
      html('div', {id: 'progress', class: 'grid halves'}, card(`${title} of the leader`,
        intervalChart([{label: '', points}], {x: 'runs', format: estimates.formatOf(ranking.metric)}))),
      html('details', {}, html('summary', {}, 'The leader after each round'),
        table('leaders', ['Runs', 'Leader', title, '±', 'Within the limits'],
          search.progress.map(([runs, leader, mean, halfWidth, isWithin]) =>
            [runs, leader, numberOf(mean), numberOf(halfWidth), isWithin ? 'yes' : 'no']),
          `search ${ranking.metric}`))));
}

/** @param {Bounded} bounded @param {(value: number) => string} format */
function withEnds(bounded, format) {
  const [value, low, high] = bounded.map(numberOf);
  return [html('b', {}, format(value)), low <= high && html('small', {}, ` (${format(low)} to ${format(high)})`)];
}

/** @param {Bounded} share @returns {import('./table.js').Cell} */
function shareCell(share) {
  const [value, low, high] = share.map(numberOf);
  /** @param {number[]} ends */
  const bar = (...ends) => {
    const [from, to] = ends.map(end => 100 * Math.min(Math.max(end || 0, 0), 1));
    return html('i', {style: `left: ${from}%; width: ${to - from}%`});
  };
  return {value, more: {low, high},
    draw: () => [...withEnds(share, percent), html('span', {class: 'effect'}, bar(0, value), bar(low, high))]};
}

/** @param {Estimates} estimates */
export function sensitivity(estimates) {
  const {findings: {sensitivity: all, requirements}, scenarioCount} = estimates.study;
  if (all.length === 0 || all[0].metrics.length === 0) return false;
  const metrics = all[0].metrics.map(({metric}) => metric);
  let [metric, scenario] = [metrics[Math.max(0, all[0].metrics.findIndex(({varies}) => varies))], all[0]];
  const content = html('div', {class: 'stack'});
  function show() {
    const spread = scenario.metrics.find(one => one.metric === metric);
    if (!spread) return content.replaceChildren(note('This scenario has no such metric.'));
    const {quantiles, effects, varies} = spread;
    const fact = (/** @type {string} */ name, /** @type {import('./dom.js').Child[]} */ value) =>
      html('div', {}, html('dt', {}, name), html('dd', {}, ...value));
    return content.replaceChildren(
      card(estimates.title(metric), html('dl', {class: 'facts wide'},
        ...quantiles.map((quantile, i) => fact(['5% of samples are below', 'The median', '95% are below'][i],
          withEnds(quantile, estimates.formatOf(metric)))),
        ...scenario.chancesOfFailing.map((chance, i) =>
          fact(`Chance that ${estimates.requirement(requirements[i])} is missed`, withEnds(chance, percent))))),
      varies ? table('effects', ['Input', 'Share of the variance', 'Rank correlation'],
        effects.map(([input, share, correlation]) => [input, shareCell(share), numberOf(correlation)]),
        `what matters to ${metric}`) : note('It is the same in every sample.'));
  }
  show();
  const labels = metrics.map(name => estimates.label(name));
  return section('What matters', [
    picker('sensitive-metric', 'Metric', labels, metrics.indexOf(metric), index => {
      metric = metrics[index];
      show();
    }),
    all.length > 1 && picker('sensitive-scenario', 'Scenario', all.map(one => one.scenario), 0, index => {
      scenario = all[index];
      show();
    }),
  ], note('Each uncertain input explains this share of the variance by itself. Where the rank correlation is ' +
    `above 0, the metric rises with the input. Brackets have ${estimates.confidence} confidence intervals.`,
  all.length < scenarioCount && ` The page has room for this in only ${counted(all.length, 'scenario')}.`), content);
}
