// Moves a token for each puck through the flow, and shows how each element stands.

import {html, legend, note, picker, section, svg} from './dom.js';
import {drawFlow, PITCH, PLACES_IN_A_ROW} from './flow_layout.js';
import {readable} from './format.js';
import {covering} from './recording.js';
import {STATES, unusedState, VEHICLE_STATES} from './states.js';
import {fitOf, Viewport} from './viewport.js';

/** @typedef {import('./recording.js').Recording} Recording */
/** @typedef {import('./recording.js').Stay} Stay */
/** @typedef {import('./flow_layout.js').Station} Station */
/** @typedef {Point & {key: string, puck: number, colour: string, look: string}} Token */

const MOST_TRAVELLERS = 200;
const SMALLEST_LEGIBLE = 0.8;
const SMALLEST_FIT = 0.65;
const FEW_BOXES = 6;
/** dagre takes seconds for more. */
const MOST_PATHS_AT_FIRST = 150;
const MARGINS = 100;
const LETTERS_THAT_FIT = 22;
const ON_ITS_WAY = {label: 'on its way', colour: 'delayed'};

/** @param {Recording} recording @param {Station} station */
function describe(recording, {nodes, status, troubles, waiting, frame, bar}) {
  const counts = recording.countsOf(nodes);
  const {capacity, broken, inUse, settingUp, blocked} = counts;
  const members = nodes.map(node => recording.replay.nodes[node]);
  if (!members.every(({hasCounts}) => hasCounts)) {
    status.textContent = 'counts not recorded';
    return;
  }
  const isServer = capacity + counts.offShift > 0 && members.some(({hasServed}) => hasServed);
  const vehicles = recording.replay.positions.vehicles.filter(({fleet}) => members.some(({name}) => name === fleet));
  const atWork = vehicles.filter(({track}) => VEHICLE_STATES[recording.courseOf(track)?.[2] || 0].isWork);
  status.textContent = members.every(({onlyCounts}) => onlyCounts) ? members[0].kind : vehicles.length > 0
    ? `${readable(atWork.length)} of ${readable(vehicles.length)} at work`
    : capacity > 0 || isServer ? `${readable(inUse)} of ${readable(capacity)}${isServer ? ' in use' : ''}`
      : `${readable(inUse || counts.served)} inside`;
  waiting.textContent = [
    members.some(({hasQueued}) => hasQueued) && `${readable(counts.waiting)} waiting`,
    counts.outside > 0 && `${readable(counts.outside)} outside`,
    counts.preempted > 0 && `${readable(counts.preempted)} preempted`,
  ].filter(Boolean).join(', ');

  const parts = [
    {count: inUse - settingUp - blocked, ...STATES.busy}, {count: broken, ...STATES.broken, label: 'down'},
    {count: blocked, ...STATES.blocked}, {count: settingUp, ...STATES.settingUp},
    {count: capacity - inUse - broken, ...unusedState(members[0])},
    {count: isServer ? counts.offShift - Math.max(0, inUse - capacity) : 0, ...STATES.offShift},
  ].filter(({count}) => count > 0 && (capacity > 0 || isServer));
  const named = parts.filter(({label}) => label !== STATES.busy.label && label !== STATES.idle.label);
  troubles.textContent = named.map(({count, label}) => `${readable(count)} ${label}`).join(', ');
  for (const caption of [troubles, waiting]) {
    const letters = String(caption.textContent).length;
    caption.style.fontSize = letters > LETTERS_THAT_FIT ? `${11 * LETTERS_THAT_FIT / letters}px` : '';
  }
  frame.style.stroke = named.length > 0 ? `var(--${named[0].colour})` : '';
  const whole = parts.reduce((sum, {count}) => sum + count, 0);
  let x = 0;
  bar.replaceChildren(...parts.map(({count, colour}) =>
    svg('rect', {x: (x += count / whole) - count / whole, width: count / whole, height: 1, fill: `var(--${colour})`})));
}

/** @param {Station} station @param {Stay[]} stays @param {Map<number, Stay>} latest @returns {Token[]} */
function tokensAt({nodes, box}, stays, latest) {
  const here = stays.filter(({node}) => nodes.includes(node));
  const holdUps = new Map(here.filter(isHoldUp).map(({puck, state}) => [puck, state]));
  const rows = [[STATES.served], [STATES.waiting, STATES.preempted]]
    .map(states => here.filter(({state}) => states.includes(state)).slice(0, PLACES_IN_A_ROW));
  return rows.flatMap((row, line) => row.map((stay, place) => {
    const {puck, state} = stay;
    const isHere = latest.get(puck) === stay;
    return {key: isHere ? `${puck}` : `${puck} ${stay.node} ${line} ${stay.unit}`, puck, look: isHere ? '' : 'held',
      colour: ((line === 0 && holdUps.get(puck)) || state).colour,
      x: box.x + 17 + PITCH * place, y: box.y + 57 + 43 * line};
  }));
}

/** @param {Stay} stay */
const isHoldUp = ({state}) => state === STATES.settingUp || state === STATES.blocked;

/**
 * The tokens of the pucks that are between two elements. Each moves along its path at an even pace. If the path is not
 * known or not drawn, the token stays at a corner of the element that the puck has left.
 * @param {Recording} recording @param {ReturnType<typeof drawFlow>} drawing @param {Map<number, Stay>} latest
 * @returns {Token[]}
 */
function travellers(recording, {roadBetween, boxOf}, latest) {
  const {time, frame, followed} = recording;
  // A move that starts at this very time may belong to a later event of the same instant.
  const hasBegun = (/** @type {number} */ start) =>
    start < time || (start === time && frame === recording.frameAt(time));
  const moves = recording.replay.moves.filter(([puck, , , start, end]) => hasBegun(start) && time < (end ?? Infinity) &&
    !latest.has(puck) && recording.spanAt(recording.puck(puck), frame));
  const shown = moves.filter(([puck], i) => i < MOST_TRAVELLERS || puck === followed);
  return shown.flatMap(([puck, from, to, start, end]) => {
    const [road, box] = [roadBetween(from, to), boxOf(from)];
    if (!box) return [];
    const {x, y} = road && end !== null ? road.getPointAtLength(road.getTotalLength() * (time - start) / (end - start))
      : {x: box.x + box.width / 2, y: box.y + box.height / 2 - 6 * (puck % 8)};
    return {key: `${puck}`, puck, colour: ON_ITS_WAY.colour, look: 'moving', x, y};
  });
}

/** @param {Recording} recording @param {ReturnType<typeof drawFlow>} drawing */
function animate(recording, drawing) {
  const {picture, stations} = drawing;
  const viewport = new Viewport(picture, drawing.size, recording, {smallest: SMALLEST_LEGIBLE, centre: drawing.focus});
  /** @type {Map<string, SVGCircleElement>} */
  let circles = new Map();
  function show() {
    const stays = recording.stays.filter(covering(recording.frame));
    const latest = new Map(stays.filter(stay => !isHoldUp(stay)).map(stay => [stay.puck, stay]));
    for (const station of stations) describe(recording, station);
    const tokens = stations.flatMap(one => tokensAt(one, stays, latest)).concat(travellers(recording, drawing, latest));
    const before = circles;
    circles = new Map([...new Map(tokens.map(token => [token.key, token]))].map(([key, {puck, colour, look, x, y}]) => {
      const circle = before.get(key) ||
        picture.appendChild(svg('circle', {r: 5.5, 'data-puck': puck}, svg('title', {}, recording.puck(puck).label)));
      circle.setAttribute('class', `token ${colour} ${look}${puck === recording.followed ? ' followed' : ''}`);
      circle.setAttribute('style', `color: var(--${colour}); transform: translate(${x}px, ${y}px)`);
      return [key, circle];
    }));
    for (const [key, circle] of before) if (!circles.has(key)) circle.remove();
    const stay = latest.get(recording.followed);
    const followed = stay ? drawing.boxOf(stay.node) : tokens.find(({puck}) => puck === recording.followed);
    if (followed) viewport.keepInSight(followed);
  }
  return {viewport, show};
}

/** @param {Recording} recording */
function keyOf(recording) {
  const {replay} = recording;
  const occurs = (/** @type {import('./states.js').State} */ state) => recording.stays.some(one => one.state === state);
  return [
    STATES.waiting, STATES.served, ON_ITS_WAY, ...[STATES.settingUp, STATES.blocked].filter(occurs),
    ...replay.nodes.some(({kind}) => kind === 'station') ? [STATES.starved] : [],
    ...occurs(STATES.preempted) || replay.changes.some(([, , , broken]) => broken > 0)
      ? [{...STATES.broken, label: 'down or preempted'}] : [],
    ...replay.changes.some(([node, , now]) => now < replay.nodes[node].largestCapacity) ? [STATES.offShift] : [],
  ];
}

/** @param {Recording} recording */
export function flowView(recording) {
  const {replay} = recording;
  if (replay.paths.length === 0) return section('Flow', [], note('No puck visited an element in this replay.'));
  const room = document.body.clientWidth - MARGINS;
  const [holder, tools] = [html('div'), html('div')];
  /** @param {ReturnType<typeof drawFlow>} drawing */
  function install(drawing) {
    const {viewport, show} = animate(recording, drawing);
    holder.replaceChildren(viewport.element);
    tools.replaceChildren(viewport.buttons());
    return show;
  }
  // A diagram that is far too large to read whole would hide most of the model.
  const diagram = replay.paths.length <= MOST_PATHS_AT_FIRST && drawFlow(replay, room, true);
  const hasPaths = diagram && (diagram.stations.length <= FEW_BOXES || fitOf(diagram.size, room) > SMALLEST_FIT);
  let show = install(hasPaths ? diagram : drawFlow(replay, room, false));
  recording.listeners.push(() => show());
  return section('Flow', [
    picker('layout', 'Layout', ['with paths', 'side by side'], hasPaths ? 0 : 1, index => {
      show = install(drawFlow(replay, room, index === 0));
      show();
    }), tools,
  ], html('div', {id: 'flow', class: 'card'}, holder, legend(keyOf(recording)),
    note('Each dot is a puck: one customer, part or other entity. Click one to follow it. ',
      'A ring is a unit kept by a puck that has moved on. ',
      'The numbers on paths count the moves of the whole run.')));
}
