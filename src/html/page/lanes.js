// The lanes of the timeline: one for each puck, or one for each unit of each resource.

import {DOINGS} from './recording.js';

/** @typedef {import('./recording.js').Recording} Recording */
/** @typedef {import('./recording.js').Frames} Frames */
/** @typedef {Frames & {colour: string, text: string, state: string, puck?: number, reason?: string}} Bar */
/** @typedef {{label: string, bars: Bar[]}} Lane */

const MOST_UNITS = 100;

export const UNIT_STATES = [
  {label: 'busy', colour: 'busy'}, {label: 'off shift', colour: 'off'}, {label: 'broken or closed', colour: 'broken'},
];

/** @param {Recording} recording @returns {Lane[]} */
export const puckLanes = recording => [...recording.pucks.values()].map(({label, spans, stays}) => {
  /** @type {import('./recording.js').Stay[]} */
  let open = [];
  let next = 0;
  const bars = spans.map(({puck, doing, reason, from, to}) => {
    while (next < stays.length && stays[next].from <= from) open.push(stays[next++]);
    open = open.filter(stay => stay.to > from);
    const {colour, label: state} = DOINGS[doing];
    const place = open.length > 0 ? recording.replay.nodes[open[open.length - 1].node].name : '';
    return {from, to, puck, colour, state, reason, text: colour === 'condition' ? reason : place};
  });
  return {label, bars};
});

/**
 * A holder is shown on the unit that it was given, or if units are alike, on the lowest that are free.
 * @param {Recording} recording @param {number} node @returns {Lane[]}
 */
function unitLanesOf(recording, node) {
  const changes = recording.changes[node]
    .filter(([, , capacity, broken], i, all) => i === 0 || capacity !== all[i - 1][2] || broken !== all[i - 1][3]);
  const stays = recording.stays.filter(stay => stay.node === node && !stay.waiting && stay.to > stay.from);
  const largest = changes.reduce((most, change) => Math.max(most, change[2]), 0);
  const hasUnits = Number.isInteger(largest) && largest > 0 && largest <= MOST_UNITS;
  /** @type {Bar[][]} */
  const units = Array.from({length: hasUnits ? largest : 0}, () => []);
  for (const {from, to, puck, amount, unit: number} of stays) {
    let wanted = hasUnits ? Math.max(1, Math.ceil(amount)) : 1;
    const lowest = hasUnits && number > 0 && number <= largest && amount === 1 ? number - 1 : 0;
    for (let unit = lowest; wanted > 0 && unit < MOST_UNITS; ++unit) {
      const bars = units[unit] = units[unit] || [];
      if (bars.length > 0 && bars[bars.length - 1].to > from) continue;
      bars.push({from, to, puck, colour: 'busy', state: 'busy', text: recording.puck(puck).label});
      --wanted;
    }
  }
  return units.map((bars, unit) => {
    const outages = !hasUnits ? [] : changes.flatMap(([, from, capacity, broken], i) => {
      const {label, colour} = UNIT_STATES[unit >= capacity ? 1 : 2];
      const to = i + 1 < changes.length ? changes[i + 1][1] : recording.replay.frames.length;
      return unit >= capacity - broken ? [{from, to, colour, state: label, text: ''}] : [];
    });
    const {name} = recording.replay.nodes[node];
    return {label: units.length > 1 ? `${name} ${unit + 1}` : name, bars: [...outages, ...bars]};
  });
}

/** @param {Recording} recording */
export const unitLanes = recording => recording.replay.nodes.flatMap((_, node) => unitLanesOf(recording, node));
