// node tests/browser/benchmark.js [RUN.gtally]: how quickly a page opens, and how smoothly it moves.
// With no run it makes one of a million events. Each figure stands beside that of a run of 72.

import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { launch, madePage, painted, run, scratch, withView } from './support.js';

const OPENINGS = 3;
const FRAMES = 180;
const quantile = (numbers, fraction) => [...numbers].sort((a, b) => a - b)[Math.ceil(fraction * numbers.length) - 1];

/** The times between animation frames, with one input event in each. */
function frameTimes(page, motion) {
  return page.evaluate(async ([kind, count]) => {
    const target = document.querySelector(kind === 'scroll' ? '.grid' : '.tracks');
    const times = [];
    for (let i = 0, before = await new Promise(requestAnimationFrame); i < count; i++) {
      if (kind === 'scroll') target.scrollTop = i % 2 ? target.scrollHeight * i / count : 0;
      else target.dispatchEvent(new WheelEvent('wheel', { clientX: 800, clientY: 400, deltaY: i < count / 2 ? -40 : 40 }));
      const now = await new Promise(requestAnimationFrame);
      times.push(now - before);
      before = now;
    }
    return times;
  }, [motion, FRAMES]);
}

async function timed(page, action) {
  const start = await page.evaluate(() => performance.now());
  await page.evaluate(action);
  await painted(page);
  return await page.evaluate(() => performance.now()) - start;
}

async function measure(browser, file) {
  const figures = {};
  for (const view of ['overview', 'events', 'timeline']) {
    const openings = [];
    while (openings.length < OPENINGS) {
      openings.push(await withView(browser, file, view, (page) => page.evaluate(() => performance.now())));
    }
    figures[`open on ${view}, until painted`] = quantile(openings, 0.5);
  }
  const addFrames = (name, times) => {
    figures[`${name}, median frame`] = quantile(times, 0.5);
    figures[`${name}, 95th percentile`] = quantile(times, 0.95);
  };
  await withView(browser, file, 'events', async (page) => {
    addFrames('scroll', await frameTimes(page, 'scroll'));
    figures['sort by gpu.time'] = await timed(page,
      () => [...document.querySelectorAll('th button')].find((each) => each.textContent === 'gpu.time').click());
    figures['filter by a word and a time'] = await timed(page, () => {
      const input = document.querySelector('.toolbar input');
      input.value = 'draw gpu.time>5us';
      input.dispatchEvent(new Event('input'));
    });
  });
  await withView(browser, file, 'timeline', async (page) => {
    await page.keyboard.press('0');
    addFrames('zoom from the whole run', await frameTimes(page, 'zoom'));
  });
  return figures;
}

const [given] = process.argv.slice(2);
if (!given) run('made-runs', 'large');
const start = performance.now();
run('gputally', `report ${given ? resolve(given) : 'large.gtally'} --format html -o large.html`);
console.log(`written in ${Math.round(performance.now() - start)} ms, ${(statSync(join(scratch, 'large.html')).size / 1e6).toFixed(1)} MB`);

const browser = await launch();
const [small, large] = [await measure(browser, madePage('game')), await measure(browser, 'large.html')];
await browser.close();
console.table(Object.fromEntries(Object.keys(large).map((name) => [name, {
  'large, ms': Math.round(large[name]), '72 events, ms': Math.round(small[name]), ratio: Number((large[name] / small[name]).toFixed(1)),
}])));
