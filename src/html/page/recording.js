// The recorded window, unpacked for the views, with the cursor that they share.

import {Clock} from './clock.js';
import {readable} from './format.js';
import {lastPlace} from './sorted.js';

/** @typedef {{from: number, to: number}} Frames */
/** @typedef {Frames & {puck: number, doing: number, reason: string, line: string, source: string}} Span */
/** @typedef {Frames & {node: number, puck: number, waiting: boolean, preempted: boolean}} Visit */
/** @typedef {Visit & {amount: number, unit: number}} Stay */
/** @typedef {{name: string, label: string, spans: Span[], stays: Stay[]}} Puck */

/** By a span's `doing`. */
export const DOINGS = [
  {label: 'ready', colour: 'ready'},
  {label: 'in service', colour: 'busy'},
  {label: 'delayed', colour: 'delayed'},
  {label: 'in a queue', colour: 'queued'},
  {label: 'otherwise waiting', colour: 'condition'},
  {label: 'dormant', colour: 'off'},
  {label: 'preempted', colour: 'broken'},
];

export class Recording {
  /** @param {Study} study @param {Replay} replay */
  constructor(study, replay) {
    const {frames} = replay;
    // The kernel gives times to the last tick.
    const texts = replay.texts.map(text =>
      text.replace(/\btime (\d+\.\d{5,})$/, (_, time) => `time ${readable(Number(time), 6)}`));
    this.texts = texts;
    this.study = study;
    this.replay = replay;
    this.clock = new Clock(study, replay);
    this.start = frames[0][0];
    this.end = frames[frames.length - 1][0];
    /** @type {Map<number, Puck>} */
    this.pucks = new Map(replay.pucks.map(([id, name]) =>
      [id, {name: texts[name], label: `${texts[name]}#${id}`, spans: [], stays: []}]));
    for (const [puck, doing, reason, site, from, to] of replay.spans) {
      const [line, source] = this.row(site);
      this.puck(puck).spans.push({puck, doing, reason: texts[reason], line, source, from, to});
    }
    /** @type {Stay[]} */
    this.stays = replay.stays.map(([node, puck, role, amount, unit, from, to]) =>
      ({node, puck, waiting: role > 0, preempted: role === 2, amount, unit, from, to: to < 0 ? frames.length : to}));
    for (const stay of this.stays) this.puck(stay.puck).stays.push(stay);
    /** @type {Replay['changes'][]} */
    this.changes = replay.nodes.map(() => []);
    for (const change of replay.changes) this.changes[change[0]].push(change);

    this.frame = 0;
    this.time = this.start;
    /** @type {(() => void)[]} */
    this.listeners = [];
  }

  /** @param {number} id @returns {Puck} */
  puck(id) { return this.pucks.get(id) || {name: '', label: `#${id}`, spans: [], stays: []}; }

  /** @param {number} tuple */
  row(tuple) { return this.replay.tuples[tuple].map(text => this.texts[text]); }

  /** @param {number} tuple */
  list(tuple) {
    const [total, ...rows] = this.replay.tuples[tuple];
    return {total, rows: rows.map(row => this.row(row))};
  }

  /** @param {number} frame */
  timeOf(frame) { return frame < this.replay.frames.length ? this.replay.frames[frame][0] : this.end; }

  /**
   * The last of those at this time.
   * @param {number} time
   */
  frameAt(time) { return Math.max(0, lastPlace(this.replay.frames, frame => frame[0] <= time)); }

  /** @param {Puck} puck @param {number} frame */
  spanAt({spans}, frame) {
    const span = spans[lastPlace(spans, ({from}) => from <= frame)];
    return span && frame < span.to ? span : undefined;
  }

  /** @param {number} node */
  stateOf(node) {
    const changes = this.changes[node];
    const [, , capacity, broken, inUse] = changes[lastPlace(changes, ([, from]) => from <= this.frame)] || [];
    return {capacity: capacity || 0, broken: broken || 0, inUse: inUse || 0};
  }

  /** @param {number} time */
  seek(time) {
    const within = Math.min(Math.max(time, this.start), this.end);
    this.moveCursor(this.frameAt(within), within);
  }

  /** @param {number} frame */
  goToFrame(frame) {
    const within = Math.min(Math.max(frame, 0), this.replay.frames.length - 1);
    this.moveCursor(within, this.timeOf(within));
  }

  /** @param {number} frame @param {number} time */
  moveCursor(frame, time) {
    this.frame = frame;
    this.time = time;
    for (const listener of this.listeners) listener();
  }
}
