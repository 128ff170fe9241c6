// The replay: its controls, and the views that follow the cursor.

import {button, html, note, picker, section} from './dom.js';
import {flowView} from './flow.js';
import {counted, readable, timeText} from './format.js';
import {insideView} from './inside.js';
import {Recording} from './recording.js';
import {timelineView} from './timeline.js';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 10, 30, 100];
const FRAMES_A_SECOND = 8;
const SCRUB_STEPS = 100000;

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
  const clock = html('b', {id: 'clock'});
  const eventNumber = html('small', {id: 'event'});
  recording.listeners.push(() => {
    scrub.valueAsNumber = length > 0 ? SCRUB_STEPS * (recording.time - recording.start) / length : 0;
    clock.textContent = recording.clock.text(recording.time);
    eventNumber.textContent = `event ${readable(frames[recording.frame][1])}`;
  });
  return html('div', {class: 'card controls'}, play,
    button('‹ Back', () => goTo(recording.frame - 1), {id: 'back'}),
    button('Step ›', () => goTo(recording.frame + 1), {id: 'step'}),
    picker('speed', 'Speed', SPEEDS.map(one => `${one}×`), SPEEDS.indexOf(speed), index => { speed = SPEEDS[index]; }),
    scrub, html('div', {class: 'clock'}, clock, eventNumber));
}

/** @param {Recording} recording */
function coverage({study, replay, start, end}) {
  const [first, last] = [replay.frames[0][1], replay.frames[replay.frames.length - 1][1]];
  const time = (/** @type {number} */ value) => timeText(study, value);
  return [
    `Replication ${replay.replication}${study.scenarios.length > 1 ? ` of ${replay.scenario}` : ''}.`,
    first === 0 && replay.cutBy === ''
      ? `The replay covers the whole run: ${counted(replay.events, 'event')}, from ${time(start)} to ${time(end)}.`
      : `The replay covers ${time(start)} to ${time(end)} of a run of ${time(replay.endTime)}: ` +
        `${readable(last - first)} of its ${counted(replay.events, 'event')}.`,
    replay.cutBy === 'room' && 'The page has no room for more; --replay-from chooses another window.',
    replay.leftOutPucks && 'So many pucks were alive that only the oldest are shown.',
    replay.simplified && 'Some elements or rare paths are left out.',
  ].filter(Boolean).join(' ');
}

/** @param {PageData} data */
export function replayView({study, replay, noReplay}) {
  if (replay === null || replay.frames.length === 0) {
    const reason = replay === null ? noReplay
      : `nothing happened in the chosen window of a run that ended at ${timeText(study, replay.endTime)}`;
    return html('p', {class: 'warning'}, `There is no replay: ${reason}.`);
  }
  const recording = new Recording(study, replay);
  const view = html('div', {},
    replay.error !== '' && html('p', {class: 'warning'}, `This run failed: ${replay.error}`),
    html('div', {id: 'coverage'}, note(coverage(recording))), controls(recording),
    html('div', {class: 'stage'},
      html('div', {}, section('Flow', [], flowView(recording)), timelineView(recording)),
      section('Inside the simulator', [], insideView(recording))));
  recording.goToFrame(0);
  return view;
}
