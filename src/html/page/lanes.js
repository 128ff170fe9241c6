// The lanes of the timeline: one for each puck, or one for each unit of each resource.

import {STATES, unusedState, VEHICLE_STATES} from './states.js';

/** @typedef {import('./recording.js').Recording} Recording */
/** @typedef {import('./recording.js').Stay} Stay */
/** @typedef {import('./recording.js').Stretch & {text: string, puck?: number, reason?: string}} Bar */
/** @typedef {{label: string, bars: Bar[], puck?: number}} Lane Later bars are painted over earlier ones. */

const MOST_UNITS = 100;

/** @param {Recording} recording @returns {Lane[]} */
export const puckLanes = recording =>
  [...recording.pucks].filter(([, {isHidden}]) => !isHidden).map(([puck, {label, spans, stays}]) => {
    /** @type {Stay[]} */
    let open = [];
    let next = 0;
    const bars = spans.map(span => {
      while (next < stays.length && stays[next].from <= span.from) open.push(stays[next++]);
      open = open.filter(stay => stay.to > span.from);
      const stay = open.find(({state}) => state === STATES.blocked) || open[open.length - 1];
      const place = stay ? recording.replay.nodes[stay.node].name : '';
      return {...span, text: span.state === STATES.onCondition ? span.reason : place};
    });
    return {label, bars, puck};
  });

/**
 * Makes each bar last until the next begins.
 * @param {Recording} recording @param {Omit<Bar, 'to'>[]} bars
 */
const oneAfterAnother = (recording, bars) =>
  bars.map((bar, i) => ({...bar, to: bars[i + 1]?.from ?? recording.replay.frames.length}));

/**
 * The bars that show when a unit is off shift, down or starved. Where units have no numbers, the units that are down
 * are drawn as the last of those on shift.
 * @param {Recording} recording @param {number} node @param {number} unit From 1.
 * @returns {Bar[]}
 */
function background(recording, node, unit) {
  const changes = recording.changes[node].map(([, from, capacity, broken, , , , , , , , ...known]) => {
    const others = broken - known.filter(number => number <= capacity).length;
    const isDown = known.includes(unit) || unit > capacity - others;
    return {from, text: '', state: unit > capacity ? STATES.offShift
      : isDown ? STATES.broken : unusedState(recording.replay.nodes[node])};
  }).filter(({state}, i, all) => i === 0 || state !== all[i - 1].state);
  return oneAfterAnother(recording, changes).filter(({state}) => state !== STATES.idle);
}

/**
 * A holder is shown on the unit that it was given, or if units are alike, on the lowest that are free.
 * @param {Recording} recording @param {number} node @param {Stay[]} stays @returns {Lane[]}
 */
function unitLanesOf(recording, node, stays) {
  const {name, largestCapacity: largest} = recording.replay.nodes[node];
  const hasUnits = Number.isInteger(largest) && largest > 0 && largest <= MOST_UNITS;
  /** @type {Bar[][]} */
  const units = Array.from({length: hasUnits ? largest : 0}, () => []);
  for (const stay of stays.filter(({state}) => state === STATES.served)) {
    const {label, stays: own} = recording.puck(stay.puck);
    const holdUps = own.filter(one => one.node === node && one.from < stay.to && one.to > stay.from &&
      (one.state === STATES.blocked || one.state === STATES.settingUp));
    const bars = [...holdUps.map(one => ({...one, text: label})), {...stay, state: STATES.busy, text: label}];
    let wanted = hasUnits ? Math.max(1, Math.ceil(stay.amount)) : 1;
    for (let unit = Math.max(0, stay.unit - 1); wanted > 0 && unit < MOST_UNITS; ++unit) {
      const lane = units[unit] = units[unit] || [];
      if (unit !== stay.unit - 1 && lane.length > 0 && lane[lane.length - 1].to > stay.from) continue;
      lane.push(...bars);
      --wanted;
    }
  }
  return Array.from(units, (bars = [], unit) => ({
    label: units.length > 1 ? `${name} ${unit + 1}` : name,
    bars: [...hasUnits ? background(recording, node, unit + 1) : [],
      ...bars.filter(({state}) => state === STATES.busy), ...bars.filter(({state}) => state !== STATES.busy)],
  }));
}

/** @param {Recording} recording @param {Vehicle} vehicle @returns {Lane} */
function vehicleLane(recording, {fleet, number, track}) {
  const bars = track.map(([from, , state, , , , , , , driver, ...loads]) => ({from, state: VEHICLE_STATES[state],
    puck: loads[0] || driver, text: loads.map(load => recording.puck(load).label).join(', ')}))
    .filter(({state, text}, i, all) => i === 0 || state !== all[i - 1].state || text !== all[i - 1].text);
  return {label: `${fleet} ${number}`, bars: oneAfterAnother(recording, bars)};
}

/** @param {Recording} recording */
export function unitLanes(recording) {
  /** @type {Stay[][]} */
  const stays = recording.replay.nodes.map(() => []);
  for (const stay of recording.stays) stays[stay.node].push(stay);
  const {nodes, positions: {vehicles}} = recording.replay;
  return [...vehicles.map(vehicle => vehicleLane(recording, vehicle)), ...stays.flatMap((own, node) =>
    !nodes[node].hasCounts || (nodes[node].kind === 'fleet' && vehicles.length > 0) ? []
      : unitLanesOf(recording, node, own))];
}
