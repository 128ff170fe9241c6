// Moves a token for each puck through the flow.

import {html, legend, note, svg} from './dom.js';
import {drawFlow, PITCH, PLACES_IN_A_ROW} from './flow_layout.js';
import {readable} from './format.js';
import {lastPlace} from './sorted.js';

/** @typedef {import('./recording.js').Recording} Recording */
/** @typedef {import('./recording.js').Stay} Stay */
/** @typedef {ReturnType<typeof drawFlow>} Drawing */
/** @typedef {Point & {key: string, puck: number, look: string}} Token */

const MOST_TRAVELLERS = 200;

/**
 * Fills in a station's captions, and gives the places of its tokens.
 * @param {Recording} recording @param {number} node @param {import('./flow_layout.js').Station} station
 * @param {Stay[]} stays @param {Map<number, Stay>} latest @returns {Token[]}
 */
function tokensAt(recording, node, {box, status, waiting, frame}, stays, latest) {
  const [served, queue] = [false, true].map(inLine => stays.filter(stay => stay.waiting === inLine));
  const {capacity, broken, inUse} = recording.stateOf(node);
  const {lines, kind, onlyCounts} = recording.replay.nodes[node];
  const use = capacity > 0 ? `${readable(inUse)} of ${readable(capacity)}` : `${readable(inUse)} inside`;
  const hasServed = lines.some(({prefix, waits}) => !prefix && waits.count > 0);
  status.textContent = broken > 0 ? `${use}, ${readable(broken)} down` : onlyCounts ? kind
    : capacity === 0 && inUse === 0 ? `${readable(served.length)} inside`
      : capacity > 0 && hasServed ? `${use} in use` : use;
  const preempted = queue.filter(stay => stay.preempted).length;
  waiting.textContent = [
    lines.some(({length}) => length.peaks.some(peak => peak > 0)) && `${readable(queue.length - preempted)} waiting`,
    preempted > 0 && `${readable(preempted)} preempted`,
  ].filter(Boolean).join(', ');
  frame.setAttribute('class', broken > 0 ? 'down' : '');
  return [served, queue].flatMap((row, line) => row.slice(0, PLACES_IN_A_ROW).map((stay, place) => {
    const isHere = latest.get(stay.puck) === stay;
    return {key: isHere ? `${stay.puck}` : `${stay.puck} holds ${node}`, puck: stay.puck,
      look: stay.preempted ? 'broken' : stay.waiting ? 'queued' : isHere ? 'busy' : 'held',
      x: box.x + 17 + PITCH * place, y: box.y + 48 + 32 * line};
  }));
}

/**
 * Those between two elements, each as far along the path as it is through the time between them.
 * @param {Recording} recording @param {Drawing['roads']} roads @param {Map<number, Stay>} latest
 */
function travellers(recording, roads, latest) {
  const {frame, time, replay: {nodes}} = recording;
  /** @type {Token[]} */
  const tokens = [];
  for (const [id, puck] of recording.pucks) {
    if (tokens.length >= MOST_TRAVELLERS) break;
    if (latest.has(id) || !recording.spanAt(puck, frame)) continue;
    const place = lastPlace(puck.stays, ({from}) => from <= frame);
    const [before, next] = [puck.stays[place], puck.stays[place + 1]];
    const lastFrame = puck.spans[puck.spans.length - 1].to;
    if (!next && (!before || lastFrame >= recording.replay.frames.length)) continue;
    const from = before ? before.node : nodes.findIndex(({kind, name}) => kind === '(origin)' && name === puck.name);
    const road = roads.get(`${from} ${next ? next.node : nodes.findIndex(({kind}) => kind === '(exit)')}`);
    if (!road) continue;
    // Stays nest, so the last to begin need not be the last to end.
    const leftAt = puck.stays.slice(0, place + 1).reduce((last, {to}) => Math.max(last, to), puck.spans[0].from);
    const [start, end] = [leftAt, next ? next.from : lastFrame].map(edge => recording.timeOf(edge));
    const {x, y} = road.getPointAtLength(road.getTotalLength() * (end > start ? (time - start) / (end - start) : 0));
    tokens.push({key: `${id}`, puck: id, look: 'delayed', x, y});
  }
  return tokens;
}

/** @param {Recording} recording */
export function flowView(recording) {
  if (recording.replay.paths.length === 0)
    return html('div', {class: 'card'}, note('No puck visited a resource, a queue or a store in this run.'));
  const {picture, roads, stations} = drawFlow(recording.replay, document.body.clientWidth);
  /** @type {Map<string, SVGCircleElement>} */
  let circles = new Map();
  recording.listeners.push(() => {
    const stays = recording.stays.filter(({from, to}) => from <= recording.frame && recording.frame < to);
    const latest = new Map(stays.map(stay => [stay.puck, stay]));
    const tokens = [...stations].flatMap(([node, station]) =>
      tokensAt(recording, node, station, stays.filter(stay => stay.node === node), latest));
    const before = circles;
    circles = new Map([...tokens, ...travellers(recording, roads, latest)].map(({key, puck, look, x, y}) => {
      const circle = before.get(key) ||
        picture.appendChild(svg('circle', {r: 5.5}, svg('title', {}, recording.puck(puck).label)));
      circle.setAttribute('class', `token ${look}`);
      circle.style.transform = `translate(${x}px, ${y}px)`;
      return [key, circle];
    }));
    for (const [key, circle] of before) if (!circles.has(key)) circle.remove();
  });
  return html('div', {id: 'flow', class: 'card'}, html('div', {class: 'scroll'}, picture),
    legend([{label: 'in a queue', colour: 'queued'}, {label: 'in service', colour: 'busy'},
      {label: 'on its way', colour: 'delayed'},
      ...recording.stays.some(stay => stay.preempted) ? [{label: 'preempted', colour: 'broken'}] : []]),
    note('A ring is a unit kept by a puck that has moved on. The numbers count the moves of the whole run.'));
}
