// The replay: its controls, and the views that follow the cursor.

import {button, html, note, picker, section} from './dom.js';
import {flowView} from './flow.js';
import {counted, readable, timeText} from './format.js';
import {gaugeView, vehicleList} from './gauges.js';
import {insideView} from './inside.js';
import {mapViews} from './map.js';
import {Recording} from './recording.js';
import {VEHICLE_STATES} from './states.js';
import {timelineView} from './timeline.js';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 10, 30, 100];
const FRAMES_A_SECOND = 8;
const MOST_OPENING_FRAMES = 100;
const SCRUB_STEPS = 100000;

/**
 * What is followed, and what it is doing. A puck on a vehicle is described by what the vehicle is doing.
 * @param {Recording} recording
 */
function followedText(recording) {
  const puck = recording.puck(recording.followed);
  const vehicle = recording.vehicleInSight();
  const course = vehicle && recording.courseOf(vehicle.track);
  if (!vehicle || !course)
    return `${puck.label}: ${recording.spanAt(puck, recording.frame)?.state.label || 'not in sight'}`;
  const rider = recording.followed === 0 ? '' : ` with ${puck.label}`;
  return `${vehicle.fleet} ${vehicle.number}${rider}: ${VEHICLE_STATES[course[2]].label}`;
}

/** @param {Recording} recording */
function controls(recording) {
  const {frames} = recording.replay;
  const length = recording.end - recording.start;
  let speed = 1;
  let request = 0;

  function pause() {
    cancelAnimationFrame(request);
    request = 0;
    play.textContent = 'Play';
  }
  /** @param {number} before In milliseconds. */
  function playOn(before) {
    request = requestAnimationFrame(now => {
      const seconds = Math.min(0.1, Math.max(0, now - before) / 1000);
      recording.seek(recording.time + seconds * speed * FRAMES_A_SECOND * length / frames.length);
      if (recording.time < recording.end) playOn(now);
      else pause();
    });
  }
  /** @param {number} frame */
  function goTo(frame) {
    pause();
    recording.goToFrame(frame);
  }
  const play = button('Play', () => {
    if (request) return pause();
    if (recording.time >= recording.end) recording.goToFrame(0);
    play.textContent = 'Pause';
    return playOn(performance.now());
  }, {id: 'play', class: 'primary'});
  addEventListener('hashchange', pause);

  const scrub = html('input', {id: 'scrub', type: 'range', min: 0, max: SCRUB_STEPS, 'aria-label': 'Time'});
  scrub.addEventListener('input', () => {
    const share = scrub.valueAsNumber / SCRUB_STEPS;
    recording.seek((1 - share) * recording.start + share * recording.end);
  });
  scrub.addEventListener('keydown', event => {
    if (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight') return;
    event.preventDefault();
    goTo(recording.frame + (event.key === 'ArrowLeft' ? -1 : 1));
  });
  const wanted = html('input', {id: 'go-to', type: 'text', placeholder: 'Go to time', 'aria-label': 'Go to a time'});
  wanted.addEventListener('change', () => {
    const time = recording.clock.parse(wanted.value, recording.time);
    const [first, last] = [recording.start, recording.end].map(edge => recording.clock.text(edge));
    wanted.setCustomValidity('');
    if (wanted.value === '') return;
    if (Number.isNaN(time))
      wanted.setCustomValidity(`Type a number${recording.clock.hasDates ? ', 08:30 or 2027-01-04 08:30' : ''}.`);
    else if (time < recording.start || time > recording.end)
      wanted.setCustomValidity(`The replay covers ${first} to ${last}.`);
    if (!wanted.reportValidity()) return;
    pause();
    recording.seek(time);
  });
  const followed = button('', () => recording.follow(0), {id: 'followed', title: 'Stop following'});
  const clock = html('b', {id: 'clock'});
  const eventNumber = html('small', {id: 'event'});
  recording.listeners.push(() => {
    scrub.valueAsNumber = length > 0 ? SCRUB_STEPS * (recording.time - recording.start) / length : 0;
    followed.hidden = recording.followed === 0 && !recording.followedVehicle;
    followed.textContent = `${followedText(recording)} ×`;
    clock.textContent = recording.clock.text(recording.time);
    eventNumber.textContent = `event ${readable(frames[recording.frame][1])}`;
  });
  return html('div', {class: 'card controls'}, play,
    button('‹ Back', () => goTo(recording.frame - 1), {id: 'back'}),
    button('Step ›', () => goTo(recording.frame + 1), {id: 'step'}),
    picker('speed', 'Speed', SPEEDS.map(one => `${one}×`), SPEEDS.indexOf(speed), index => { speed = SPEEDS[index]; }),
    scrub, followed, wanted,
    html('div', {class: recording.clock.hasDates ? 'clock dated' : 'clock'}, clock, eventNumber));
}

/** @param {Recording} recording */
function coverage({study, replay, start, end, clock}) {
  const [first, last] = [replay.frames[0][1], replay.frames[replay.frames.length - 1][1]];
  const time = (/** @type {number} */ value) => clock.text(value);
  return [
    `Replication ${replay.replication}${study.scenarios.length > 1 ? ` of ${replay.scenario}` : ''}.`,
    start === 0 && replay.cutBy === ''
      ? `The replay covers the whole run: ${counted(replay.events, 'event')}, from ${time(start)} to ${time(end)}.`
      : `The replay covers ${time(start)} to ${time(end)} of a run that ends at ${time(replay.endTime)}: ` +
        `${readable(last - first)} of its ${counted(replay.events, 'event')}.`,
    replay.follows.length > 0 && `It follows only ${replay.follows.join(', ')}.`,
    replay.follows.length > 0 && replay.pucks.length === 0 && 'No puck in this window matches that.',
    replay.cutBy === 'room' && 'The page has no room for more. --replay-from chooses another window, and ' +
      '--replay-follow with the name of an element, a group or a puck makes it longer.',
    replay.leftOutPucks && 'So many pucks were alive that only the oldest are shown.',
    replay.positions.leftOut && 'Some vehicles, belts or tanks are left out.',
    replay.simplified && 'Some elements or rare paths are left out.',
  ].filter(Boolean).join(' ');
}

/** @param {PageData} data */
export function replayView({study, replay, noReplay, picture}) {
  if (replay === null || replay.frames.length === 0) {
    const reason = replay === null ? noReplay
      : `nothing happened in the chosen window of a run that ended at ${timeText(study, replay.endTime)}`;
    return html('p', {class: 'warning'}, `There is no replay: ${reason}.`);
  }
  const recording = new Recording(study, replay);
  const maps = mapViews(recording, picture);
  const gauges = html('div', {}, vehicleList(recording), gaugeView(recording));
  const view = html('div', {},
    replay.error !== '' && html('p', {class: 'warning'}, `This run failed: ${replay.error}`),
    html('div', {id: 'coverage'}, note(coverage(recording))), controls(recording),
    html('div', {class: maps.some(Boolean) && gauges.hasChildNodes() ? 'stage' : ''}, html('div', {}, ...maps), gauges),
    flowView(recording),
    html('div', {class: 'stage'}, timelineView(recording), section('Inside the simulator', [], insideView(recording))));
  // A model that is filled by a rush of events at its start would open empty, so the replay opens after that rush.
  const endOfStart = recording.frameAt(recording.start);
  recording.goToFrame(endOfStart > MOST_OPENING_FRAMES ? endOfStart : 0);
  return view;
}
