// Moves vehicles and loads over the map of each network.

import {html, legend, note, section, svg} from './dom.js';
import {counted, readable} from './format.js';
import {drawMap, pinned, Route} from './map_layout.js';
import {lastPlace} from './sorted.js';
import {PARKED, VEHICLE_STATES} from './states.js';
import {Viewport} from './viewport.js';

/** @typedef {import('./recording.js').Recording} Recording */
/** @typedef {ReturnType<typeof drawMap>} Drawing */

// In pixels of the screen.
const QUEUE_PITCH = 36;
const LANE_OFFSET = 6;
const PARKED_IN_A_ROW = 4;
const MOST_LOADS_DRAWN = 24;
/** On a map that is smaller than this, as on a phone, vehicles and names shrink with it. */
const SHRINKS_BELOW = 0.85;

/** A vehicle on the map. */
class Marker {
  /** @param {Vehicle} vehicle @param {number} index Among the vehicles of all networks. @param {number} size */
  constructor(vehicle, index, size) {
    this.vehicle = vehicle;
    this.size = size;
    this.tooltip = svg('title');
    this.cargo = svg('rect', {class: 'cargo', x: -13, y: -6, height: 12, rx: 1});
    this.body = svg('g', {}, svg('rect', {class: 'bed', x: -14, y: -7, width: 20, height: 14, rx: 2}), this.cargo,
      svg('path', {class: 'cab', d: 'M7.5,-6 h4 q3,1 3,4 v4 q0,3 -3,4 h-4 z'}));
    this.label = svg('text', {}, String(vehicle.number));
    this.element = svg('g', {'data-vehicle': index}, this.tooltip, this.body, this.label);
  }

  /**
   * @param {Recording} recording @param {VehicleCourse} course @param {Point & {angle: number}} at
   * @param {boolean} isFollowed
   */
  show(recording, [, , state, , , , , , cargo, , ...loads], {x, y, angle}, isFollowed) {
    const {fleet, number, type, capacity} = this.vehicle;
    const {label, colour} = VEHICLE_STATES[state];
    this.element.setAttribute('class', `vehicle${isFollowed ? ' followed' : ''}${cargo > capacity / 2 ? ' full' : ''}`);
    this.element.setAttribute('style',
      `color: var(--${colour}); transform: translate(${x}px, ${y}px) scale(var(--pixel))`);
    this.body.setAttribute('transform', `rotate(${angle * 180 / Math.PI}) scale(${this.size})`);
    this.cargo.setAttribute('width', String(18 * Math.min(1, cargo / capacity || 0)));
    this.label.setAttribute('transform', `translate(${-4 * Math.cos(angle)} ${3.5 - 4 * Math.sin(angle)})`);
    const carried = loads.map(load => recording.puck(load).label).join(', ') || readable(cargo);
    this.tooltip.textContent = `${fleet} ${number}${type && ` (${type})`}: ${label}${cargo ? `, with ${carried}` : ''}`;
  }
}

/** @param {Network} network @param {Drawing} drawing @param {VehicleCourse} course */
function routeOf(network, {routes, places}, [, , , from, to, path]) {
  if (path < 0) return new Route([places[from], places[to]]);
  return network.paths[path].from === from ? routes[path] : routes[path].reversed();
}

/**
 * A vehicle that has stopped at a place stands in line on the path by which it came. A vehicle with no work is parked
 * beside the place. Both kinds are lined up in order of arrival.
 * @param {Recording} recording @param {Network} network @param {Drawing} drawing @param {Marker[]} markers
 * @param {number} pixel The length of a pixel of the screen, in the units of the drawing.
 */
function placeVehicles(recording, network, drawing, markers, pixel) {
  const present = markers.flatMap(marker => {
    const {track} = marker.vehicle;
    const now = lastPlace(track, ([frame]) => frame <= recording.frame);
    let last = now;
    while (last >= 0 && track[last][3] === track[last][4]) --last;
    return now < 0 ? [] : [{marker, course: track[now], trip: track[last], since: track[last + 1]?.[0] ?? Infinity,
      isAtPlace: last < now}];
  }).sort((a, b) => Number(b.isAtPlace) - Number(a.isAtPlace) || a.since - b.since || 0);
  /** @type {Map<string, number>} */
  const taken = new Map();
  const turnAt = (/** @type {string} */ key) => {
    taken.set(key, (taken.get(key) || 0) + 1);
    return Number(taken.get(key)) - 1;
  };
  return present.map(({marker, course, trip, isAtPlace}) => {
    const [, time, state, from, , , share, timeLeft] = course;
    if (isAtPlace && (!trip || VEHICLE_STATES[state] === PARKED)) {
      const {x, y, yard} = drawing.places[from];
      const turn = turnAt(`${from}`);
      const away = new Route([{x, y}, {x: x + Math.cos(yard), y: y + Math.sin(yard)}]);
      return {marker, course, at: away.at(pixel * (32 + QUEUE_PITCH * Math.floor(turn / PARKED_IN_A_ROW)),
        pixel * 19 * [0, 1, -1, 2][turn % PARKED_IN_A_ROW])};
    }
    const route = routeOf(network, drawing, trip);
    const key = `${trip[3]} ${trip[4]} ${trip[5]}`;
    const ahead = isAtPlace ? turnAt(key) : taken.get(key) || 0;
    const done = isAtPlace ? 1 : share + (1 - share) * (timeLeft && Math.min(1, (recording.time - time) / timeLeft));
    const distance = Math.min(done * route.length, Math.max(0, route.length - pixel * QUEUE_PITCH * ahead));
    return {marker, course, at: route.at(distance, network.paths[trip[5]]?.oneWay ? 0 : pixel * LANE_OFFSET)};
  });
}

/** @param {Recording} recording @param {number} network @param {Drawing} drawing */
function piles(recording, network, {places}) {
  /** @type {Map<number, number[]>} */
  const lying = new Map();
  for (const [puck, on, place, start, end] of recording.replay.positions.loads)
    if (on === network && start <= recording.time && recording.time < (end ?? Infinity))
      lying.set(place, [...lying.get(place) || [], puck]);
  return [...lying].map(([place, pucks]) => {
    const {yard} = places[place];
    const rows = Math.ceil(Math.min(pucks.length, MOST_LOADS_DRAWN) / 6);
    const [x, y] = [-28 + 52 * Math.cos(yard), 44 * Math.sin(yard) - 5 * rows - 6];
    return pinned(places[place], {class: 'pile'}, ...pucks.slice(0, MOST_LOADS_DRAWN).map((puck, i) =>
      svg('rect', {x: x + 10 * (i % 6), y: y + 10 * Math.floor(i / 6), width: 8, height: 8, 'data-puck': puck,
        class: puck === recording.followed ? 'followed' : ''}, svg('title', {}, recording.puck(puck).label))),
    svg('text', {x, y: y + 10 * rows + 10}, counted(pucks.length, 'load')));
  });
}

/** @param {number} pixels How many there are to a unit of the network's length. */
function scaleBar(pixels) {
  const power = 10 ** Math.floor(Math.log10(140 / pixels));
  const length = power * ([5, 2].find(factor => factor * power * pixels <= 140) || 1);
  return html('div', {class: 'scale', style: `width: ${length * pixels}px`}, readable(length));
}

/** @param {Recording} recording @param {number} index @param {MapPicture | null} backdrop */
function mapOf(recording, index, backdrop) {
  const {networks, vehicles: all} = recording.replay.positions;
  const network = networks[index];
  const vehicles = all.filter(vehicle => vehicle.network === index);
  if (vehicles.length === 0) return false;
  const drawing = drawMap(network, backdrop);
  const smallest = Math.min(...vehicles.map(({capacity}) => capacity));
  const markers = vehicles.map(vehicle =>
    new Marker(vehicle, all.indexOf(vehicle), Math.min(1.2, (vehicle.capacity / smallest) ** 0.25)));
  const loads = svg('g');
  drawing.picture.append(loads, ...markers.map(({element}) => element));
  const viewport = new Viewport(drawing.picture, drawing.size, recording);
  const pixel = () => 1 / Math.max(viewport.scale, SHRINKS_BELOW);
  const ruler = viewport.element.appendChild(html('div'));
  const key = html('div');
  const states = [...new Set(vehicles.flatMap(({track}) => track.map(([, , state]) => state)))].sort((a, b) => a - b);
  /** Gives the position of the vehicle that is followed, if any. */
  function show() {
    const placed = placeVehicles(recording, network, drawing, markers, pixel());
    loads.replaceChildren(...piles(recording, index, drawing));
    key.replaceChildren(legend(states.map(state => ({colour: VEHICLE_STATES[state].colour,
      label: `${placed.filter(({course}) => course[2] === state).length} ${VEHICLE_STATES[state].label}`}))));
    for (const {element} of markers) element.style.display = 'none';
    const followed = recording.vehicleInSight();
    for (const {marker, course, at} of placed) marker.show(recording, course, at, marker.vehicle === followed);
    return placed.find(({marker}) => marker.vehicle === followed)?.at;
  }
  recording.listeners.push(() => {
    const followed = show();
    if (followed) viewport.keepInSight(followed);
  });
  viewport.listeners.push(scale => {
    drawing.picture.style.setProperty('--pixel', String(pixel()));
    if (drawing.scale > 0) ruler.replaceChildren(scaleBar(scale * drawing.scale));
    show();
  });
  return section(networks.length > 1 ? `Map of ${network.name}` : 'Map', [viewport.buttons()],
    html('div', {class: 'card map'}, viewport.element, key,
      drawing.scale === 0 && note('This is not to scale, as not every place has coordinates.')));
}

/** @param {Recording} recording @param {MapPicture | null} backdrop */
export const mapViews = (recording, backdrop) =>
  recording.replay.positions.networks.map((_, index) => mapOf(recording, index, backdrop));
