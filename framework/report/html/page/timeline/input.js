// The timeline's mouse, touch and keyboard.

import { onKeys } from 'page/dom.js';
import { GUTTER } from 'page/timeline/viewport.js';

/**
 * @typedef {object} Stage
 * @property {import('page/timeline/scene.js').Scene} scene
 * @property {HTMLElement} scroller Takes the focus, and scrolls the tracks up and down.
 * @property {(event: MouseEvent) => import('page/timeline/scene.js').Place | undefined} placeAt
 * @property {(event?: MouseEvent) => void} hover
 * @property {() => void} update Shows the scene as it now is.
 */

const ZOOM_STEP = 1.5;
const DRAG_PIXELS = 4;

/**
 * @param {Stage} stage
 * @returns {Record<'zoomIn' | 'zoomOut' | 'showAll', () => void>} For buttons.
 */
export function listenToKeys({ scene, scroller, update }) {
  const { viewport } = scene;
  /** @type {(move: () => void) => () => void} */
  const shown = (move) => () => {
    move();
    update();
  };
  const zoomIn = shown(() => viewport.zoom(1 / ZOOM_STEP, scene.focusNs));
  const zoomOut = shown(() => viewport.zoom(ZOOM_STEP, scene.focusNs));
  const showAll = shown(() => viewport.set(0, Infinity));
  const fit = shown(() => scene.fitSelection());
  onKeys(scroller, {
    w: zoomIn,
    '+': zoomIn,
    '=': zoomIn,
    s: zoomOut,
    '-': zoomOut,
    a: shown(() => viewport.set(viewport.fromNs - viewport.lengthNs / 5)),
    d: shown(() => viewport.set(viewport.fromNs + viewport.lengthNs / 5)),
    0: showAll,
    f: fit,
    Enter: fit,
    ArrowLeft: shown(() => scene.step(-1, 0)),
    ArrowRight: shown(() => scene.step(1, 0)),
    ArrowUp: shown(() => scene.step(0, -1)),
    ArrowDown: shown(() => scene.step(0, 1)),
    Escape: shown(() => delete scene.selected),
  });
  return { zoomIn, zoomOut, showAll };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Stage} stage
 * @returns {void}
 */
export function listenToPointer(canvas, { scene, scroller, placeAt, hover, update }) {
  const { viewport } = scene;
  /** @type {{x: number, y: number, fromNs: number, scrollTop: number, marks: boolean, moved: boolean} | undefined} */
  let drag;

  canvas.addEventListener('wheel', (event) => {
    if (event.offsetX < GUTTER) return;
    event.preventDefault();
    const pixels = event.deltaMode ? 32 : 1;
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      viewport.set(viewport.fromNs + (event.deltaX || event.deltaY) * pixels * viewport.nsPerPixel);
    } else {
      viewport.zoom(Math.exp(event.deltaY * pixels * (event.ctrlKey ? 0.01 : 0.003)), viewport.timeAt(event.offsetX));
    }
    hover();
    update();
  }, { passive: false });

  canvas.addEventListener('pointerdown', (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    const { offsetX: x, clientY: y, shiftKey: marks } = event;
    drag = { x, y, fromNs: viewport.fromNs, scrollTop: scroller.scrollTop, marks, moved: false };
  });
  canvas.addEventListener('pointermove', (event) => {
    hover(drag ? undefined : event);
    if (!drag) return;
    const [dx, dy] = [event.offsetX - drag.x, event.clientY - drag.y];
    drag.moved ||= Math.hypot(dx, dy) > DRAG_PIXELS;
    if (!drag.moved) return;
    if (drag.marks) {
      scene.marked = { fromX: Math.min(drag.x, event.offsetX), toX: Math.max(drag.x, event.offsetX) };
    } else {
      viewport.set(drag.fromNs - dx * viewport.nsPerPixel);
      scroller.scrollTop = drag.scrollTop - dy;
    }
    update();
  });
  canvas.addEventListener('pointerup', (event) => {
    if (scene.marked) viewport.fit(viewport.timeAt(scene.marked.fromX), viewport.timeAt(scene.marked.toX), 0);
    else if (drag && !drag.moved) scene.selected = placeAt(event);
  });
  canvas.addEventListener('lostpointercapture', () => {
    drag = scene.marked = undefined;
    update();
  });
  canvas.addEventListener('pointerleave', () => hover());
  canvas.addEventListener('dblclick', () => {
    scene.fitSelection();
    update();
  });
}

/**
 * @param {HTMLCanvasElement} minimap
 * @param {Stage} stage
 * @returns {void}
 */
export function listenToMinimap(minimap, { scene: { viewport }, scroller, update }) {
  /** @type {(event: PointerEvent) => void} */
  const centre = ({ buttons, offsetX, pointerId }) => {
    if (buttons !== 1) return;
    minimap.setPointerCapture(pointerId);
    viewport.set((offsetX - GUTTER) / (minimap.clientWidth - GUTTER) * viewport.endNs - viewport.lengthNs / 2);
    update();
  };
  minimap.addEventListener('pointerdown', centre);
  minimap.addEventListener('pointermove', centre);
  minimap.addEventListener('click', () => scroller.focus());
}
