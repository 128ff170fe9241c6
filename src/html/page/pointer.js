// Tells a drag from a click.

/**
 * @param {HTMLElement} element @param {(across: number, down: number) => void} drag In pixels.
 * @param {(event: MouseEvent, target: EventTarget | null) => void} click
 */
export function onPointer(element, drag, click) {
  let [x, y, travelled] = [0, 0, 0];
  /** @type {EventTarget | null} */
  let target = null;
  element.addEventListener('pointerdown', event => {
    [x, y, travelled, target] = [event.clientX, event.clientY, 0, event.target];
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener('pointermove', event => {
    if (!element.hasPointerCapture(event.pointerId)) return;
    travelled += Math.hypot(event.clientX - x, event.clientY - y);
    drag(event.clientX - x, event.clientY - y);
    [x, y] = [event.clientX, event.clientY];
  });
  element.addEventListener('click', event => { if (travelled < 4) click(event, target); });
}
