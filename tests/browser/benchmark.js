// node tests/browser/benchmark.js [RUN.gtally]: how quickly a page opens, and how smoothly it moves.
// With no run it makes one of a million events. Each figure stands beside that of a run of 72.
// On a busy machine go by the CPU times, which add up all of Chromium's processes and threads.

import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launch, madePage, painted, run, scratch, shown } from './support.js';

const FRAMES = 60;

/** One input event in each animation frame. */
function move(page, motion) {
  return page.evaluate(async ([kind, count]) => {
    const target = document.querySelector(kind === 'scroll' ? '.grid' : '.tracks');
    for (let i = 0; i < count; i++) {
      if (kind === 'scroll') target.scrollTop = i % 2 ? target.scrollHeight * i / count : 0;
      else target.dispatchEvent(new WheelEvent('wheel', { clientX: 800, clientY: 400, deltaY: i < count / 2 ? -120 : 120 }));
      await new Promise(requestAnimationFrame);
    }
  }, [motion, FRAMES]);
}

async function cpuMs(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  await session.detach();
  return new Map(processInfo.map(({ id, cpuTime }) => [id, 1000 * cpuTime]));
}

/** Adds the wall and CPU time of `action` to the figures, divided among its `steps`. */
async function timed(figures, browser, name, action, steps = 1) {
  const before = await cpuMs(browser);
  const start = performance.now();
  await action();
  const wall = (performance.now() - start) / steps;
  const cpu = [...await cpuMs(browser)].reduce((sum, [id, time]) => sum + time - (before.get(id) ?? 0), 0) / steps;
  figures[name] = { wall, cpu };
}

async function measure(browser, file) {
  const figures = {};
  for (const view of ['overview', 'events', 'timeline']) {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    const time = (...rest) => timed(figures, browser, ...rest);
    const act = (script) => () => page.evaluate(script).then(() => painted(page));
    await time(`open on ${view}, until painted`, async () => {
      await page.goto(`${pathToFileURL(join(scratch, file))}#${view}`);
      await shown(page, view);
    });
    if (view === 'events') {
      await time('scroll, a frame', () => move(page, 'scroll'), FRAMES);
      await time('sort by gpu.time',
        act(() => [...document.querySelectorAll('th button')].find((each) => each.textContent === 'gpu.time').click()));
      await time('filter by a word and a time', act(() => {
        const input = document.querySelector('.toolbar input');
        input.value = 'draw gpu.time>5us';
        input.dispatchEvent(new Event('input'));
      }));
    } else if (view === 'timeline') {
      await page.keyboard.press('0');
      await time('zoom from the whole run, a frame', () => move(page, 'zoom'), FRAMES);
    }
    await page.close();
  }
  return figures;
}

const [given] = process.argv.slice(2);
if (!given) run('made-runs', 'large');
run('gputally', `report ${given ? resolve(given) : 'large.gtally'} --format html -o large.html`);
console.log(`The page has ${(statSync(join(scratch, 'large.html')).size / 1e6).toFixed(1)} MB. Times are in ms.`);

const browser = await launch();
const [small, large] = [await measure(browser, madePage('game')), await measure(browser, 'large.html')];
await browser.close();
console.table(Object.fromEntries(Object.keys(large).map((name) => [name, {
  wall: Math.round(large[name].wall),
  CPU: Math.round(large[name].cpu),
  'wall, 72 events': Math.round(small[name].wall),
  'CPU, 72 events': Math.round(small[name].cpu),
}])));
