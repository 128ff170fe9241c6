// Looks up and shows the figures of a study. All of them were computed from the values that --csv writes.

import {html} from './dom.js';
import {percent, precise, readable, spaced, timeText} from './format.js';

/** @typedef {{mean: number, halfWidth: number}} Interval */
/** @typedef {Interval & {count: number}} Estimate */

const VERDICT_MARKS = {met: '✓', missed: '✗', undecided: '?'};
const RELATION_WORDS = {'<=': 'at most', '>=': 'at least', '<': 'below', '>': 'above'};

/** @param {Figure | undefined} figure */
export const numberOf = figure => figure === null ? NaN : Number(figure);

/**
 * Why the scenario's figures cannot be trusted, or an empty text. A run that stops early looks better than it is.
 * @param {Scenario} scenario
 */
export function flawOf({runs, deadlocks, failures}) {
  const share = (/** @type {number} */ count) => runs > 1 ? ` in ${readable(count)} of ${readable(runs)} runs` : '';
  return [deadlocks > 0 && `deadlock${share(deadlocks)}`, failures > 0 && `failed${share(failures)}`]
    .filter(Boolean).join(', ');
}

/** @param {Scenario} scenario */
export const flawMark = scenario => flawOf(scenario) !== '' && html('span', {class: 'flaw'}, ` ⚠ ${flawOf(scenario)}`);

/** @param {Scenario} scenario */
export const markedName = scenario => flawOf(scenario) ? `${scenario.name} (${flawOf(scenario)})` : scenario.name;

export class Estimates {
  /** @param {Study} study */
  constructor(study) {
    this.study = study;
    this.places = new Map(study.metrics.map((metric, place) => [metric.name, place]));
    this.main = study.mainMetrics.filter(metric => this.places.has(metric));
    this.confidence = `${readable(100 * study.confidence)}%`;
    this.outputs = new Map(study.scenarios.flatMap(({outputs}) => outputs.map(output => [output.name, output])));
    this.hasFlaws = study.scenarios.some(flawOf);
  }

  /** @param {string} name */
  metric(name) { return this.study.metrics[Number(this.places.get(name))]; }

  /** @param {Scenario} scenario @param {string} metric */
  cells(scenario, metric) { return scenario.estimates[Number(this.places.get(metric))] || []; }

  /**
   * All three figures are NaN if there is no such metric.
   * @param {Scenario} scenario @param {string} metric @returns {Estimate}
   */
  of(scenario, metric) {
    const [count, mean, halfWidth] = this.cells(scenario, metric);
    return {count: numberOf(count), mean: numberOf(mean), halfWidth: numberOf(halfWidth)};
  }

  /**
   * The scenario at `place` minus the scenario at `baseline`, paired by replication.
   * @param {number} place @param {number} baseline @param {string} metric @returns {Interval}
   */
  difference(place, baseline, metric) {
    const {scenarios} = this.study;
    const isUsual = baseline === this.study.baseline;
    const [mean, halfWidth] = isUsual ? this.cells(scenarios[place], metric).slice(3)
      : this.cells(scenarios[Math.max(place, baseline)], metric).slice(5 + 2 * Math.min(place, baseline));
    return {mean: numberOf(mean) * (isUsual || place > baseline ? 1 : -1) + 0, halfWidth: numberOf(halfWidth)};
  }

  /**
   * Whether the page had room for the metric's differences from any scenario, and not only from the study's baseline.
   * @param {string} metric
   */
  hasEveryBaseline(metric) {
    const {scenarios} = this.study;
    return this.cells(scenarios[scenarios.length - 1], metric).length > 5;
  }

  /**
   * The label that the model gave, or else the name in words, such as "tellers: mean wait".
   * @param {string} metric
   */
  label(metric) {
    const {element, inTable} = this.metric(metric) || {};
    const words = element ? `${element}: ${spaced(metric.slice(element.length + 1))}` : spaced(metric);
    return this.outputs.get(metric)?.label || (inTable ? metric : words);
  }

  /** @param {string} metric */
  unit(metric) { return this.outputs.get(metric)?.unit || ''; }

  /** @param {string} metric */
  title(metric) { return this.label(metric) + (this.unit(metric) && ` (${this.unit(metric)})`); }

  /** @param {string} metric @returns {(value: number) => string} */
  formatOf(metric) {
    const {role, unit, element} = this.metric(metric) || {};
    if (role === 'utilisation' || unit === 'share') return percent;
    return unit === 'time' && element ? time => timeText(this.study, time, readable) : readable;
  }

  /**
   * A limit of --require in words, such as “Mean stay” at most 40 minutes.
   * @param {Requirement} requirement
   */
  requirement({metric, relation, limit}) {
    const format = this.formatOf(metric);
    const value = format === percent ? `${precise(100 * limit)}%`
      : (format === readable ? precise : format)(limit);
    return `“${this.label(metric)}” ${RELATION_WORDS[relation]} ${value} ${this.unit(metric)}`.trim();
  }

  /**
   * A scenario with a deadlock gets no verdict.
   * @param {Scenario} scenario @param {string} metric
   */
  target(scenario, metric) {
    const output = scenario.outputs.find(({name}) => name === metric);
    if (!output || !output.verdict) return undefined;
    const [least, most] = [output.atLeast, output.atMost].map(numberOf);
    const text = Number.isNaN(most) ? `at least ${readable(least)}`
      : Number.isNaN(least) ? `at most ${readable(most)}` : `${readable(least)} to ${readable(most)}`;
    return {text, bounds: [least, most].filter(Number.isFinite),
      verdict: scenario.deadlocks > 0 ? undefined : output.verdict};
  }

  /** @param {Scenario} scenario @param {string} metric @param {boolean} inFull */
  verdict(scenario, metric, inFull) {
    const target = this.target(scenario, metric);
    if (!target) return false;
    const {text, verdict} = target;
    const reason = verdict && this.of(scenario, metric).count === 1 ? ' after one run' : '';
    const words = inFull ? `Target of ${text}: ${verdict || 'no verdict'}${reason}` : verdict || '';
    return html('span', {class: `verdict ${verdict || ''}`, title: `The target is ${text}`},
      verdict ? `${VERDICT_MARKS[verdict]} ${words}` : words);
  }

  /**
   * A mean, with its exact value in a tooltip.
   * @param {Scenario} scenario @param {string} metric @param {string} unit
   */
  figure(scenario, metric, unit = '') {
    const {mean, halfWidth} = this.of(scenario, metric);
    const format = this.formatOf(metric);
    const roughly = format === percent ? halfWidth : Number(halfWidth.toPrecision(2));
    return html('span', {class: 'figure', 'data-metric': metric, 'data-scenario': scenario.name, title: String(mean)},
      html('b', {}, format(mean)), unit && ` ${unit}`, halfWidth > 0 && html('small', {}, ` ± ${format(roughly)}`));
  }

  /**
   * A mean as the cell of a table, with the verdict on any target.
   * @param {Scenario} scenario @param {string} metric @returns {import('./table.js').Cell}
   */
  cell(scenario, metric) {
    const {mean, halfWidth} = this.of(scenario, metric);
    const target = this.target(scenario, metric);
    return {value: mean, more: {'±': halfWidth, ...target && {target: target.text, verdict: target.verdict || ''}},
      draw: () => [this.figure(scenario, metric), this.verdict(scenario, metric, false)]};
  }

  /** @param {Scenario} scenario @returns {import('./table.js').Cell} */
  nameCell(scenario) {
    return {value: scenario.name, more: this.hasFlaws ? {warning: flawOf(scenario)} : {},
      draw: () => [scenario.name, flawMark(scenario)]};
  }

  /** @param {Scenario} scenario @param {string} metric @param {number} x @returns {import('./charts.js').Measured} */
  point(scenario, metric, x) {
    const {mean, halfWidth} = this.of(scenario, metric);
    return {x, y: mean, halfWidth, flaw: flawOf(scenario)};
  }

  /**
   * How a chart shows its values.
   * @param {string} metric
   */
  scale(metric) {
    const targets = this.study.scenarios.flatMap(scenario => this.target(scenario, metric)?.bounds || []);
    return {format: this.formatOf(metric), targets: [...new Set(targets)]};
  }
}
