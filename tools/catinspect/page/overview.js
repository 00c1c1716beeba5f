// The model as a whole, and how it has grown.
import {ask} from './api.js';
import {bars, curves} from './chart.js';
import {brief, card, command, figures, fill, html, whole} from './dom.js';
import {chips} from './text.js';

const RANKED = ' Training goes by the edges alone; tests also rank by the byte counts.';

const decimals = value => value.toFixed(3);

// The history's points grow sparse, so the checkpoint itself may lie past the last.
function withPresent(model) {
  const recorded = model.history.some(point => point.episodes === model.episodes);
  return recorded ? model.history : [...model.history, model];
}

function settingsCard(settings) {
  const options = Object.entries(settings).filter(([, value]) => value !== 'false')
    .map(([name, value]) => command(value === 'true' ? `--${name}` : `--${name} ${value}`));
  return card('Settings', null, html('div.chips', {}, options));
}

function learned(model, census, frequent) {
  const history = withPresent(model);
  const ranked = model.counted_strings > 0 && history.some(point => 'test_matching' in point);
  const lengths = census.lengths.slice(0, 32).map(row => [row.length, row.categories]);
  const longer = census.lengths.slice(32).reduce((sum, row) => sum + row.categories, 0);
  return [
    html('div.columns.wide-first', {},
         card('Learning curve', ['Matching: characters predicted per episode.', ranked && RANKED],
              curves(history, [['in training', 'online_matching'], ['held out', 'test_matching']],
                     decimals)),
         card('Vocabulary', 'The categories composed and kept.',
              curves(history, [['categories', 'categories']], whole))),
    card('Most frequent categories', null, chips(frequent, item => brief(item.frequency))),
    html('div.columns', {},
         card('By length', 'Categories of so many characters.',
              bars(longer ? [...lengths, ['33+', longer]] : lengths, whole)),
         card('By frequency', 'Categories seen so many times, or up to twice that.',
              bars(census.frequencies.map(row => [whole(row.from), row.categories]), whole)),
         model.months.length > 0 &&
           card('By month', 'Matching on each month, before it was learned.',
                bars(model.months.map(month => [month.name, month.matching]), decimals))),
  ];
}

export function overview() {
  const element = html('div.stack');
  async function refresh() {
    const [model, census, {categories}] =
      await Promise.all([ask('model'), ask('census'), ask('categories', {top: 36})]);
    fill(element,
         figures([['categories', whole(model.categories)],
                  ['edges', whole(model.edges)],
                  ['episodes', whole(model.episodes)],
                  ['characters read', whole(model.characters)],
                  ['online matching', decimals(model.online_matching)]]),
         model.episodes > 0 ? learned(model, census, categories)
           : card('This model has read no text yet',
                  ['Run ', command('cattrain MODEL FILE...'), ' and this page will follow it.']),
         settingsCard(model.settings));
  }
  return {element, refresh};
}
