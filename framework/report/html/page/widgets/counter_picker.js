// The menu that chooses which counters the tables and the timeline show.

import { NO_COUNTERS } from 'page/data/report.js';
import { el } from 'page/dom.js';

/**
 * @param {import('page/data/report.js').Adapter} adapter
 * @param {(names: string) => void} onChange It must hand them to `chooseCounters`.
 * @returns {HTMLElement}
 */
export function counterPicker(adapter, onChange) {
  const summary = el('summary');
  const count = () => {
    summary.textContent = `Counters ${adapter.shown.length}/${adapter.counters.length}`;
  };
  const choices = adapter.counters.map(({ name, description }, index) => {
    const box = el('input', { type: 'checkbox', checked: adapter.shown.includes(index) ? '' : undefined });
    box.addEventListener('change', () => {
      const shown = box.checked ? [...adapter.shown, index] : adapter.shown.filter((each) => each !== index);
      onChange(shown.map((each) => adapter.counters[each].name).join('|') || NO_COUNTERS);
      count();
    });
    return el('label', { title: description }, box, name);
  });
  const search = el('input', { type: 'search', placeholder: 'Find a counter', 'aria-label': 'Find a counter' });
  search.addEventListener('input', () => choices.forEach((choice, index) => {
    choice.hidden = !adapter.counters[index].name.toLowerCase().includes(search.value.trim().toLowerCase());
  }));
  const menu = el('details', { class: 'picker' }, summary, el('div', {}, search, ...choices));
  menu.addEventListener('keydown', ({ key }) => {
    if (key !== 'Escape') return;
    menu.open = false;
    summary.focus();
  });
  addEventListener('pointerdown', ({ target }) => {
    menu.open &&= target instanceof Node && menu.contains(target);
  });
  count();
  return menu;
}
