// Paints the lanes that are in view. There may be thousands, so this is a canvas and not elements.

import {colourOf, html} from './dom.js';

/** @typedef {import('./lanes.js').Lane} Lane */
/** @typedef {import('./lanes.js').Bar} Bar */

export const LANE_HEIGHT = 22;
export const AXIS_HEIGHT = 24;

export class TimelineCanvas {
  /** @param {import('./recording.js').Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.element = html('canvas', {role: 'img', 'aria-label': 'The timeline'});
    /** @type {Lane[]} */
    this.lanes = [];
    /** @type {Bar | undefined} */
    this.selected = undefined;
    this.scrolled = 0;
    this.whole = recording.end - recording.start || 1;
    this.start = recording.start;
    this.length = this.whole;
  }

  get gutter() { return Math.min(130, 0.28 * this.element.clientWidth); }
  get plotWidth() { return this.element.clientWidth - this.gutter - 8; }

  /** @param {number} time */
  xOf(time) { return this.gutter + (time - this.start) / this.length * this.plotWidth; }

  /** @param {number} x */
  timeAt(x) { return this.start + (x - this.gutter) / this.plotWidth * this.length; }

  /** @param {number} start @param {number} length */
  show(start, length) {
    this.length = Math.min(Math.max(length, this.whole * 1e-7), this.whole);
    const earliest = this.recording.start;
    this.start = Math.min(Math.max(start, earliest), earliest + this.whole - this.length);
  }

  /**
   * The left and the right, at least a pixel apart unless it took no time.
   * @param {Bar} bar
   */
  edgesOf({from, to}) {
    const [left, right] = [from, to].map(frame => this.xOf(this.recording.timeOf(frame)));
    return [left, right > left ? Math.max(right, left + 1) : left];
  }

  /** @param {number} y */
  laneAt(y) {
    return y < AXIS_HEIGHT ? undefined : this.lanes[Math.floor((y - AXIS_HEIGHT + this.scrolled) / LANE_HEIGHT)];
  }

  /** @param {number} x @param {number} y */
  barAt(x, y) {
    const lane = this.laneAt(y);
    if (!lane || x < this.gutter) return undefined;
    const bar = lane.bars.filter(one => {
      const [left, right] = this.edgesOf(one);
      return left <= x && x < right;
    }).pop();
    return bar && {lane, bar};
  }

  paint() {
    const {clientWidth: width, clientHeight: height} = this.element;
    const pen = this.element.getContext('2d');
    if (!pen || width === 0) return;
    this.element.width = width * devicePixelRatio;
    this.element.height = height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `11px ${getComputedStyle(document.body).fontFamily}`;
    pen.textBaseline = 'middle';
    /** @type {Record<string, string>} */
    const colours = {};
    const use = (/** @type {string} */ name) => { pen.fillStyle = colours[name] = colours[name] || colourOf(name); };

    this.paintAxis(pen, use, height);
    pen.save();
    pen.rect(0, AXIS_HEIGHT, width, height);
    pen.clip();
    const first = Math.floor(this.scrolled / LANE_HEIGHT);
    this.lanes.slice(first, first + Math.ceil(height / LANE_HEIGHT)).forEach((lane, i) =>
      this.paintLane(pen, use, lane, AXIS_HEIGHT + (first + i) * LANE_HEIGHT - this.scrolled));
    pen.restore();
    const cursor = this.xOf(this.recording.time);
    use('ink');
    if (cursor >= this.gutter) pen.fillRect(cursor - 0.75, AXIS_HEIGHT - 5, 1.5, height);
  }

  /** @param {CanvasRenderingContext2D} pen @param {(colour: string) => void} use @param {number} height */
  paintAxis(pen, use, height) {
    for (const {time, text} of this.recording.clock.ticks(this.start, this.length, this.plotWidth / 80)) {
      const x = Math.round(this.xOf(time));
      const half = pen.measureText(text).width / 2;
      use('grid');
      pen.fillRect(x, AXIS_HEIGHT - 4, 1, height);
      use('muted');
      if (x + half < this.element.clientWidth) pen.fillText(text, x - half, 10);
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {(colour: string) => void} use @param {Lane} lane
   * @param {number} top */
  paintLane(pen, use, {label, bars, puck}, top) {
    const {gutter, plotWidth} = this;
    const middle = top + LANE_HEIGHT / 2;
    use('caution');
    if (puck === this.recording.followed) pen.fillRect(0, top, gutter + plotWidth, LANE_HEIGHT);
    use('ink');
    pen.fillText(label.length > 22 ? `${label.slice(0, 13)}…${label.slice(-8)}` : label, 0, middle, gutter - 8);
    for (const bar of bars) {
      const edges = this.edgesOf(bar);
      const left = Math.max(edges[0], gutter);
      const width = Math.min(edges[1], gutter + plotWidth) - left;
      if (width <= 0) continue;
      use(bar.state.colour);
      pen.fillRect(left, top + 3, width > 4 ? width - 1 : width, LANE_HEIGHT - 6);
      use('on-colour');
      if (width > 40 && pen.measureText(bar.text).width < width - 8) pen.fillText(bar.text, left + 4, middle);
      if (bar !== this.selected) continue;
      pen.strokeStyle = colourOf('ink');
      pen.lineWidth = 2;
      pen.strokeRect(left, top + 2, width, LANE_HEIGHT - 4);
    }
  }
}
