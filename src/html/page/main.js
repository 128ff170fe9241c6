import {byId, html, note} from './dom.js';
import {counted} from './format.js';
import './print.js';
import {replayView} from './replay.js';
import {extent, results} from './results.js';

/** @type {PageData} */
const data = JSON.parse(String(byId('data').textContent));
const {study} = data;

const tabs = [
  {id: 'results', title: 'Results', build: () => results(data)},
  {id: 'replay', title: 'Replay', build: () => replayView(data)},
].map(tab => ({...tab, link: html('a', {href: `#/${tab.id}`, id: `show-${tab.id}`}, tab.title)}));

// A tab is built when it is first shown, so a long replay does not delay the results.
function showTab() {
  const chosen = tabs.find(({id}) => location.hash === `#/${id}`) || tabs[0];
  for (const tab of tabs) {
    byId(tab.id).hidden = tab !== chosen;
    tab.link.setAttribute('aria-current', String(tab === chosen));
  }
  if (!byId(chosen.id).hasChildNodes()) byId(chosen.id).append(chosen.build());
}

document.title = `${study.model}: simulation results`;
byId('masthead').append(
  html('div', {}, html('h1', {}, study.model), html('p', {}, study.about),
    note(`${counted(study.scenarioCount, 'scenario')} · ${extent(study)} · seed ${study.seed}`)),
  html('nav', {}, ...tabs.map(({link}) => link)));
addEventListener('hashchange', showTab);
showTab();
