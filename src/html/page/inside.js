// The scheduler's lists at the cursor.

import {html, note} from './dom.js';
import {precise, readable} from './format.js';

/** @typedef {(row: string[]) => [lead: string, text: string, aside: string]} Layout */

/**
 * Where the kernel does not know the file and the line, it has an explanation for the modeller, which is left out.
 * @param {string} site
 */
const sourceLine = site => /:\d+$/.test(site) ? site : '';

/**
 * `list` is the position of the panel's list in a Frame.
 * @type {{id: string, list: number, title: string, help: string, layout: Layout}[]}
 */
const PANELS = [
  {id: 'said', list: 2, title: 'Last event', help: 'Only the clock or the scheduler has moved.',
    layout: ([puck, sentence]) => [puck, sentence, '']},
  {id: 'chain', list: 4, title: 'Current-event chain', help: 'Nobody is ready, so the clock moves next.',
    layout: ([, who, priority, line]) => [who, `priority ${priority}`, sourceLine(line)]},
  {id: 'future', list: 5, title: 'Future events', help: 'Nothing is scheduled.',
    layout: ([time, who, , line]) => [precise(Number(time)), who, sourceLine(line)]},
  {id: 'delays', list: 6, title: 'Delay lists', help: 'Nobody waits in a line or on a condition.',
    layout: ([list, state, pucks]) => [list, pucks, state]},
  {id: 'variables', list: 3, title: 'Control variables and elements', help: 'The model has none with a name.',
    layout: ([name, state]) => [name, state.replace(/\d+\.\d{8,}(?![\de])/g, all => readable(Number(all), 6)), '']},
];

/** @param {import('./recording.js').Recording} recording */
export function insideView(recording) {
  const panels = PANELS.filter(({list}) => list < recording.replay.frames[0].length);
  return html('div', {class: 'card inside'}, ...panels.map(({id, list: place, title, help, layout}) => {
    const count = html('small');
    const body = html('div', {id, class: 'rows'});
    let shown = -1;
    recording.listeners.push(() => {
      const list = recording.replay.frames[recording.frame][place];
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
