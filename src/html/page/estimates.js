// Looks up and shows the figures of a study. All of them were computed from the values that --csv writes.

import {html} from './dom.js';
import {percent, readable, timeText} from './format.js';

/** @typedef {{mean: number, halfWidth: number}} Interval */
/** @typedef {Interval & {count: number, difference: Interval}} Estimate */

export class Estimates {
  /** @param {Study} study */
  constructor(study) {
    this.study = study;
    this.places = new Map(study.metrics.map((metric, place) => [metric.name, place]));
    this.main = study.mainMetrics.filter(metric => this.places.has(metric));
    this.confidence = `${readable(100 * study.confidence)}%`;
  }

  /**
   * NaN throughout if there is no such metric.
   * @param {Scenario} scenario @param {string} metric
   * @returns {Estimate}
   */
  of(scenario, metric) {
    const cells = scenario.estimates[Number(this.places.get(metric))] || [];
    const at = (/** @type {number} */ i) => cells[i] === null ? NaN : Number(cells[i]);
    return {count: at(0), mean: at(1), halfWidth: at(2), difference: {mean: at(3), halfWidth: at(4)}};
  }

  /** @param {string} metric */
  isOutput(metric) { return this.study.metrics[Number(this.places.get(metric))].isOutput; }

  /** @param {string} metric @returns {(value: number) => string} */
  formatOf(metric) {
    const {role, unit, element} = this.study.metrics[Number(this.places.get(metric))];
    if (role === 'utilisation') return percent;
    return unit === 'time' && element ? time => timeText(this.study, time, 4) : readable;
  }

  /**
   * A mean, with its exact value in a tooltip.
   * @param {Scenario} scenario @param {string} metric
   */
  figure(scenario, metric) {
    const {mean, halfWidth} = this.of(scenario, metric);
    const format = this.formatOf(metric);
    const roughly = format === percent ? halfWidth : Number(halfWidth.toPrecision(2));
    return html('span', {class: 'figure', 'data-metric': metric, 'data-scenario': scenario.name, title: String(mean)},
      html('b', {}, format(mean)), halfWidth > 0 && html('small', {}, ` ± ${format(roughly)}`));
  }
}
