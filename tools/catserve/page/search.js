// The search box: categories as the user types, and Enter for the text itself.
import {ask, newest} from './api.js';
import {fill, html, note, whole} from './dom.js';
import {linkTo, spelled} from './text.js';

const box = document.getElementById('search');
const results = document.getElementById('results');
let chosen = 0;

function reveal(open) {
  results.hidden = !open;
  box.setAttribute('aria-expanded', open);
}

function choose(index) {
  const options = [...results.querySelectorAll('a')];
  chosen = (index + options.length) % options.length || 0;
  options.forEach((each, i) => each.setAttribute('aria-selected', i === chosen));
  box.setAttribute('aria-activedescendant', `result-${chosen}`);
}

function show({categories}) {
  const typed = categories.find(item => item.text === box.value) || {text: box.value};
  const items = [typed, ...categories.filter(item => item !== typed)].filter(item => item.text);
  fill(results, items.map((item, i) =>
    html('a', {href: linkTo(item), id: `result-${i}`, role: 'option', tabindex: -1}, spelled(item),
         html('small', {}, 'frequency' in item ? whole(item.frequency) : 'look up'))),
       categories.length === 0 && note('No category contains this.'));
  choose(0);
}

const search = newest(() => ask('categories', {search: box.value, ignore_case: 1, top: 12}), show,
                      error => fill(results, note(error.message)));

function update() {
  chosen = 0;
  reveal(true);
  search();
}

function onKey(event) {
  if (event.isComposing) return;
  if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
    event.preventDefault();
    choose(chosen + (event.key === 'ArrowDown' ? 1 : -1));
  } else if (event.key === 'Enter') {
    // The list may still be that of the keystroke before.
    const option = results.querySelectorAll('a')[chosen];
    if (chosen === 0 && box.value) location.hash = linkTo({text: box.value});
    else if (option) option.click();
    box.blur();
  } else if (event.key === 'Escape') {
    box.blur();
  }
}

export function startSearch() {
  box.addEventListener('input', update);
  box.addEventListener('focus', update);
  box.addEventListener('blur', () => reveal(false));
  box.addEventListener('keydown', onKey);
  results.addEventListener('mousedown', event => event.preventDefault());  // keeps the focus
  results.addEventListener('click', () => box.blur());
  document.addEventListener('keydown', event => {
    if (event.key !== '/' || event.target.matches('input, textarea')) return;
    event.preventDefault();
    box.select();
  });
}
