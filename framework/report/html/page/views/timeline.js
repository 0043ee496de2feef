// CPU zones, GPU queues and counters on one clock. The parts are in ../timeline.

import { ofOneRepeat } from 'page/data/basis.js';
import { report } from 'page/data/report.js';
import { button, el } from 'page/dom.js';
import { quantity } from 'page/format.js';
import { numberIn, remember } from 'page/links.js';
import { details, leadsFrom, summary } from 'page/timeline/details.js';
import { listenToKeys, listenToMinimap, listenToPointer } from 'page/timeline/input.js';
import { RULER_HEIGHT, paintMinimap, paintTimeline } from 'page/timeline/paint.js';
import { Scene } from 'page/timeline/scene.js';
import { layOutTracks } from 'page/timeline/tracks.js';
import { paintedCanvas } from 'page/widgets/canvas.js';
import { leadBar } from 'page/widgets/leads.js';

const HINT = 'Wheel or W S zooms · drag or A D pans · Shift-drag zooms to a range · arrows select · F fits';

/**
 * @param {Scene} scene
 * @returns {import('page/views/all.js').Pane}
 */
function timelinePane(scene) {
  const { viewport, layout } = scene;
  const tracks = paintedCanvas({ class: 'tracks' }, (surface) => {
    viewport.width = surface.width;
    paintTimeline(surface, scene, scroller.scrollTop);
  });
  const minimap = paintedCanvas({ class: 'minimap' }, (surface) => paintMinimap(surface, scene));
  const scroller = el('div', { class: 'stage', tabindex: 0, role: 'application', 'aria-label': `Timeline. ${HINT}` },
    el('div', { style: `height:${RULER_HEIGHT + layout.height}px` }, tracks.canvas));
  const range = el('output');
  const leads = leadBar(scroller);
  const tooltip = el('div', { class: 'tooltip', hidden: '' });
  const panel = el('div', { class: 'details', 'aria-live': 'polite', hidden: '' });
  /** @type {import('page/timeline/scene.js').Place | undefined} */
  let described;

  const describeSelection = async () => {
    const place = described = scene.selected;
    const [parts, ways] = place ? await Promise.all([details(place), leadsFrom(place)]) : [[], []];
    if (place !== described) return;
    leads.offer(ways);
    panel.replaceChildren(...parts);
    panel.hidden = !place;
    if (!place) return;
    const { top, height } = place.track;
    scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + height + RULER_HEIGHT - scroller.clientHeight));
  };

  /** @type {import('page/timeline/input.js').Stage} */
  const stage = {
    scene,
    scroller,
    placeAt: ({ offsetX, offsetY }) => (offsetY < RULER_HEIGHT
      ? undefined : scene.placeAt(offsetX, offsetY - RULER_HEIGHT + scroller.scrollTop)),
    hover(event) {
      const place = event && stage.placeAt(event);
      tooltip.hidden = !place;
      if (!place) return;
      tooltip.replaceChildren(...summary(place));
      tooltip.style.left = `${Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth - 8)}px`;
      tooltip.style.top = `${event.clientY + 18}px`;
    },
    update() {
      range.value = `${quantity(viewport.lengthNs, 'ns')} of ${quantity(viewport.endNs, 'ns')}`;
      tracks.repaint();
      minimap.repaint();
      if (scroller.isConnected) remember(scene.params);
      if (scene.selected !== described) describeSelection();
    },
  };
  const { zoomIn, zoomOut, showAll } = listenToKeys(stage);
  listenToPointer(tracks.canvas, stage);
  listenToMinimap(minimap.canvas, stage);
  scroller.addEventListener('scroll', () => {
    tracks.repaint();
    if (scroller.isConnected) remember({ top: Math.round(scroller.scrollTop) || '' });
  });
  new ResizeObserver(() => {
    tracks.canvas.style.height = `${scroller.clientHeight}px`;
  }).observe(scroller);

  return {
    element: el('div', { class: 'timeline' },
      el('div', { class: 'toolbar' }, button('+', 'Zoom in (W)', zoomIn), button('−', 'Zoom out (S)', zoomOut),
        button('Whole run', 'Show the whole run (0)', showAll), range, el('span', { class: 'hint' }, HINT), leads.element),
      minimap.canvas, scroller, panel, tooltip),
    async show(params) {
      const found = scene.restore(params);
      await describeSelection();
      // A link that names only a row has brought it into sight.
      if (params.has('length')) scroller.scrollTop = numberIn(params, 'top') ?? 0;
      stage.update();
      if (!found) range.value = 'That work was not timed, so it has no place here';
    },
  };
}

/** @type {import('page/views/all.js').View} */
export const timeline = {
  id: 'timeline',
  title: 'Timeline',
  available: () => report.lanes.length > 0,
  basis: ofOneRepeat,
  async create() {
    const layout = await layOutTracks();
    if (layout.tracks.length) return timelinePane(new Scene(layout));
    return { element: el('p', { class: 'empty' }, 'Nothing in this run was timed. Record it with gpu.time among the counters.') };
  },
};
