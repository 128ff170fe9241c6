// Draws the elements that pucks visited and the paths between them, where dagre puts them, or only the
// elements, side by side.

import {svg} from './dom.js';
import {readable} from './format.js';

/** @typedef {{name: string, kind: string, nodes: number[]}} Place An element, a group, an origin or the exit. */
/**
 * @typedef {{nodes: number[], box: Box, frame: SVGRectElement, bar: SVGGElement} &
 *   Record<'status' | 'troubles' | 'waiting', SVGTextElement>} Station
 */

export const PITCH = 14;
export const PLACES_IN_A_ROW = 9;
const STATION = {width: PLACES_IN_A_ROW * PITCH + 20, height: 112};
const GAP = 16;
const MOST_LETTERS = 18;

/** @param {Place} place */
const isTerminal = ({kind}) => kind === '(origin)' || kind === '(exit)';

/**
 * dagre keeps its nodes in an object, which would reorder keys that are bare numbers.
 * @param {number} node
 */
const keyOf = node => `node ${node}`;

/** @param {string} name */
const shortened = name => name.length > MOST_LETTERS ? `${name.slice(0, MOST_LETTERS - 1)}…` : name;

/**
 * Rounds the corners of a line.
 * @param {Point[]} points
 */
function curveThrough(points) {
  const [first, last] = [points[0], points[points.length - 1]];
  const bends = points.slice(1, -1).map(({x, y}, i) =>
    `Q${x},${y} ${(x + points[i + 2].x) / 2},${(y + points[i + 2].y) / 2}`);
  return `M${first.x},${first.y} ${bends.join(' ')} L${last.x},${last.y}`;
}

/**
 * A path from a box to itself. The loops that dagre draws fold back on themselves.
 * @param {Box} box @param {boolean} upright
 */
function loopAt({x, y, width, height}, upright) {
  if (upright) return {d: `M${x + width / 2},${y + 18} c44,12 44,-48 0,-36`, x: x + width / 2 + 34, y};
  return {d: `M${x + 24},${y + height / 2} c14,42 -62,42 -48,0`, x, y: y + height / 2 + 32};
}

/**
 * The members of a group share a place.
 * @param {Replay} replay
 */
function placesOf({nodes, paths}) {
  /** @type {Place[]} */
  const places = [];
  const placeOf = nodes.map(({name, kind, group, visited}, node) => {
    if (!visited) return -1;
    let place = places.findIndex(one => one.kind === '(group)' && one.name === group);
    if (place < 0) place = places.push(group ? {name: group, kind: '(group)', nodes: []} : {name, kind, nodes: []}) - 1;
    places[place].nodes.push(node);
    return place;
  });
  /** @type {Replay['paths']} */
  const between = paths.map(([from, to, count]) => [placeOf[from], placeOf[to], count]);
  return {places, placeOf, paths: between};
}

/** @param {Place[]} places @param {Replay['paths']} paths @param {boolean} upright */
function layOut(places, paths, upright) {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({rankdir: upright ? 'TB' : 'LR', nodesep: 28, ranksep: 40, marginx: 12, marginy: 16});
  // dagre breaks cycles by a search from the first nodes, so with the origins first the flow runs forwards.
  const isLater = (/** @type {Place} */ {kind}) => Number(kind !== '(origin)');
  for (const [i, place] of [...places.entries()].sort((a, b) => isLater(a[1]) - isLater(b[1]))) {
    const pill = {width: 28 + 7.5 * shortened(place.name).length, height: 30};
    graph.setNode(keyOf(i), isTerminal(place) ? pill : {...STATION});
  }
  for (const [from, to, count] of paths)
    graph.setEdge(keyOf(from), keyOf(to), {width: 7 * readable(count).length, height: 14, labelpos: 'c'});
  dagre.layout(graph);
  return graph;
}

/** @param {Place[]} places @param {number} room */
function sideBySide(places, room) {
  const [across, down] = [STATION.width + GAP, STATION.height + GAP];
  const shown = [...places.keys()].filter(i => !isTerminal(places[i]));
  const columns = Math.min(shown.length, Math.max(1, Math.floor(room / across)));
  const boxes = new Map(shown.map((place, i) =>
    [keyOf(place), {...STATION, x: (i % columns + 0.5) * across, y: (Math.floor(i / columns) + 0.5) * down}]));
  return {node: (/** @type {string} */ key) => boxes.get(key),
    graph: () => ({width: columns * across, height: Math.ceil(shown.length / columns) * down})};
}

/** @param {Replay} replay @param {number} room The width, in pixels. @param {boolean} withPaths */
export function drawFlow(replay, room, withPaths) {
  const {places, placeOf, paths} = placesOf(replay);
  let graph = withPaths ? layOut(places, paths, false) : undefined;
  const upright = graph !== undefined && room < 0.7 * graph.graph().width && room < 600;
  if (upright) graph = layOut(places, paths, true);
  const layout = graph || sideBySide(places, room);
  const picture = svg('svg', {role: 'img', 'aria-label': 'The flow of pucks'},
    svg('marker', {id: 'arrow', viewBox: '0 0 10 10', refX: 9, refY: 5, markerWidth: 9, markerHeight: 9, orient: 'auto',
      markerUnits: 'userSpaceOnUse'}, svg('path', {d: 'M0,0 L10,5 L0,10 z'})));

  const busiest = Math.max(...paths.map(path => path[2]));
  /** @type {Map<string, SVGPathElement>} */
  const roads = new Map();
  if (graph) for (const [from, to, count] of paths) {
    const edge = graph.edge(keyOf(from), keyOf(to));
    const {d, x, y} = from === to ? loopAt(graph.node(keyOf(from)), upright) : {...edge, d: curveThrough(edge.points)};
    const road = svg('path', {d, class: 'road', 'stroke-width': 1 + 1.5 * count / busiest});
    picture.append(road, svg('text', {x, y: y + 4, class: 'count'}, readable(count)));
    roads.set(`${from} ${to}`, road);
  }

  /** @type {Station[]} */
  const stations = places.flatMap((place, i) => {
    const box = layout.node(keyOf(i));
    if (!box) return [];
    const [x, y] = [box.x - box.width / 2, box.y - box.height / 2];
    const frame = svg('rect', {x, y, width: box.width, height: box.height, rx: isTerminal(place) ? 15 : 8});
    const group = svg('g', {class: isTerminal(place) ? 'terminal' : 'station'}, svg('title', {}, place.name), frame,
      svg('text', {class: 'name', x: box.x, y: y + 20}, shortened(place.name)));
    picture.append(group);
    if (isTerminal(place)) return [];
    const [status, troubles, waiting] = [46, 75, 89].map(down => svg('text', {x: x + 12, y: y + down}));
    const bar = svg('g', {class: 'bar', transform: `translate(${x + 12} ${y + 27}) scale(${box.width - 24} 6)`});
    troubles.classList.add('troubles');
    group.append(bar, status, troubles, waiting);
    return [{nodes: place.nodes, box: {...box, x, y}, frame, bar, status, troubles, waiting}];
  });
  return {
    picture, stations, size: layout.graph(),
    /** Where to look first. */
    focus: graph?.node(keyOf(paths[0][1])) || {x: 0, y: 0},
    /** @param {number} from @param {number} to */
    roadBetween: (from, to) => roads.get(`${placeOf[from]} ${placeOf[to]}`),
    boxOf: (/** @type {number} */ node) => layout.node(keyOf(placeOf[node])),
  };
}
