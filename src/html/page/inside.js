// The scheduler's lists at the cursor.

import {html, note} from './dom.js';
import {readable} from './format.js';

/** @typedef {(row: string[]) => [lead: string, text: string, aside: string]} Layout */

/**
 * In the order of a frame's lists.
 * @type {{id: string, title: string, help: string, layout: Layout}[]}
 */
const PANELS = [
  {id: 'said', title: 'Last event', help: 'Only the clock or the scheduler has moved.',
    layout: ([puck, sentence]) => [puck, sentence, '']},
  {id: 'chain', title: 'Current-event chain', help: 'Nobody is ready, so the clock moves next.',
    layout: ([, who, priority, line]) => [who, `priority ${priority}`, line]},
  {id: 'future', title: 'Future events', help: 'Nothing is scheduled.',
    layout: ([time, who, , line]) => [readable(Number(time), 6), who, line]},
  {id: 'delays', title: 'Delay lists', help: 'Nobody waits in a line or on a condition.',
    layout: ([list, state, pucks]) => [list, pucks, state]},
  {id: 'variables', title: 'Control variables and elements', help: 'The model has none with a name.',
    layout: ([name, state]) => [name, state.replace(/\d+\.\d{8,}(?![\de])/g, all => readable(Number(all), 6)), '']},
];

/** @param {import('./recording.js').Recording} recording */
export function insideView(recording) {
  return html('div', {class: 'card inside'}, ...PANELS.map(({id, title, help, layout}, place) => {
    const count = html('small');
    const body = html('div', {id, class: 'rows'});
    let shown = -1;
    recording.listeners.push(() => {
      const list = recording.replay.frames[recording.frame][2 + place];
      if (list === shown) return;
      shown = list;
      const {total, rows} = recording.list(list);
      count.textContent = id === 'said' || total === 0 ? '' : readable(total);
      body.replaceChildren(...rows.map(layout).map(([lead, text, aside]) =>
        html('div', {}, html('b', {}, lead), html('span', {}, text), aside !== '' && html('small', {}, aside))));
      if (total === 0) body.append(note(help));
      if (total > rows.length) body.append(note(`and ${readable(total - rows.length)} more`));
    });
    return html('div', {}, html('h4', {}, title, count), body);
  }));
}
