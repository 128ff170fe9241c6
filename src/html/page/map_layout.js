// Draws the places and paths of a network: to scale if every place has coordinates, and otherwise as a diagram.

import {svg} from './dom.js';
import {readable} from './format.js';

const ROOM = {width: 900, height: 540};
const MARGIN = 76;
const MOST_PLACES_NAMED = 60;
/** dagre takes many seconds for more. */
const MOST_PATHS_ARRANGED = 400;

/** A line through points, along which things are placed. */
export class Route {
  /** @param {Point[]} points */
  constructor(points) {
    this.points = points;
    this.lengths = points.slice(1).map(({x, y}, i) => Math.hypot(x - points[i].x, y - points[i].y));
    this.length = this.lengths.reduce((sum, length) => sum + length, 0);
  }

  reversed() { return new Route([...this.points].reverse()); }

  /**
   * The point at this distance along the route. Beyond either end, the route goes straight on.
   * @param {number} distance @param {number} aside How far to the right of the route.
   */
  at(distance, aside = 0) {
    let leg = 0;
    while (leg + 1 < this.lengths.length && distance > this.lengths[leg]) distance -= this.lengths[leg++];
    const [from, to] = [this.points[leg], this.points[leg + 1]];
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return {x: from.x + distance * cos - aside * sin, y: from.y + distance * sin + aside * cos, angle};
  }
}

/** @typedef {{places: Point[], bends: Point[][]}} Plan With `y` growing downwards. */

/** @param {number[]} at */
const flipped = ([x, y]) => ({x, y: -y});

/** @param {Network} network @returns {Plan} */
function diagramOf({places, paths}) {
  if (paths.length === 0 || paths.length > MOST_PATHS_ARRANGED) {
    const angles = places.map((_, i) => 2 * Math.PI * i / places.length);
    return {places: angles.map(angle => ({x: -1.6 * Math.cos(angle), y: -Math.sin(angle)})),
      bends: paths.map(() => [])};
  }
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({rankdir: 'LR', nodesep: 70, edgesep: 70, ranksep: 140});
  places.forEach((_, i) => graph.setNode(`place ${i}`, {width: 1, height: 1}));
  for (const {from, to} of paths) graph.setEdge(`place ${from}`, `place ${to}`, {});
  dagre.layout(graph);
  return {places: places.map((_, i) => graph.node(`place ${i}`)),
    bends: paths.map(({from, to}) => graph.edge(`place ${from}`, `place ${to}`).points.slice(1, -1))};
}

/**
 * A group that is pinned to a point keeps its size on the screen as the map is zoomed.
 * @param {Point} point @param {import('./dom.js').Attributes} attributes @param {import('./dom.js').Child[]} children
 */
export const pinned = ({x, y}, attributes, ...children) =>
  svg('g', {...attributes, style: `transform: translate(${x}px, ${y}px) scale(var(--pixel))`}, ...children);

/**
 * The direction that is farthest from all of these, in radians.
 * @param {number[]} taken
 */
function freeDirection(taken) {
  const clearance = (/** @type {number} */ angle) => Math.min(...taken.map(other => -Math.cos(angle - other)));
  return [6, 2, 4, 0, 5, 7, 3, 1].map(eighths => eighths * Math.PI / 4)
    .reduce((best, angle) => clearance(angle) > clearance(best) + 0.01 ? angle : best);
}

/** @param {string} name @param {number} angle */
function placeLabel(name, angle) {
  const [across, down] = [Math.cos(angle), Math.sin(angle)];
  return svg('text', {x: 17 * across, y: 22 * down + 5,
    'text-anchor': across > 0.5 ? 'start' : across < -0.5 ? 'end' : 'middle'}, name);
}

/** @param {Network} network @param {MapPicture | null} backdrop */
export function drawMap(network, backdrop) {
  const isToScale = network.places.every(({at}) => at);
  const plan = !isToScale ? diagramOf(network)
    : {places: network.places.map(({at}) => flipped(at || [])), bends: network.paths.map(({via}) => via.map(flipped))};
  const [west, south, east, north] = backdrop?.edges || [];
  const corners = backdrop && isToScale ? [[west, north], [east, south]].map(at => flipped(at.map(Number))) : [];
  const all = [...plan.places, ...plan.bends.flat(), ...corners];
  const [[left, width], [top, height]] = [all.map(({x}) => x), all.map(({y}) => y)].map(values => {
    const least = values.reduce((a, b) => Math.min(a, b));
    return [least, values.reduce((a, b) => Math.max(a, b)) - least];
  });
  const fit = Math.min((ROOM.width - 3 * MARGIN) / width, (ROOM.height - 2 * MARGIN) / height);
  const scale = Number.isFinite(fit) ? fit : 1;
  /** @param {Point} point */
  const drawn = ({x, y}) => ({x: 1.5 * MARGIN + scale * (x - left), y: MARGIN + scale * (y - top)});

  const points = plan.places.map(drawn);
  const routes = network.paths
    .map(({from, to}, i) => new Route([points[from], ...plan.bends[i].map(drawn), points[to]]));
  const picture = svg('svg', {role: 'img', 'aria-label': `A map of ${network.name}`});
  if (backdrop && isToScale) {
    const [first, last] = corners.map(drawn);
    picture.append(svg('image', {href: backdrop.url, ...first, width: last.x - first.x, height: last.y - first.y,
      preserveAspectRatio: 'none'}));
  }
  /** @type {number[][]} */
  const exits = points.map(() => []);
  for (const layer of ['verge', 'lane']) network.paths.forEach(({capacity, oneWay}, i) => picture.append(
    svg('polyline', {class: `${layer}${capacity === 1 || oneWay ? ' narrow' : ''}`,
      points: routes[i].points.map(({x, y}) => `${x},${y}`).join(' ')},
    capacity > 0 && svg('title', {}, `For at most ${readable(capacity)} at a time`))));
  network.paths.forEach(({from, to, oneWay}, i) => {
    const route = routes[i];
    exits[from].push(route.at(0).angle);
    exits[to].push(route.at(route.length).angle + Math.PI);
    const middle = route.at(route.length / 2);
    if (oneWay) picture.append(pinned(middle, {class: 'one-way'},
      svg('path', {d: 'M-3,-4 L2,0 L-3,4', transform: `rotate(${middle.angle * 180 / Math.PI})`})));
  });
  const isCrowded = points.length > MOST_PLACES_NAMED;
  const places = network.places.map(({name}, i) => {
    const label = freeDirection(exits[i]);
    picture.append(pinned(points[i], {class: 'place'}, svg('title', {}, name), svg('circle', {r: isCrowded ? 3 : 8}),
      !isCrowded && placeLabel(name, label)));
    return {...points[i], yard: freeDirection([...exits[i], label])};
  });
  return {picture, places, routes, size: {width: scale * width + 3 * MARGIN, height: scale * height + 2 * MARGIN},
    /** Pixels of the drawing to a unit of length, or 0 for a diagram. */
    scale: isToScale ? scale : 0};
}
