// The model as a whole, and how it has grown.
import {ask, askForCharts} from './api.js';
import {brief, card, command, figures, fill, html, note, whole} from './dom.js';
import {chips} from './text.js';

const EXPLAINED = 'A category is a string that the model treats as one unit. In each episode of ' +
                  'training it predicts one of them from its neighbours, along weighted edges.';
const RANKED = ' Training goes by the edges alone; tests also rank by the byte counts.';

function settingsCard(settings) {
  const options = Object.entries(settings).filter(([, value]) => value !== 'false')
    .map(([name, value]) => command(value === 'true' ? `--${name}` : `--${name} ${value}`));
  return card('Settings', null, html('div.chips', {}, options));
}

function learned(model, charts, frequent) {
  const ranked = model.counted_strings > 0 && model.history.some(point => 'test_matching' in point);
  return [note(EXPLAINED, ranked && RANKED), charts,
          card('Most frequent categories', null, chips(frequent, item => brief(item.frequency)))];
}

export function overview() {
  const element = html('div.stack');
  async function refresh() {
    const [model, charts, {categories}] =
      await Promise.all([ask('model'), askForCharts(), ask('categories', {top: 36})]);
    fill(element,
         figures([['categories', whole(model.categories)],
                  ['edges', whole(model.edges)],
                  ['episodes', whole(model.episodes)],
                  ['characters read', whole(model.characters)],
                  ['characters predicted per episode', model.online_matching.toFixed(3)]]),
         model.episodes > 0 ? learned(model, charts, categories)
           : card('This model has read no text yet',
                  ['Run ', command('cattrain MODEL FILE...'), ' and this page will follow it.']),
         settingsCard(model.settings));
  }
  return {title: 'Overview', element, refresh};
}
