// The phrases learned, or the longest categories of a model that composes none.
import {ask, newest} from './api.js';
import {card, command, fill, html, note, whole} from './dom.js';
import {linkTo, prose, ranking} from './text.js';

// The more telling a phrase, the larger.
function cloud(phrases) {
  if (phrases.length === 0) return note('None.');
  return html('div.cloud', {}, phrases.map(phrase =>
    html('a', {href: linkTo(phrase), style: {'--weight': phrase.weight / (phrases[0].weight || 1)}},
         prose(phrase), html('small', {}, whole(phrase.frequency)))));
}

export function phrasesView(status) {
  const list = html('div.phrases');
  const filter = html('input', {type: 'search', placeholder: 'Filter', 'aria-label': 'Filter',
                                spellcheck: false, oninput: () => refresh()});

  async function load() {
    if (status.phrases) return (await ask('phrases', {search: filter.value, top: 120})).phrases;
    return (await ask('longest')).categories.filter(item => item.text.includes(filter.value));
  }
  const refresh = newest(
    load,
    items => fill(list, status.phrases ? cloud(items) : ranking(items, 'frequency', whole)),
    error => fill(list, note(error.message)));

  const element = status.phrases
    ? card('Phrases', 'Words that go together far more than by chance, the most telling first, ' +
                      'with their frequencies.', filter, list)
    : card('Longest categories',
           ['Those seen ten times or more. For whole words and phrases, train a model with ',
            command('--compose phrases'), '.'], filter, list);
  return {element, refresh};
}
