// The phrases learned, or the longest categories of a model that composes none.
import {ask, decoded, encoded, newest} from './api.js';
import {card, command, figures, fill, html, note, whole} from './dom.js';
import {prose, ranking} from './text.js';

// The more telling a phrase, the larger.
function cloud(phrases) {
  if (phrases.length === 0) return note('None.');
  return html('div.cloud', {}, phrases.map(phrase =>
    html('a', {href: `#phrase/${encoded(phrase)}`,
               style: {'--weight': phrase.weight / (phrases[0].weight || 1)}},
         prose(phrase), html('small', {}, whole(phrase.frequency)))));
}

export function phrasesView(status) {
  const list = html('div.phrases');
  const filter = html('input', {type: 'search', placeholder: 'Filter', 'aria-label': 'Filter',
                                spellcheck: false, oninput: () => refresh()});

  async function load() {
    const query = {search: filter.value, ignore_case: 1};
    if (status.phrases) return (await ask('phrases', {...query, top: 120})).phrases;
    return (await ask('longest', query)).categories;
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
  return {title: status.phrases ? 'Phrases' : 'Longest categories', element, refresh};
}

// One phrase. Its count is the sum over several categories, so no one node could show it.
export function phraseView(status, escaped) {
  const item = decoded(escaped);
  const element = html('div.stack');
  async function refresh() {
    const phrase = await ask('phrase', {text: item});
    fill(element, html('div.heading', {}, html('h1', {}, prose(phrase))),
         figures([['times seen as a phrase', whole(phrase.frequency)]]),
         card('Its categories', 'They differ in the spaces and signs around it.',
              ranking(phrase.categories, 'frequency', whole)));
  }
  return {title: item.text ?? 'A phrase', element, refresh};
}
