// Typed text as the model reads it, and what the model would write.
import {ask, newest} from './api.js';
import {card, command, fill, html, note, percent} from './dom.js';
import {linkTo, prose, ranking, spelled} from './text.js';

const HOTTEST_BITS = 6;  // a byte
const CONTEXT = 400;     // characters, more than filling a gap goes by
const RECENT = 800;      // characters, whose words a completion favours

// What was typed outlasts a visit to another view. It stays out of the address, and so out of the
// browser's history.
const typed = {text: '', left: '', right: ''};

function field(selector, name, label, placeholder, update) {
  const element = html(selector, {
    name, placeholder, 'aria-label': label, spellcheck: false, autocomplete: 'off',
    oninput: () => {
      typed[name] = element.value;
      update();
    },
  });
  element.value = typed[name];
  return element;
}

const bytesOf = item => item.hex ? item.hex.length / 2 : new TextEncoder().encode(item.text).length;
const sum = numbers => numbers.reduce((total, number) => total + number, 0);

// From 0 to 1, and in words.
function surpriseOf(segment) {
  if ('bits' in segment)
    return [segment.bits / bytesOf(segment) / HOTTEST_BITS, `${segment.bits.toFixed(1)} bits`];
  if (!segment.rank) return [1, 'not among the first ten predictions'];
  return [Math.log2(segment.rank) / 5, `prediction number ${segment.rank}`];
}

function reading(segments) {
  if (segments.length === 0) return note('Its categories appear here, coloured by surprise.');
  const pieces = segments.map(segment => {
    const [heat, title] = surpriseOf(segment);
    return [html('a', {href: linkTo(segment), title, style: {'--heat': Math.min(heat, 1)}},
                 prose(segment)), segment.text.endsWith('\n') && html('br')];
  });
  const bits = sum(segments.map(each => each.bits));
  const total = 'bits' in segments[0]
    ? `${(bits / sum(segments.map(bytesOf))).toFixed(2)} bits a byte`
    : `${percent(segments.filter(each => each.rank === 1).length / segments.length)} predicted`;
  return [html('div.segments', {}, pieces),
          html('div.legend', {}, 'expected', html('i.heat'), 'surprising',
               html('small', {}, `${segments.length} categories, ${total}`))];
}

// A box that shows what `load` gives, and the function that brings it up to date.
function panel(selector, load, render) {
  const element = html(selector);
  return [element, newest(load, result => fill(element, render(result)),
                          error => fill(element, note(error.message)))];
}

// Without byte counts, the next category stands in for the rest of a word.
function continuations(status, top, words) {
  const text = typed.text.slice(-RECENT);
  return status.byte_counts ? ask('complete', {text, top, words}) : ask('fill', {left: text, top});
}

export function playground(status) {
  const score = status.byte_counts ? percent : value => value.toFixed(3);
  const editor = field('textarea', 'text', 'Text', 'Type or paste some text', updateText);

  function accept({text}) {
    editor.value = typed.text += text;
    editor.focus();
    updateText();
  }
  const offer = candidate => html('button.chip', {onclick: () => accept(candidate)},
                                  spelled(candidate), html('small', {}, score(candidate.score)));
  const [offers, complete] = panel(
    'div.chips.offers', () => Promise.all([continuations(status, 6, 1),
                                           status.byte_counts && continuations(status, 2, 3)]),
    answers => {
      const all = answers.filter(Boolean).flatMap(answer => answer.candidates);
      const distinct = [...new Map(all.map(each => [each.text, each])).values()];
      return [html('small', {}, distinct.length > 0 ? 'Go on with' : 'No completion.'),
              distinct.map(offer)];
    });
  const [segments, segment] = panel('div', () => ask('segment', {text: typed.text}), reading);
  function updateText() {
    return Promise.all([complete(), segment()]);
  }

  const inGap = item =>
    html('span.filled', {}, prose({text: typed.left.slice(-24)}), html('mark', {}, prose(item)),
         prose({text: typed.right.slice(0, 24)}));
  const [fillers, fillGap] = panel(
    'div.fillers',
    () => ask('fill', {left: typed.left.slice(-CONTEXT), right: typed.right.slice(0, CONTEXT)}),
    ({candidates}) => (typed.left || typed.right) &&
      ranking(candidates, 'score', score, {label: inGap}));

  const element = html(
    'div.stack', {},
    card('Read and complete',
         !status.byte_counts && ['This model keeps no byte counts (', command('--order 0'),
                                 '), so it goes by its edges alone.'],
         editor, offers, segments),
    card('Fill a gap', 'Spaces count: end the left text with one to ask for a whole word.',
         html('div.gap', {}, field('input', 'left', 'Before the gap', 'The text before', fillGap),
              html('mark', {}, '?'),
              field('input', 'right', 'After the gap', 'the text after', fillGap)),
         fillers));
  return {element, refresh: () => Promise.all([updateText(), fillGap()])};
}
