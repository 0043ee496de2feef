// The page's frame: its header and tabs, and which view is showing.

import { chooseCounters, report } from 'page/data/report.js';
import { button, el, leavingFocus, onKeys } from 'page/dom.js';
import { amendedLink, arrive, currentParams, go, link, linkBackTo, numberIn, remember, settle } from 'page/links.js';
import { otherTheme, setTheme } from 'page/theme.js';
import { views } from 'page/views/all.js';
import { counterPicker } from 'page/widgets/counter_picker.js';
import { helpDialog } from 'page/widgets/help.js';

const tabs = el('nav', { 'aria-label': 'Views' });
const [pickerSlot, adapterSlot] = [el('span'), el('span', { class: 'adapter' })];
const main = el('main');
const basis = el('footer');
const help = helpDialog();
let [adapter] = report.adapters;
/** @type {Map<string, Promise<import('page/views/all.js').Pane>>} */
const panes = new Map();
/** @type {string | undefined} The adapter and the counters that the panes are of. */
let panesAreOf;
let latestRequest = 0;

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
 * @param {import('page/views/all.js').View} view
 * @param {number} index
 * @returns {HTMLElement}
 */
function tabOf({ id, title }, index) {
  const tab = el('a', { href: link(id), title: `Key ${index + 1}` }, title);
  for (const type of ['pointerdown', 'click']) tab.addEventListener(type, () => tab.setAttribute('href', linkBackTo(id)));
  return leavingFocus(tab);
}

/**
 * @param {string} id
 * @param {boolean} takeFocus
 * @returns {Promise<void>}
 */
async function showView(id, takeFocus) {
  const request = ++latestRequest;
  const available = availableViews();
  const view = available.find((each) => each.id === id) ?? available[0];
  tabs.replaceChildren(...available.map(tabOf));
  tabs.children[available.indexOf(view)].setAttribute('aria-current', 'page');
  main.setAttribute('aria-busy', 'true');
  const pending = panes.get(view.id) ?? view.create(adapter).catch(failurePane);
  panes.set(view.id, pending);
  const pane = await pending;
  if (request !== latestRequest) return;
  basis.textContent = view.basis?.() ?? '';
  main.replaceChildren(pane.element);
  settle(view.id);
  await pane.show?.(currentParams());
  if (request !== latestRequest) return;
  main.dataset.view = view.id;
  main.removeAttribute('aria-busy');
  const stops = /** @type {NodeListOf<HTMLElement>} */ (main.querySelectorAll('[tabindex]'));
  if (takeFocus) [...stops].find(({ offsetHeight }) => offsetHeight)?.focus({ preventScroll: true });
}

/**
 * @param {URLSearchParams} params
 * @returns {boolean} Whether they have another adapter or other counters than the panes had.
 */
function followChoices(params) {
  const choices = `${params.get('adapter')} ${params.get('counters')}`;
  if (choices === panesAreOf) return false;
  panesAreOf = choices;
  panes.clear();
  adapter = report.adapters[numberIn(params, 'adapter') ?? 0] ?? report.adapters[0];
  chooseCounters(params.get('counters'));
  return true;
}

/** @returns {HTMLElement | string} */
function adapterChooser() {
  if (report.adapters.length < 2) return adapter?.name ?? '';
  const select = el('select', { 'aria-label': 'Adapter' }, ...report.adapters.map(
    (each, index) => el('option', { selected: each === adapter ? '' : undefined }, `${index}: ${each.name}${each.api && ` (${each.api})`}`)));
  select.addEventListener('change', () => go(amendedLink({ adapter: select.selectedIndex || '', row: '', top: '', folded: '' })));
  return select;
}

/**
 * @param {string} counters
 * @returns {void}
 */
function showCounters(counters) {
  remember({ counters });
  followChoices(currentParams());
  showView(main.dataset.view ?? '', false);
}

/** @returns {void} */
function followAddress() {
  const { id, params } = arrive();
  setTheme(params.get('theme'));
  if (followChoices(params)) {
    adapterSlot.replaceChildren(adapterChooser());
    pickerSlot.replaceChildren(adapter?.counters.length > 1 ? counterPicker(adapter, showCounters) : '');
  }
  showView(id, true);
}

/** @returns {void} */
function toggleTheme() {
  const theme = otherTheme();
  setTheme(theme);
  remember({ theme });
}

const command = report.facts?.command;
document.title = `${report.name} · gputally`;
document.head.append(...document.querySelectorAll('style'));
document.body.replaceChildren(
  el('header', {},
    el('div', {},
      el('span', { class: 'logo' }, el('i'), 'gputally'),
      el('h1', {}, report.name),
      el('code', { title: command }, command),
      report.facts?.complete === false && el('a', { class: 'tag failure', href: link('overview') }, 'incomplete'),
      adapterSlot),
    el('div', {}, tabs, pickerSlot,
      button('Theme', 'Light or dark (T)', toggleTheme), button('Keys', 'Keys and filters (?)', () => help.showModal()))),
  main, basis, help);

onKeys(document.documentElement, {
  t: toggleTheme,
  '?': () => help.open || help.showModal(),
  '/': () => main.querySelector('input')?.select(),
  ...Object.fromEntries([...'123456789'].map((key, index) => [key, () => {
    const view = availableViews()[index];
    if (view && view.id !== main.dataset.view) go(linkBackTo(view.id));
  }])),
});
addEventListener('hashchange', followAddress);
followAddress();
