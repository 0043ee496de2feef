// The page's frame: its header and tabs, and which view is showing.

import { report } from 'page/data/report.js';
import { button, el, onKeys } from 'page/dom.js';
import { currentLink, link } from 'page/links.js';
import { toggleTheme } from 'page/theme.js';
import { views } from 'page/views/all.js';
import { counterPicker } from 'page/widgets/counter_picker.js';
import { helpDialog } from 'page/widgets/help.js';

const tabs = el('nav', { 'aria-label': 'Views' });
const pickerSlot = el('span');
const main = el('main');
const help = helpDialog();
let [adapter] = report.adapters;
/** @type {Map<string, Promise<import('page/views/all.js').Pane>>} */
const panes = new Map();
/** @type {Map<string, string>} By view: the address that it was left at, if that has a filter or an order. */
const leftAt = new Map();
let latestRequest = 0;

const addressOf = (/** @type {string} */ id) => leftAt.get(id) ?? link(id);
const availableViews = () => views.filter((view) => view.available(adapter));

/**
 * @param {unknown} error
 * @returns {import('page/views/all.js').Pane}
 */
function failurePane(error) {
  reportError(error);
  return { element: el('p', { class: 'empty' }, `This view failed (${error}). If the file is damaged, make the report again.`) };
}

/**
 * @param {boolean} takeFocus
 * @returns {Promise<void>}
 */
async function showView(takeFocus) {
  const request = ++latestRequest;
  const { id, params } = currentLink();
  const available = availableViews();
  const view = available.find((each) => each.id === id) ?? available[0];
  tabs.replaceChildren(...available.map((each, index) => el('a', {
    href: addressOf(each.id), title: `Key ${index + 1}`, 'aria-current': each === view ? 'page' : undefined,
  }, each.title)));
  main.setAttribute('aria-busy', 'true');
  const pending = panes.get(view.id) ?? view.create(adapter).catch(failurePane);
  panes.set(view.id, pending);
  const pane = await pending;
  if (request !== latestRequest) return;
  main.replaceChildren(pane.element);
  pane.show?.(params);
  main.dataset.view = view.id;
  main.removeAttribute('aria-busy');
  if (takeFocus) /** @type {HTMLElement | null} */ (main.querySelector('[tabindex]'))?.focus();
}

/** @returns {void} */
function rebuildViews() {
  panes.clear();
  showView(false);
}

/** @returns {void} */
function offerCounters() {
  pickerSlot.replaceChildren(adapter?.counters.length > 1 ? counterPicker(adapter, rebuildViews) : '');
}

/** @returns {HTMLElement} */
function adapterChooser() {
  if (report.adapters.length < 2) return el('span', { class: 'adapter' }, adapter?.name);
  const select = el('select', { 'aria-label': 'Adapter' },
    ...report.adapters.map(({ name }, index) => el('option', {}, `${index}: ${name}`)));
  select.addEventListener('change', () => {
    adapter = report.adapters[select.selectedIndex];
    offerCounters();
    rebuildViews();
  });
  return select;
}

const command = report.facts?.command;
document.title = `${report.name} · gputally`;
document.body.replaceChildren(
  el('header', {},
    el('div', {},
      el('span', { class: 'logo' }, el('i'), 'gputally'),
      el('h1', {}, report.name),
      el('code', { title: command }, command),
      report.facts?.complete === false && el('a', { class: 'tag failure', href: link('overview') }, 'incomplete'),
      adapterChooser()),
    el('div', {}, tabs, pickerSlot,
      button('Theme', 'Light or dark (T)', toggleTheme), button('Keys', 'Keys and filters (?)', () => help.showModal()))),
  main, help);

onKeys(document.documentElement, {
  t: toggleTheme,
  '?': () => help.open || help.showModal(),
  '/': () => main.querySelector('input')?.select(),
  ...Object.fromEntries([...'123456789'].map((key, index) => [key, () => {
    const view = availableViews()[index];
    if (view) location.hash = addressOf(view.id);
  }])),
});
addEventListener('hashchange', ({ oldURL }) => {
  const { hash } = new URL(oldURL);
  const left = main.dataset.view ?? '';
  if (/[?&](filter|sort)=/.test(hash)) leftAt.set(left, hash);
  else leftAt.delete(left);
  leftAt.delete(currentLink().id);
  showView(true);
});
offerCounters();
showView(true);
