// Times of the replayed run as people read and type them: with a calendar, as dates.

import {readable, timeText, unitName} from './format.js';
import {lastPlace} from './sorted.js';

const MINUTE = 60000;
const DAY = 1440 * MINUTE;
const DATE_STEPS = [
  ...[1, 5, 15].map(seconds => 1000 * seconds), ...[1, 5, 15, 30, 60, 180, 360, 720].map(minutes => minutes * MINUTE),
  ...[1, 2, 7, 14, 28, 91, 364, 1820, 7280].map(days => days * DAY),
];
const FIRST_MONDAY = 4 * DAY;

/** @param {number} shown What the clock on the wall shows, in milliseconds. */
function partsOf(shown) {
  const [weekday, day, month, year, time] = new Date(Math.round(shown)).toUTCString().replace(',', '').split(' ');
  return {date: `${weekday} ${Number(day)} ${month}`, year, time: String(time).replace(/:00$/, '')};
}

export class Clock {
  /** @param {Study} study @param {Replay} replay */
  constructor(study, {wallClock}) {
    this.study = study;
    this.settings = wallClock;
    this.hasDates = wallClock.length > 0;
    this.millisecondsInUnit = 1000 * study.unitSeconds;
    this.title = this.hasDates ? '' : `time (${unitName(study)})`;
  }

  /** @param {number} time */
  shownAt(time) {
    const [since, shown] = this.settings[Math.max(0, lastPlace(this.settings, ([from]) => from <= time))];
    return shown + (time - since) * this.millisecondsInUnit;
  }

  /** @param {number} shown */
  timeWhen(shown) {
    const [since, first] = this.settings[Math.max(0, lastPlace(this.settings, ([, from]) => from <= shown))];
    return since + (shown - first) / this.millisecondsInUnit;
  }

  /** @param {number} time */
  text(time) {
    if (!this.hasDates) return timeText(this.study, time);
    const {date, year, time: hour} = partsOf(this.shownAt(time));
    return `${date} ${year} ${hour}`;
  }

  /**
   * A number, or with a calendar "2027-01-04 08:30", or "08:30" on the day of `near`. NaN for anything else.
   * @param {string} text @param {number} near
   */
  parse(text, near) {
    const [, date, hours = 0, minutes = 0, seconds = 0] =
      /^(\d{4}-\d\d-\d\d)?[ T]*(?:(\d\d?):(\d\d)(?::(\d\d))?)?$/.exec(text.trim()) || [];
    if (text.trim() === '') return NaN;
    if (!this.hasDates || (!date && hours === 0)) return Number(text.replace(/,(?=\d{3})/g, ''));
    const midnight = date ? Date.parse(date) : Math.floor(this.shownAt(near) / DAY) * DAY;
    return this.timeWhen(midnight + 1000 * (3600 * Number(hours) + 60 * Number(minutes) + Number(seconds)));
  }

  /**
   * Round times for an axis.
   * @param {number} start @param {number} length @param {number} most
   * @returns {{time: number, text: string}[]}
   */
  ticks(start, length, most) {
    const least = length / most;
    /** @param {number} from @param {number} step @param {number} extent */
    const multiples = (from, step, extent) =>
      Array.from({length: extent / step + 1}, (_, i) => (Math.ceil(from / step) + i) * step);
    const step = this.hasDates && DATE_STEPS.find(one => one >= least * this.millisecondsInUnit);
    if (!step) {
      const power = 10 ** Math.floor(Math.log10(least));
      return multiples(start, power * ([1, 2, 5].find(factor => factor * power >= least) || 10), length)
        .map(time => ({time, text: readable(time, 12)}));
    }
    return multiples(this.shownAt(start) - FIRST_MONDAY, step, length * this.millisecondsInUnit).map((since, i) => {
      const {date, year, time} = partsOf(since + FIRST_MONDAY);
      const text = step > 28 * DAY ? `${date.slice(4)} ${year}` : since % DAY === 0 ? date
        : i === 0 ? `${date.slice(0, 3)} ${time}` : time;
      return {time: this.timeWhen(since + FIRST_MONDAY), text};
    });
  }
}
