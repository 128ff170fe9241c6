// A window on a drawing, which is dragged and zoomed. A click follows whatever has `data-puck` or `data-vehicle`.

import {button, html} from './dom.js';
import {onPointer} from './pointer.js';

const MOST_HEIGHT = 620;
const LARGEST_FIT = 1.15;
const MOST_ZOOM = 8;

/** @param {{width: number, height: number}} size @param {number} room The width, in pixels. */
export const fitOf = ({width, height}, room) => Math.min(LARGEST_FIT, room / width, MOST_HEIGHT / height);

export class Viewport {
  /**
   * @param {SVGSVGElement} picture @param {{width: number, height: number}} size Of the drawing.
   * @param {import('./recording.js').Recording} recording
   * @param {{smallest: number, centre: Point}} [start] Where to look if it does not fit at the smallest legible scale.
   */
  constructor(picture, size, recording, start) {
    this.picture = picture;
    this.size = size;
    this.scale = 1;
    this.centre = {x: size.width / 2, y: size.height / 2};
    /** @type {((scale: number) => void)[]} */
    this.listeners = [];
    this.element = html('div', {class: 'viewport'}, picture);
    onPointer(this.element,
      (across, down) => this.show({x: this.centre.x - across / this.scale, y: this.centre.y - down / this.scale}),
      (_, target) => {
        const puck = target instanceof Element && target.closest('[data-puck]')?.getAttribute('data-puck');
        const vehicle = target instanceof Element && target.closest('[data-vehicle]')?.getAttribute('data-vehicle');
        if (puck) recording.follow(Number(puck));
        if (vehicle) recording.followVehicle(recording.replay.positions.vehicles[Number(vehicle)]);
      });
    this.element.addEventListener('wheel', event => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const {left, top, width, height} = this.element.getBoundingClientRect();
      this.zoom(Math.exp(-event.deltaY / 300), event.clientX - left - width / 2, event.clientY - top - height / 2);
    }, {passive: false});
    let laidOutFor = 0;
    new ResizeObserver(() => requestAnimationFrame(() => {
      const width = this.element.clientWidth;
      if (width === 0 || width === laidOutFor) return;
      laidOutFor = width;
      const scale = Math.max(start?.smallest || 0, fitOf(size, width));
      this.element.style.height = `${Math.min(MOST_HEIGHT, Math.ceil(scale * size.height))}px`;
      this.show(start?.centre || this.centre, scale);
    })).observe(this.element);
  }

  get fittingScale() {
    const {clientWidth, clientHeight} = this.element;
    return Math.min(LARGEST_FIT, clientWidth / this.size.width, clientHeight / this.size.height);
  }

  /** @param {Point} centre @param {number} scale */
  show(centre, scale = this.scale) {
    if (this.element.clientWidth === 0) return;
    this.scale = Math.min(Math.max(scale, this.fittingScale), MOST_ZOOM);
    const [width, height] = [this.element.clientWidth / this.scale, this.element.clientHeight / this.scale];
    /** @param {number} wanted @param {number} inSight @param {number} whole */
    const within = (wanted, inSight, whole) =>
      inSight >= whole ? whole / 2 : Math.min(Math.max(wanted, inSight / 2), whole - inSight / 2);
    this.centre = {x: within(centre.x, width, this.size.width), y: within(centre.y, height, this.size.height)};
    this.picture.setAttribute('viewBox', [this.centre.x - width / 2, this.centre.y - height / 2, width, height].join());
    for (const listener of this.listeners) listener(this.scale);
  }

  /**
   * The point that is `across` and `down` pixels from the middle stays where it is.
   * @param {number} factor
   */
  zoom(factor, across = 0, down = 0) {
    const scale = Math.min(Math.max(this.scale * factor, this.fittingScale), MOST_ZOOM);
    const shift = 1 / this.scale - 1 / scale;
    this.show({x: this.centre.x + across * shift, y: this.centre.y + down * shift}, scale);
  }

  /** @param {Point} point */
  keepInSight(point) {
    const isNear = (/** @type {number} */ distance, /** @type {number} */ room) =>
      Math.abs(distance) * this.scale < 0.4 * room;
    if (!isNear(point.x - this.centre.x, this.element.clientWidth) ||
      !isNear(point.y - this.centre.y, this.element.clientHeight)) this.show(point);
  }

  buttons() {
    return html('div', {class: 'tools'},
      button('−', () => this.zoom(1 / 1.5), {'aria-label': 'Zoom out'}),
      button('+', () => this.zoom(1.5), {'aria-label': 'Zoom in'}),
      button('Fit', () => this.show(this.centre, 0), {class: 'fit'}));
  }
}
