// A card for each element that is used or waited for, whatever its kind.

import {histogram, levelChart} from './charts.js';
import {html, legend, note, picker, section, seriesColour} from './dom.js';
import {percent, readable, spaced, timeText, unitName} from './format.js';

/** @typedef {import('./estimates.js').Estimates} Estimates */
/** @typedef {Metric & {label: string, mean: number}} Figure */
/** @typedef {{name: string, figures: Figure[], mean: (role: string) => number}} Reported */

const MOST_CARDS = 60;
const MOST_NAMED = 5;
const NEARLY_FULL = 0.8;
const SHARE_ROLES = ['share', 'broken_share'];
const CARD_ROLES = ['utilisation', 'mean_wait', 'mean_queue', 'mean_contents', ...SHARE_ROLES];
const LINE_ROLES = ['mean_queue', 'max_queue', 'gave_up'];
const CONTENTS_ROLES = ['mean_stay', 'mean_contents', 'max_contents', 'mean_level', 'mean'];
// Figures of the library's own that have no role, but belong on a card.
const LINE_EXTRAS = ['served', 'p95_wait', 'max_wait', 'balks'];
const CONTENTS_EXTRAS = ['entries', 'p95_time', 'max_time', 'min', 'max'];
/** @type {Record<string, string>} */
const SHARE_COLOURS = {
  busy: 'busy', idle: 'idle', broken: 'broken', off_shift: 'off',
  starved: 'idle', blocked: 'queued', setup: 'condition', filled: 'busy', free: 'idle',
};
const OTHER_COLOURS = ['busy', 'delayed', 'condition', 'series-4', 'ready', 'off', 'queued', 'broken'];

/** @param {Estimates} estimates @param {Scenario} scenario @returns {Reported[]} */
function elementsOf(estimates, scenario) {
  /** @type {Map<string, Figure[]>} */
  const elements = new Map();
  for (const metric of estimates.study.metrics.filter(({element}) => element)) {
    const {name, element} = metric;
    const figure = {...metric, label: name.slice(element.length + 1), mean: estimates.of(scenario, name).mean};
    elements.set(element, [...elements.get(element) || [], figure]);
  }
  return [...elements]
    .filter(([, figures]) => figures.some(({role}) => CARD_ROLES.includes(role)) &&
      figures.some(({mean}) => !Number.isNaN(mean)))
    .map(([name, figures]) => ({
      name, figures,
      mean: (/** @type {string} */ wanted) =>
        (figures.find(({role, line}) => role === wanted && line === 'main') || {mean: NaN}).mean,
    }));
}

/**
 * The most utilised of those that anyone had to wait for, unless it has time to spare and another line is longer. That
 * other is not named in its place: no figure tells customers who lack stock from idle servers who lack work.
 * @param {Reported[]} elements
 * @returns {{bottleneck?: Reported, doubt?: string}}
 */
function bottleneckOf(elements) {
  const busiest = elements
    .filter(({mean}) => mean('utilisation') > 0 && (mean('mean_queue') > 0 || mean('mean_wait') > 0))
    .sort((a, b) => b.mean('utilisation') - a.mean('utilisation')).shift();
  if (!busiest || busiest.mean('utilisation') >= NEARLY_FULL) return {bottleneck: busiest};
  const longer = elements.filter(({figures}) =>
    figures.some(({role, mean}) => role === 'mean_queue' && mean > busiest.mean('mean_queue')));
  if (longer.length === 0) return {bottleneck: busiest};
  const names = longer.slice(0, MOST_NAMED).map(({name}) => name).join(', ');
  return {
    doubt: `No bottleneck is clear. Of those with a queue, ${busiest.name} is the most utilised, at ` +
      `${percent(busiest.mean('utilisation'))}, but more pucks wait at ${names}` +
      `${longer.length > MOST_NAMED ? ' and others' : ''}.`,
  };
}

/** @param {Reported} element */
function timeSplit({figures, mean}) {
  let shares = figures.filter(({role}) => SHARE_ROLES.includes(role))
    .map(figure => ({state: figure.label.replace(/_share$/, ''), share: figure.mean}));
  if (shares.length === 0) {
    const [used, unused] = figures.some(({role}) => role === 'contents') ? ['filled', 'free'] : ['busy', 'idle'];
    shares = [{state: used, share: mean('utilisation')}, {state: unused, share: 1 - mean('utilisation')}];
  }
  const spare = OTHER_COLOURS.filter(colour => !shares.some(({state}) => SHARE_COLOURS[state] === colour));
  const segments = shares.filter(({share}) => share > 1e-12).map(({state, share}, i) => ({
    share, label: `${spaced(state)} ${percent(share)}`,
    colour: Object.keys(SHARE_COLOURS).includes(state) ? SHARE_COLOURS[state] : spare.shift() || seriesColour(i),
  }));
  return segments.length > 0 && html('div', {},
    html('div', {class: 'split'}, ...segments.map(({share, label, colour}) =>
      html('i', {title: label, style: `flex: ${100 * share}; background: var(--${colour})`}))),
    legend(segments));
}

/** @param {Estimates} estimates @param {Scenario} scenario @param {Reported} element */
function headlines(estimates, scenario, {figures, mean}) {
  const hasLine = !Number.isNaN(mean('mean_wait'));
  const isHeadline = (/** @type {Figure} */ {role, line, label}) => role === 'utilisation' || role === 'mean_wait' ||
    (hasLine ? LINE_EXTRAS : CONTENTS_EXTRAS).includes(label) ||
    (hasLine ? line === 'main' && LINE_ROLES.includes(role) : CONTENTS_ROLES.includes(role));
  const shown = figures.filter(figure => isHeadline(figure) &&
    (figure.mean || (hasLine && figure.role === 'mean_wait' && figure.line === 'main')));
  return html('dl', {class: 'facts'}, ...shown.map(({name, label}) => html('div', {},
    html('dt', {}, spaced(label).replace('p95', '95th pct.')), html('dd', {}, estimates.figure(scenario, name)))));
}

/** @param {Study} study @param {Replay} replay @param {FlowNode} node */
function history(study, replay, {use, lines, stillWaiting}) {
  const unit = unitName(study);
  const waiters = stillWaiting.oldest.map(({puck, waited}) => `${puck} (${timeText(study, waited, 4)})`).join(', ');
  const unnamed = stillWaiting.count - stillWaiting.oldest.length;
  const ending = note(stillWaiting.count === 0 ? 'Nobody was waiting at the end.'
    : `Still waiting at the end: ${waiters}${unnamed > 0 ? ` and ${readable(unnamed)} more` : ''}.`);
  const used = lines.filter(({length}) => length.peaks.some(peak => peak > 0));
  const charts = used.flatMap(({prefix, length, waits}, i) => {
    const which = prefix && ` (${prefix.slice(0, -1)})`;
    const quantiles = html('dl', {class: 'quantiles'}, ...waits.quantiles.map(([share, wait]) =>
      html('div', {}, html('dt', {}, share === 50 ? 'median' : `${share}%`), html('dd', {}, readable(wait)))));
    const counts = html('small', {}, `${readable(waits.count)}, of which ${readable(waits.zeros)} zero`);
    return [
      html('div', {}, html('h4', {}, `Queue length${which}`), levelChart(length, 'queued', replay, unit),
        i === 0 && ending),
      waits.count > waits.zeros &&
        html('div', {}, html('h4', {}, `Waits${which} `, counts), histogram(waits.bins, unit), quantiles),
    ];
  });
  return html('div', {class: 'history'}, ...charts, charts.length === 0 &&
    html('div', {}, html('h4', {}, 'In use or in stock'), levelChart(use, 'busy', replay, unit), ending));
}

/** @param {Estimates} estimates @param {Replay | null} replay */
export function resources(estimates, replay) {
  const {study} = estimates;
  const replayed = study.scenarios.findIndex(({name}) => replay !== null && name === replay.scenario);
  const content = html('div', {class: 'stack'});
  /** @param {number} index */
  function show(index) {
    const scenario = study.scenarios[index];
    const elements = elementsOf(estimates, scenario);
    const {bottleneck, doubt} = bottleneckOf(elements);
    elements.sort((a, b) => Number(b === bottleneck) - Number(a === bottleneck) ||
      (b.mean('utilisation') || 0) - (a.mean('utilisation') || 0));
    const cards = elements.slice(0, MOST_CARDS).map(element => {
      const node = replay && replay.nodes.find(({name, kind}) => name === element.name && !kind.startsWith('('));
      return html('article', {class: `card resource${element === bottleneck ? ' bottleneck' : ''}`},
        html('div', {class: 'summary'},
          html('div', {class: 'title'}, html('h3', {}, element.name), node ? html('small', {}, node.kind) : false,
            element === bottleneck &&
              html('span', {class: 'badge', title: 'The most utilised of those with a queue'}, 'Bottleneck')),
          timeSplit(element), headlines(estimates, scenario, element)),
        replay && node && index === replayed ? history(study, replay, node) : false);
    });
    const sources = [
      doubt,
      study.replications > 1 && `Figures are means, with ${estimates.confidence} confidence intervals.`,
      replay && (index === replayed ? `The charts and their notes are of replication ${replay.replication}; ` +
        'a line is the mean, and its shading the peak.' : `Only ${replay.scenario} was recorded for charts.`),
      elements.length > MOST_CARDS && `Only the ${MOST_CARDS} busiest have cards.`,
    ];
    content.replaceChildren(note(cards.length > 0 ? sources.filter(Boolean).join(' ')
      : 'No resource has figures to show.'), ...cards);
  }
  const first = Math.max(0, replayed);
  show(first);
  const names = study.scenarios.map(({name}) => name);
  return section('Resources', [names.length > 1 && picker('scenario', 'Scenario', names, first, show)], content);
}
