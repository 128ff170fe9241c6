// The recorded window, unpacked for the views, with the cursor that they share.

import {Clock} from './clock.js';
import {precise} from './format.js';
import {lastPlace} from './sorted.js';
import {DOINGS, ROLES, STATES} from './states.js';

/**
 * A stretch covers the frames from `from` up to, but not including, `to`. If it began before the window, `began` is the
 * time at which it did.
 * @typedef {{from: number, to: number, began?: number, state: import('./states.js').State}} Stretch
 */
/** @typedef {Stretch & {puck: number, reason: string, line: string, source: string}} Span */
/** @typedef {Stretch & {node: number, puck: number, amount: number, unit: number}} Stay */
/** @typedef {{name: string, label: string, isHidden: boolean, spans: Span[], stays: Stay[]}} Puck */

/** @param {number} frame @returns {(stretch: Stretch) => boolean} */
export const covering = frame => ({from, to}) => from <= frame && frame < to;

export class Recording {
  /** @param {Study} study @param {Replay} replay */
  constructor(study, replay) {
    const {frames} = replay;
    // The kernel gives times to the last tick.
    const texts = replay.texts.map(text =>
      text.replace(/\btime (\d+\.\d{5,})(?=$|, )/, (_, time) => `time ${precise(Number(time))}`));
    this.texts = texts;
    this.study = study;
    this.replay = replay;
    this.clock = new Clock(study, replay);
    this.start = frames[0][0];
    this.end = replay.windowEnd;
    /** @type {Map<number, Puck>} */
    this.pucks = new Map(replay.pucks.map(([id, name, isHidden]) =>
      [id, {name: texts[name], label: `${texts[name]}#${id}`, isHidden: isHidden > 0, spans: [], stays: []}]));
    for (const [puck, doing, text, site, from, to, began] of replay.spans) {
      const [line, source] = this.row(site);
      // The holder at the start of a wait may have gone by the cursor.
      const reason = texts[text].replace(/ \(held by .*?#\d+( and others)?\)/g, '');
      this.puck(puck).spans.push({puck, state: DOINGS[doing], reason, line, source, from, to, began});
    }
    /** @type {Stay[]} */
    this.stays = replay.stays.filter(([, , , , , from, to]) => from !== to)
      .map(([node, puck, role, amount, unit, from, to, began]) =>
        ({node, puck, state: ROLES[role], amount, unit, from, to: to < 0 ? frames.length : to, began}));
    for (const stay of this.stays) this.puck(stay.puck).stays.push(stay);
    /** @type {Change[][]} */
    this.changes = replay.nodes.map(() => []);
    for (const change of replay.changes) this.changes[change[0]].push(change);

    this.frame = 0;
    this.time = this.start;
    /** The id of the puck that the views keep in sight, or 0. */
    this.followed = 0;
    /** @type {Vehicle | undefined} A vehicle that was clicked. Its first load or its driver is then followed. */
    this.followedVehicle = undefined;
    /** @type {(() => void)[]} */
    this.listeners = [];
  }

  /** @param {number} id @returns {Puck} */
  puck(id) { return this.pucks.get(id) || {name: '', label: `#${id}`, isHidden: false, spans: [], stays: []}; }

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
   * The last frame at or before this time.
   * @param {number} time
   */
  frameAt(time) { return Math.max(0, lastPlace(this.replay.frames, frame => frame[0] <= time)); }

  /** @param {Puck} puck @param {number} frame */
  spanAt({spans}, frame) {
    const span = spans[lastPlace(spans, ({from}) => from <= frame)];
    return span && frame < span.to ? span : undefined;
  }

  /**
   * The part of a track that holds at the cursor, if the track has begun.
   * @template {[number, ...unknown[]]} Course @param {Course[]} track @returns {Course | undefined}
   */
  courseOf(track) { return track[lastPlace(track, ([frame]) => frame <= this.frame)]; }

  /** @param {Stretch} stretch */
  startOf({from, began}) { return began ?? this.timeOf(from); }

  /**
   * The counts of these elements together, at the cursor.
   * @param {number[]} nodes
   */
  countsOf(nodes) {
    const now = nodes.map(node => this.changes[node][lastPlace(this.changes[node], ([, from]) => from <= this.frame)]);
    const [capacity, broken, inUse, served, waiting, preempted, settingUp, blocked, outside] =
      [2, 3, 4, 5, 6, 7, 8, 9, 10].map(place => now.reduce((sum, change) => sum + (change?.[place] || 0), 0));
    const largest = nodes.reduce((sum, node) => sum + this.replay.nodes[node].largestCapacity, 0);
    return {capacity, broken, inUse, served, waiting: waiting - outside, outside, preempted, settingUp, blocked,
      offShift: largest - capacity};
  }

  /**
   * The labels of the pucks that hold the elements for which a puck waits.
   * @param {Puck} puck @param {number} frame
   */
  holdersFor({stays}, frame) {
    const nodes = stays.filter(covering(frame)).filter(({state}) => state === STATES.waiting).map(({node}) => node);
    const held = this.stays.filter(covering(frame))
      .filter(({node, state, amount}) => state === STATES.served && amount > 0 && nodes.includes(node));
    return [...new Set(held.map(({puck}) => this.puck(puck).label))];
  }

  /** @param {number} puck Its id, or 0 for none. */
  follow(puck) {
    [this.followed, this.followedVehicle] = [puck, undefined];
    this.moveCursor(this.frame, this.time);
  }

  /** @param {Vehicle} vehicle */
  followVehicle(vehicle) {
    this.followedVehicle = vehicle;
    this.moveCursor(this.frame, this.time);
  }

  /**
   * The loads of a vehicle at the cursor, and then its driver.
   * @param {Vehicle} vehicle
   */
  pucksOn({track}) {
    const [driver, ...loads] = this.courseOf(track)?.slice(9) || [];
    return [...loads, driver].filter(Boolean);
  }

  /** The vehicle that was clicked, or else the vehicle that the followed puck drives or rides on. */
  vehicleInSight() {
    return this.followedVehicle ||
      this.replay.positions.vehicles.find(vehicle => this.pucksOn(vehicle).includes(this.followed));
  }

  /** @param {number} time */
  seek(time) {
    const within = Math.min(Math.max(time, this.start), this.end);
    this.moveCursor(this.frameAt(within), within);
  }

  /** @param {number} frame */
  goToFrame(frame) {
    const within = Math.min(Math.max(frame, 0), this.replay.frames.length - 1);
    this.moveCursor(within, frame > within ? this.end : this.timeOf(within));
  }

  /** @param {number} frame @param {number} time */
  moveCursor(frame, time) {
    this.frame = frame;
    this.time = time;
    if (this.followedVehicle) this.followed = this.pucksOn(this.followedVehicle)[0] || 0;
    for (const listener of this.listeners) listener();
  }
}
