// The timeline's controls: zooming, searching, and a click that explains a wait.

import {button, html, legend, note, onThemeChange, picker, section} from './dom.js';
import {readable, timeText} from './format.js';
import {puckLanes, unitLanes} from './lanes.js';
import {onPointer} from './pointer.js';
import {lastPlace} from './sorted.js';
import {STATES} from './states.js';
import {AXIS_HEIGHT, LANE_HEIGHT, TimelineCanvas} from './timeline_canvas.js';

/** @typedef {import('./recording.js').Recording} Recording */

const MOST_LANES_IN_VIEW = 16;
const FRAMES_AT_FIRST = 240;
const MOST_HOLDERS_NAMED = 4;
const HINT = 'Click a bar for its reason and its line in the model, or a name to follow that puck. Drag to pan; ' +
  'Ctrl and the wheel zoom.';

/** @param {Recording} recording @param {import('./lanes.js').Lane} lane @param {import('./lanes.js').Bar} bar */
function explanation(recording, lane, bar) {
  const {clock, study} = recording;
  const [start, end] = [recording.startOf(bar), recording.timeOf(bar.to)];
  const puck = recording.puck(bar.puck || 0);
  const frame = Math.min(Math.max(recording.frame, bar.from), bar.to - 1);
  const span = recording.spanAt(puck, frame);
  // Only pucks are traced back from the window.
  const since = bar.from === 0 && bar.began === undefined && start > 0 ? 'the start of the replay' : clock.text(start);
  const extent = bar.to >= recording.replay.frames.length ? 'to the end of the replay'
    : `to ${clock.text(end)} (${timeText(study, end - start, readable)})`;
  const holders = recording.holdersFor(puck, frame);
  const unnamed = holders.splice(MOST_HOLDERS_NAMED).length;
  const held = holders.length > 0 ? `, held by ${holders.join(', ')}${unnamed ? ` and ${unnamed} more` : ''}` : '';
  return html('div', {},
    html('p', {}, html('b', {}, lane.label), ` is ${bar.state.label} from ${since} ${extent}. `,
      span && span.reason ? `${lane.puck ? 'It' : puck.label} waits for ${span.reason}${held}.` : false),
    span ? html('pre', {}, html('b', {}, span.line), span.source && `  ${span.source}`) : false);
}

/** @param {Recording} recording */
export function timelineView(recording) {
  const canvas = new TimelineCanvas(recording);
  const kinds = [
    {name: 'pucks', lanes: puckLanes(recording)},
    {name: 'resource units', lanes: unitLanes(recording)},
  ];
  let [kind] = kinds;
  let isClicking = false;
  /** @type {ReturnType<TimelineCanvas['barAt']>} */
  let hit;
  const search = html('input', {id: 'search', type: 'search', placeholder: 'Search', 'aria-label': 'Search the lanes'});
  const sheet = html('div', {}, canvas.element);
  const scroller = html('div', {id: 'lanes'}, sheet);
  const key = html('div');
  const detail = html('div', {id: 'detail', 'aria-live': 'polite'});

  /** Lanes with nothing in view are left out, so the pucks of the moment are always at hand. */
  function refresh() {
    const words = search.value.trim().toLowerCase();
    const matches = (/** @type {string} */ text) => text.toLowerCase().includes(words);
    const [first, last] = [canvas.start, canvas.start + canvas.length];
    const inView = (/** @type {import('./lanes.js').Lane} */ {bars}) => kind !== kinds[0] ||
      bars.some(({from, to}) => recording.timeOf(from) <= last && recording.timeOf(to) >= first);
    canvas.lanes = kind.lanes.filter(words === '' ? inView
      : ({label, bars}) => matches(label) || bars.some(({text, reason = ''}) => matches(text) || matches(reason)));
    const heightOf = (/** @type {number} */ lanes) => `${AXIS_HEIGHT + LANE_HEIGHT * lanes}px`;
    const inSight = Math.min(kind.lanes.length, MOST_LANES_IN_VIEW);
    sheet.style.height = heightOf(Math.max(inSight, canvas.lanes.length));
    scroller.style.height = canvas.element.style.height = heightOf(inSight);
    Object.assign(scroller.dataset, {lanes: canvas.lanes.length, start: canvas.start, length: canvas.length});
    canvas.paint();
  }
  /** @param {number} start @param {number} length */
  function show(start, length) {
    canvas.show(start, length);
    refresh();
  }
  /** @param {number} factor @param {number} about A time that stays where it is. */
  const zoom = (factor, about) => show(about - (about - canvas.start) * factor, canvas.length * factor);
  /** Scrolls to the puck that is followed, or else to the newest puck. */
  function scrollToPuck() {
    const own = canvas.lanes.findIndex(({puck}) => puck === recording.followed);
    const top = LANE_HEIGHT * (own >= 0 ? own : lastPlace(canvas.lanes, ({bars}) => bars[0].from <= recording.frame));
    const room = LANE_HEIGHT * (MOST_LANES_IN_VIEW - 1);
    if (top < scroller.scrollTop || top > scroller.scrollTop + room) scroller.scrollTop = top - room + 4 * LANE_HEIGHT;
  }
  function choose(/** @type {number} */ index) {
    kind = kinds[index];
    hit = undefined;
    scroller.scrollTop = 0;
    const used = new Set(kind.lanes.flatMap(({bars}) => bars.map(({state}) => state)));
    key.replaceChildren(legend([...used].filter(state => state !== STATES.ready)),
      kind === kinds[1] ? note('Where units have no numbers, a holder is drawn on the lowest free lane.') : '');
    detail.replaceChildren(note(kind.lanes.length > 0 ? HINT : `There are no ${kind.name} in this window.`));
    refresh();
  }

  search.addEventListener('input', () => {
    show(recording.start, search.value ? canvas.whole : canvas.length);
    if (kind !== kinds[0] || canvas.lanes.length !== 1) return;
    const {bars} = canvas.lanes[0];
    const [start, end] = [bars[0].from, bars[bars.length - 1].to].map(frame => recording.timeOf(frame));
    if (end > start) show(start - (end - start) / 10, 1.2 * (end - start));
  });
  scroller.addEventListener('scroll', () => {
    canvas.scrolled = scroller.scrollTop;
    canvas.paint();
  });
  canvas.element.addEventListener('wheel', event => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(Math.exp(event.deltaY / 300), canvas.timeAt(event.offsetX));
  }, {passive: false});
  onPointer(canvas.element, pixels => show(canvas.timeAt(canvas.gutter - pixels), canvas.length), event => {
    hit = canvas.barAt(event.offsetX, event.offsetY);
    canvas.selected = hit && hit.bar;
    detail.replaceChildren(note(HINT));
    isClicking = true;
    if (event.offsetX >= canvas.gutter) recording.seek(canvas.timeAt(event.offsetX));
    else recording.follow(canvas.laneAt(event.offsetY)?.puck || 0);
    isClicking = false;
  });
  recording.listeners.push(() => {
    const isInView = recording.time >= canvas.start && recording.time <= canvas.start + canvas.length;
    if (isInView) canvas.paint();
    else show(recording.time - canvas.length / 4, canvas.length);
    if (kind === kinds[0] && !isClicking) scrollToPuck();
    if (hit) detail.replaceChildren(explanation(recording, hit.lane, hit.bar));
  });
  new ResizeObserver(() => canvas.paint()).observe(scroller);
  onThemeChange(() => canvas.paint());

  canvas.show(recording.start, recording.timeOf(FRAMES_AT_FIRST) - recording.start || canvas.whole);
  choose(0);
  return section('Timeline', [
    picker('lane-kind', 'Lanes', kinds.map(({name}) => name), 0, choose), search,
    html('div', {class: 'tools'},
      button('−', () => zoom(2, recording.time), {id: 'zoom-out', 'aria-label': 'Zoom out'}),
      button('+', () => zoom(0.5, recording.time), {id: 'zoom-in', 'aria-label': 'Zoom in'}),
      button('All', () => show(recording.start, canvas.whole), {id: 'zoom-all'})),
  ], html('div', {class: 'card'}, scroller, key, detail));
}
