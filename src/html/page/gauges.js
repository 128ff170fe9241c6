// Vehicles with their states, belts with their items, and tanks with their levels, at the cursor.

import {button, html, section} from './dom.js';
import {counted, readable} from './format.js';
import {STATES, VEHICLE_STATES} from './states.js';

/** @typedef {import('./recording.js').Recording} Recording */

/** The bound of a level that the model gave no bound. */
const UNBOUNDED = 1e12;
const MOST_VEHICLES_LISTED = 60;

/** @param {string} kind @param {string} name @param {HTMLElement} status @param {HTMLElement} body */
const gauge = (kind, name, status, body) => html('div', {class: kind}, html('h4', {}, name, ' ', status), body);

/** @param {Recording} recording @param {Belt} belt */
function beltGauge(recording, {name, length, accumulating, track}) {
  const [status, body] = [html('small'), html('div', {class: 'gauge'})];
  body.addEventListener('click', ({target}) => {
    if (target instanceof HTMLElement && target.dataset.puck) recording.follow(Number(target.dataset.puck));
  });
  recording.listeners.push(() => {
    const [, since, speed, items] = recording.courseOf(track) || [0, 0, 0, []];
    const isAtEnd = items.length > 0 && items[0][1] + speed * (recording.time - since) >= length * (1 - 1e-9);
    const run = isAtEnd && !accumulating ? length - items[0][1] : speed * (recording.time - since);
    let limit = length;
    body.replaceChildren(...items.map(([puck, start, size]) => {
      const front = Math.min(start + run, limit);
      const isHeldUp = isAtEnd && (!accumulating || front === limit);
      limit = front - size;
      return html('i', {title: recording.puck(puck).label, 'data-puck': puck,
        class: puck === recording.followed ? 'followed' : '',
        style: `left: ${100 * limit / length}%; width: ${100 * size / length}%; ` +
          `background: var(--${(speed === 0 ? STATES.offShift : isHeldUp ? STATES.blocked : STATES.busy).colour})`});
    }));
    status.textContent = counted(items.length, 'item') + (speed === 0 ? ', stopped' : isAtEnd ? ', blocked' : '');
  });
  return gauge('belt', name, status, body);
}

/** @param {Recording} recording @param {Tank} tank */
function tankGauge(recording, {name, low, high, track}) {
  const [status, fill] = [html('small'), html('i')];
  /** @param {Tank['track'][0]} course @param {number} time */
  const valueAt = ([, since, value, rate], time) => Math.min(Math.max(value + rate * (time - since), low), high);
  // A level with no bound is drawn against the most that it has in the window.
  const values = track.flatMap((course, i) => [course[2], valueAt(course, track[i + 1]?.[1] ?? recording.end)]);
  const top = high < UNBOUNDED ? high : values.reduce((a, b) => Math.max(a, b));
  const bottom = low > -UNBOUNDED ? low : values.reduce((a, b) => Math.min(a, b), 0);
  recording.listeners.push(() => {
    const course = recording.courseOf(track);
    const value = course ? valueAt(course, recording.time) : NaN;
    fill.style.width = `${100 * (value - bottom) / (top - bottom) || 0}%`;
    status.textContent = readable(value) + (high < UNBOUNDED ? ` of ${readable(high)}` : '');
  });
  return gauge('tank', name, status, html('div', {class: 'gauge'}, fill));
}

/** @param {Recording} recording */
export function vehicleList(recording) {
  const {vehicles} = recording.replay.positions;
  if (vehicles.length === 0 || vehicles.length > MOST_VEHICLES_LISTED) return false;
  const rows = vehicles.map(vehicle => {
    const {fleet, number, type, capacity, track} = vehicle;
    const [mark, doing, load] = [html('i'), html('span'), html('small')];
    const row = button('', () => recording.followVehicle(vehicle), {title: 'Follow this vehicle'});
    row.append(mark, html('b', {}, `${fleet} ${number} `, html('small', {}, type)), doing, load);
    recording.listeners.push(() => {
      row.classList.toggle('followed', recording.vehicleInSight() === vehicle);
      const course = recording.courseOf(track);
      if (!course) return;
      const [, , state, , , , , , cargo] = course;
      mark.style.background = `var(--${VEHICLE_STATES[state].colour})`;
      doing.textContent = VEHICLE_STATES[state].label;
      load.textContent = `${readable(cargo)} of ${readable(capacity)}`;
    });
    return row;
  });
  return section('Vehicles', [], html('div', {id: 'vehicles', class: 'card'}, ...rows));
}

/** @param {Recording} recording */
export function gaugeView(recording) {
  const {belts, tanks} = recording.replay.positions;
  if (belts.length + tanks.length === 0) return false;
  return section(belts.length === 0 ? 'Tanks' : tanks.length === 0 ? 'Belts' : 'Belts and tanks', [],
    html('div', {class: 'card gauges'}, ...belts.map(belt => beltGauge(recording, belt)),
      ...tanks.map(tank => tankGauge(recording, tank))));
}
