// Draws the elements that pucks visited and the paths between them, where dagre puts them.

import {svg} from './dom.js';
import {readable} from './format.js';

/** @typedef {{box: Box, status: SVGTextElement, waiting: SVGTextElement, frame: SVGRectElement}} Station */

export const PITCH = 14;
export const PLACES_IN_A_ROW = 9;
const STATION = {width: PLACES_IN_A_ROW * PITCH + 20, height: 96};
const MOST_LETTERS = 18;

/** @param {FlowNode} node */
const isTerminal = ({kind}) => kind === '(origin)' || kind === '(exit)';

/**
 * Not a bare number, since an object would put those in numerical order.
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
 * dagre's own loops fold back on themselves.
 * @param {Box} box @param {boolean} upright
 */
function loopAt({x, y, width, height}, upright) {
  if (upright) return {d: `M${x + width / 2},${y + 18} c44,12 44,-48 0,-36`, x: x + width / 2 + 34, y};
  return {d: `M${x + 24},${y + height / 2} c14,42 -62,42 -48,0`, x, y: y + height / 2 + 32};
}

/** @param {Replay} replay @param {boolean} upright */
function layOut({nodes, paths}, upright) {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({rankdir: upright ? 'TB' : 'LR', nodesep: 28, ranksep: 40, marginx: 12, marginy: 16});
  // dagre breaks cycles by a search from the first nodes, so with the origins first the flow runs forwards.
  const isLater = (/** @type {FlowNode} */ {kind}) => Number(kind !== '(origin)');
  for (const [i, node] of [...nodes.entries()].sort((a, b) => isLater(a[1]) - isLater(b[1]))) {
    const pill = {width: 28 + 7.5 * shortened(node.name).length, height: 30};
    if (node.visited) graph.setNode(keyOf(i), isTerminal(node) ? pill : {...STATION});
  }
  for (const [from, to, count] of paths)
    graph.setEdge(keyOf(from), keyOf(to), {width: 7 * readable(count).length, height: 14, labelpos: 'c'});
  dagre.layout(graph);
  return graph;
}

/** @param {Replay} replay @param {number} room The width, in pixels. */
export function drawFlow(replay, room) {
  let graph = layOut(replay, false);
  const upright = room < 0.7 * graph.graph().width && room < 600;
  if (upright) graph = layOut(replay, true);
  const {width, height} = graph.graph();
  const picture = svg('svg', {viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': 'The flow of pucks',
    style: `min-width: ${0.6 * width}px; max-width: ${1.15 * width}px`},
  svg('marker', {id: 'arrow', viewBox: '0 0 10 10', refX: 9, refY: 5, markerWidth: 9, markerHeight: 9, orient: 'auto',
    markerUnits: 'userSpaceOnUse'}, svg('path', {d: 'M0,0 L10,5 L0,10 z'})));

  const busiest = Math.max(...replay.paths.map(path => path[2]));
  const roads = new Map(replay.paths.map(([from, to, count]) => {
    const edge = graph.edge(keyOf(from), keyOf(to));
    const {d, x, y} = from === to ? loopAt(graph.node(keyOf(from)), upright) : {...edge, d: curveThrough(edge.points)};
    const road = svg('path', {d, class: 'road', 'stroke-width': 1 + 1.5 * count / busiest});
    picture.append(road, svg('text', {x, y: y + 4, class: 'count'}, readable(count)));
    return [`${from} ${to}`, road];
  }));

  /** @type {Map<number, Station>} */
  const stations = new Map();
  replay.nodes.forEach((node, i) => {
    if (!node.visited) return;
    const box = graph.node(keyOf(i));
    const [left, top] = [box.x - box.width / 2, box.y - box.height / 2];
    const frame = svg('rect', {x: left, y: top, width: box.width, height: box.height, rx: isTerminal(node) ? 15 : 8});
    const group = svg('g', {class: isTerminal(node) ? 'terminal' : 'station'}, svg('title', {}, node.name), frame,
      svg('text', {class: 'name', x: box.x, y: top + 20}, shortened(node.name)));
    picture.append(group);
    if (isTerminal(node)) return;
    const status = svg('text', {x: left + 12, y: top + 37});
    const waiting = svg('text', {x: left + 12, y: top + 69});
    group.append(status, waiting);
    stations.set(i, {box: {...box, x: left, y: top}, status, waiting, frame});
  });
  return {picture, roads, stations};
}
