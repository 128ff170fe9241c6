// Makes elements. Every string goes in as a text node or an attribute, so that no name is ever read as markup.

/** @typedef {Node | string | false} Child */
/** @typedef {Record<string, string | number>} Attributes */

/** @template {Element} E @param {E} element @param {Attributes} attributes @param {Child[]} children */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child !== false) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** @param {string} id */
export const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Child[]} children */
export const note = (...children) => html('p', {class: 'note'}, ...children);

/** @param {string} text @param {() => void} action @param {Attributes} attributes */
export function button(text, action, attributes = {}) {
  const element = html('button', {type: 'button', ...attributes}, text);
  element.addEventListener('click', action);
  return element;
}

/** @param {string} id @param {string} label @param {string[]} choices @param {number} chosen
 * @param {(index: number) => void} action */
export function picker(id, label, choices, chosen, action) {
  const select = html('select', {id}, ...choices.map(choice => html('option', {}, choice)));
  select.selectedIndex = chosen;
  select.addEventListener('change', () => action(select.selectedIndex));
  return html('label', {}, label, select);
}

/** @param {string} id @param {string} label @param {(isOn: boolean) => void} action */
export function toggle(id, label, action) {
  const box = html('input', {id, type: 'checkbox'});
  box.addEventListener('change', () => action(box.checked));
  return html('label', {}, box, label);
}

/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) => html('div', {class: 'card'}, html('h3', {}, title), ...children);

/** @param {string} title @param {Child[]} tools @param {Child[]} children */
export const section = (title, tools, ...children) =>
  html('section', {}, html('div', {class: 'heading'}, html('h2', {}, title), ...tools), ...children);

/** @param {{label: string, colour: string}[]} entries */
export const legend = entries => html('div', {class: 'legend'},
  ...entries.map(({label, colour}) => html('span', {}, html('i', {style: `background: var(--${colour})`}), label)));

/**
 * The present theme's value of a colour of the style sheet.
 * @param {string} name
 */
export const colourOf = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** @param {number} index */
export const seriesColour = index => `series-${index % 6}`;

/** @param {() => void} action */
export function onThemeChange(action) {
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', action);
  addEventListener('repaint', action);
}
