// A card for each element that is used or waited for, whatever its kind.

import {histogram, levelChart} from './charts.js';
import {Clock} from './clock.js';
import {button, html, legend, note, picker, section, seriesColour, toggle} from './dom.js';
import {flawMark, markedName} from './estimates.js';
import {percent, readable, spaced, timeText, unitName} from './format.js';
import {VEHICLE_STATES} from './states.js';
import {table} from './table.js';

/** @typedef {import('./estimates.js').Estimates} Estimates */
/** @typedef {Metric & {label: string, mean: number}} Figure */
/** @typedef {{name: string, figures: Figure[], mean: (role: string) => number, queue: number}} Reported */

/** A model with more elements, or with groups, gets a ranked table, and cards for only the first few. */
const MOST_CARDS = 12;
const CARDS_UNDER_A_TABLE = 3;
const MOST_NAMED = 5;
const NEARLY_FULL = 0.8;
const ROUNDING_ERROR = 1e-9;
const SHARE_ROLES = ['share', 'broken_share'];
const CARD_ROLES = ['utilisation', 'mean_wait', 'mean_queue', 'mean_contents', ...SHARE_ROLES];
const LINE_ROLES = ['mean_queue', 'max_queue', 'gave_up'];
const CONTENTS_ROLES = ['mean_stay', 'mean_contents', 'max_contents', 'mean_level', 'mean'];
// Figures of the library's own that have no role, but belong on a card.
const LINE_EXTRAS = ['served', 'p95_wait', 'max_wait', 'balks'];
const FLEET_EXTRAS = ['delivered', 'cargo_delivered', 'distance'];
const CONTENTS_EXTRAS = ['entries', 'p95_time', 'max_time', 'min', 'max'];
const RANKING_COLUMNS =
  ['members', 'utilisation', 'mean_queue', 'mean_wait', 'blocked_share', 'broken_share', 'mean_contents'];
/** @type {Record<string, string>} */
const SHARE_COLOURS = {
  busy: 'busy', idle: 'idle', broken: 'broken', off_shift: 'off',
  starved: 'idle', blocked: 'blocked', setup: 'setup', filled: 'busy', free: 'idle', the_rest: 'idle',
  throttled: 'blocked',
};
/** A fleet's shares have the words and the colours of its vehicles on the map. */
const FLEET_SHARES = new Map(VEHICLE_STATES.flatMap(state => state.share ? [[state.share, state]] : []));
const OTHER_COLOURS = ['busy', 'delayed', 'condition', 'blocked', 'ready', 'off', 'queued', 'broken'];

/** @param {Estimates} estimates @param {Scenario} scenario @param {boolean} withHidden @returns {Reported[]} */
function elementsOf(estimates, scenario, withHidden) {
  /** @type {Map<string, Figure[]>} */
  const elements = new Map();
  for (const metric of estimates.study.metrics) {
    const {name, element} = metric;
    if (!element || metric.inTable || (metric.hidden && !withHidden)) continue;
    const figure = {...metric, label: name.slice(element.length + 1), mean: estimates.of(scenario, name).mean};
    elements.set(element, [...elements.get(element) || [], figure]);
  }
  return [...elements]
    .filter(([, figures]) => figures.some(({role}) => CARD_ROLES.includes(role)) &&
      figures.some(({mean}) => !Number.isNaN(mean)))
    .map(([name, figures]) => ({
      name, figures,
      queue: figures.reduce((sum, {role, mean}) => sum + ((role === 'mean_queue' && mean) || 0), 0),
      mean: (/** @type {string} */ wanted) =>
        (figures.find(({role, line}) => role === wanted && line === 'main') || {mean: NaN}).mean,
    }));
}

/** @param {Figure[]} figures */
const isGroup = figures => figures.some(({label}) => label === 'members');

/**
 * The mean of one of the element's figures, or 0 if it has no such figure.
 * @param {Reported} element @param {string} wanted
 */
const figureOf = ({figures}, wanted) => figures.find(({label}) => label === wanted)?.mean || 0;

/**
 * Whether this is a fleet whose drivers each take a vehicle once and keep it. A driver may wait for the first shift,
 * but never for another driver, so the fleet's queue means nothing.
 * @param {Reported} element
 */
const isKeptByDrivers = element => figureOf(element, 'vehicles') > 0 && figureOf(element, 'max_contents') === 0 &&
  ['served', 'still_waiting', 'gave_up'].reduce((sum, label) => sum + figureOf(element, label), 0) <=
    figureOf(element, 'vehicles');

/**
 * How hard the element works. A belt that is full because it is blocked is not at work.
 * @param {Reported} element
 */
const loadOf = element => Math.min(element.mean('utilisation'), 1 - figureOf(element, 'blocked_share'));

/**
 * The elements whose queues are longer than that of the busiest. If pucks wait for room in the busiest, the queues of
 * elements that are blocked more than they work count as its own.
 * @param {Reported} busiest @param {Reported[]} elements
 */
function longerQueues(busiest, elements) {
  const heldUp = figureOf(busiest, 'entry_mean_queue') === 0 ? []
    : elements.filter(element => element !== busiest && figureOf(element, 'blocked_share') > loadOf(element));
  const own = heldUp.reduce((sum, {queue}) => sum + queue, busiest.queue);
  return elements.filter(({queue}) => queue > own);
}

/**
 * The bottleneck is the most utilised of the elements that anyone had to wait for. If that element has time to spare,
 * none is named in two cases. Another element may have a longer queue, which may be customers who lack stock or idle
 * servers who lack work. Or a fleet that its drivers keep may be nearly always at work, and so limit all the rest.
 * @param {Reported[]} elements
 * @returns {{bottleneck?: Reported, doubt?: string}}
 */
function bottleneckOf(elements) {
  const queued = elements.filter(element => !isKeptByDrivers(element));
  const busiest = queued
    .filter(element => loadOf(element) > 0 && (element.queue > 0 || element.mean('mean_wait') > 0))
    .sort((a, b) => loadOf(b) - loadOf(a)).shift();
  if (!busiest || loadOf(busiest) >= NEARLY_FULL) return {bottleneck: busiest};
  const longer = longerQueues(busiest, queued);
  const fleet = elements.find(element => isKeptByDrivers(element) && loadOf(element) >= NEARLY_FULL);
  if (longer.length === 0 && !fleet) return {bottleneck: busiest};
  const names = longer.slice(0, MOST_NAMED).map(({name}) => name).join(', ');
  const objection = fleet ? `the fleet ${fleet.name}, which has no queue, is at ${percent(fleet.mean('utilisation'))}`
    : `the queue is longer at ${names}${longer.length > MOST_NAMED ? ' and others' : ''}`;
  return {
    doubt: `No bottleneck is clear. Of those with a queue, ${busiest.name} is the most utilised, at ` +
      `${percent(busiest.mean('utilisation'))}, but ${objection}.`,
  };
}

/** @param {Reported} element */
function timeSplit({figures, mean}) {
  const shares = figures.filter(({role}) => SHARE_ROLES.includes(role))
    .map(figure => ({state: figure.label.replace(/_share$/, ''), share: figure.mean}));
  let unused = 'the_rest';
  // A group has only its utilisation and its broken share.
  if (!figures.some(({role}) => role === 'share')) {
    const hasContents = figures.some(({role}) => role === 'contents');
    shares.unshift({state: hasContents ? 'filled' : 'busy', share: mean('utilisation')});
    unused = hasContents ? 'free' : isGroup(figures) ? unused : 'idle';
  }
  // Shares need not cover all the time. A RateFlow reports only how long it was throttled.
  if (shares.some(({share}) => share >= 0))
    shares.push({state: unused, share: shares.reduce((left, {share}) => left - (share || 0), 1)});
  const spare = OTHER_COLOURS.filter(colour => !shares.some(({state}) => SHARE_COLOURS[state] === colour));
  const isFleet = shares.some(({state}) => state === 'fetching');
  const segments = shares.filter(({share}) => share > ROUNDING_ERROR).map(({state, share}, i) => {
    const colour = Object.keys(SHARE_COLOURS).includes(state) ? SHARE_COLOURS[state] : spare.shift() || seriesColour(i);
    const look = (isFleet && FLEET_SHARES.get(state)) || {label: spaced(state), colour};
    return {share, label: `${look.label} ${percent(share)}`, colour: look.colour};
  });
  return segments.length > 0 && html('div', {},
    html('div', {class: 'split'}, ...segments.map(({share, label, colour}) =>
      html('i', {title: label, style: `flex: ${100 * share}; background: var(--${colour})`}))),
    legend(segments));
}

/** @param {Estimates} estimates @param {Scenario} scenario @param {Reported} element */
function headlines(estimates, scenario, element) {
  const {figures, mean} = element;
  const [isFleet, isKept] = [figureOf(element, 'vehicles') > 0, isKeptByDrivers(element)];
  const hasLine = !isKept && !Number.isNaN(mean('mean_wait'));
  const isHeadline = (/** @type {Figure} */ {role, line, label}) => role === 'utilisation' ||
    (role === 'mean_wait' && !isKept) || (isFleet && FLEET_EXTRAS.includes(label)) ||
    (hasLine ? LINE_EXTRAS : CONTENTS_EXTRAS).includes(label) ||
    (hasLine ? line === 'main' && LINE_ROLES.includes(role) : CONTENTS_ROLES.includes(role));
  const shown = figures.filter(figure => isHeadline(figure) &&
    (figure.mean || (hasLine && figure.role === 'mean_wait' && figure.line === 'main')));
  return html('dl', {class: 'facts'}, ...shown.map(({name, label}) => html('div', {},
    html('dt', {}, spaced(label).replace('p95', '95th pct.')), html('dd', {}, estimates.figure(scenario, name)))));
}

/** @param {Study} study @param {Replay} replay @param {LevelHistory} levels */
function history(study, replay, {use, lines, stillWaiting}) {
  const clock = new Clock(study, replay);
  const waiters = stillWaiting.oldest
    .map(({puck, waited}) => `${puck} (${timeText(study, waited, readable)})`).join(', ');
  const unnamed = stillWaiting.count - stillWaiting.oldest.length;
  const ending = note(stillWaiting.count === 0 ? 'Nobody was waiting at the end.'
    : `Still waiting at the end: ${waiters}${unnamed > 0 ? ` and ${readable(unnamed)} more` : ''}.`);
  const risesAfterWarmup = (/** @type {Series} */ {peaks, width}) =>
    peaks.some((peak, i) => peak > 0 && (i + 1) * width > replay.warmup);
  const used = lines.filter(({length}) => risesAfterWarmup(length));
  if (used.length === 0 && !risesAfterWarmup(use)) return false;
  const charts = used.flatMap(({prefix, length, waits}, i) => {
    const which = prefix && ` (${prefix.slice(0, -1)})`;
    const quantiles = html('dl', {class: 'quantiles'}, ...waits.quantiles.map(([share, wait]) =>
      html('div', {}, html('dt', {}, share === 50 ? 'median' : `${share}%`), html('dd', {}, readable(wait)))));
    const counts = html('small', {}, `${readable(waits.count)}, of which ${readable(waits.zeros)} were zero`);
    return [
      html('div', {}, html('h4', {}, `Queue length${which}`), levelChart(length, 'queued', replay, clock),
        i === 0 && ending),
      waits.count > waits.zeros &&
        html('div', {}, html('h4', {}, `Waits${which} `, counts),
          histogram(waits.bins.map(bin => bin.map(Number)), `wait (${unitName(study)})`, 'queued'), quantiles),
    ];
  });
  return html('div', {class: 'history'}, ...charts, charts.length === 0 &&
    html('div', {}, html('h4', {}, 'In use or in stock'), levelChart(use, 'busy', replay, clock), ending));
}

/**
 * @param {Estimates} estimates @param {Scenario} scenario @param {Reported[]} elements
 * @param {(element: Reported) => void} choose
 */
function ranking(estimates, scenario, elements, choose) {
  const columns = RANKING_COLUMNS
    .filter(column => elements.some(({name}) => estimates.of(scenario, `${name}.${column}`).mean));
  return table('ranking', ['Element or group', ...columns.map(spaced)], elements.map(element => [
    {value: element.name, draw: () => [button(element.name, () => choose(element))]},
    ...columns.map(column => estimates.cell(scenario, `${element.name}.${column}`)),
  ]), `elements ${scenario.name}`);
}

/** @param {Study} study @param {string} id @param {(isOn: boolean) => void} action */
export const hiddenToggle = ({metrics}, id, action) =>
  metrics.some(({hidden}) => hidden) && toggle(id, 'With hidden and grouped elements', action);

/** @param {Estimates} estimates @param {Replay | null} replay */
export function resources(estimates, replay) {
  const {study} = estimates;
  const replayed = study.scenarios.findIndex(({name}) => replay !== null && name === replay.scenario);
  const content = html('div', {class: 'stack'});
  const best = study.scenarios.findIndex(({name}) => name === study.findings.ranking?.best);
  let index = Math.max(0, replayed < 0 ? best : replayed);
  let withHidden = false;
  function show() {
    const scenario = study.scenarios[index];
    const elements = elementsOf(estimates, scenario, withHidden);
    const {bottleneck, doubt} = bottleneckOf(elements);
    const isLarge = elements.length > MOST_CARDS || elements.filter(({figures}) => isGroup(figures)).length > 1;
    elements.sort((a, b) => Number(b === bottleneck) - Number(a === bottleneck) || (isLarge && b.queue - a.queue) ||
      (b.mean('utilisation') || 0) - (a.mean('utilisation') || 0));
    /** @param {Reported} element */
    function cardOf(element) {
      const node = replay && replay.nodes.find(({name, kind}) => name === element.name && !kind.startsWith('('));
      const group = replay && replay.groups.find(({name}) => name === element.name);
      const levels = index === replayed && !isKeptByDrivers(element) && (group || node)?.history;
      const charts = replay && levels ? history(study, replay, levels) : false;
      return html('article',
        {class: `card resource${charts ? ' charted' : ''}${element === bottleneck ? ' bottleneck' : ''}`},
        html('div', {class: 'summary'},
          html('div', {class: 'title'}, html('h3', {}, element.name), node ? html('small', {}, node.kind) : false,
            flawMark(scenario), element === bottleneck &&
              html('span', {class: 'badge', title: 'The most utilised of those with a queue'}, 'Bottleneck')),
          timeSplit(element), headlines(estimates, scenario, element)),
        charts);
    }
    const cards = html('div', {class: 'cards'},
      ...elements.slice(0, isLarge ? CARDS_UNDER_A_TABLE : MOST_CARDS).map(cardOf));
    const sources = [
      doubt, isLarge && 'The bottleneck and the longest queues come first. Click a name for its card.',
      study.replications > 1 && `Figures are means, with ${estimates.confidence} confidence intervals.`,
      replay && (index === replayed ? `The charts show replication ${replay.replication}. ` +
        'Their line is the mean over a short period, and the shading is the peak.'
        : `Only ${replay.scenario} was recorded for charts.`),
    ];
    content.replaceChildren(
      note(elements.length > 0 ? sources.filter(Boolean).join(' ') : 'No resource has figures to show.'),
      ...isLarge ? [ranking(estimates, scenario, elements, element => cards.replaceChildren(cardOf(element)))] : [],
      cards);
  }
  show();
  return section('Resources', [
    hiddenToggle(study, 'hidden-elements', isOn => {
      withHidden = isOn;
      show();
    }),
    study.scenarios.length > 1 && picker('scenario', 'Scenario', study.scenarios.map(markedName), index, chosen => {
      index = chosen;
      show();
    }),
  ], content);
}
