// Typed text as the model reads it, and what the model would write.
import {ask, bytesOf, newest} from './api.js';
import {card, command, fill, html, note, percent} from './dom.js';
import {inPassage, linkTo, prose, ranking, spelled} from './text.js';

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

// As if typed, so that it can be undone. No other call keeps the browser's undo history.
function insert(input, text) {
  input.focus();
  document.execCommand('insertText', false, text);
}

const sizeOf = item => bytesOf(item).length;
const sum = numbers => numbers.reduce((total, number) => total + number, 0);

// From 0 to 1, and in words.
function surpriseOf(segment) {
  if ('bits' in segment)
    return [segment.bits / sizeOf(segment) / HOTTEST_BITS, `${segment.bits.toFixed(1)} bits`];
  if (!segment.rank) return [1, 'not among the first ten predictions'];
  return [Math.log2(segment.rank) / 5, `prediction number ${segment.rank}`];
}

// Joins the segments that would cut a character as the reader sees it, such as an emoji of several.
// Returns {text, parts} for each piece.
function piecesOf(text, segments) {
  const characters = new Intl.Segmenter().segment(text)[Symbol.iterator]();
  const pieces = [];
  let behind = 0;  // bytes that the segments lack to reach the end of the last character taken
  for (const segment of segments) {
    if (behind === 0) pieces.push({text: '', parts: []});
    pieces.at(-1).parts.push(segment);
    for (behind -= sizeOf(segment); behind < 0;) {
      const character = characters.next().value.segment;
      pieces.at(-1).text += character;
      behind += sizeOf(character);
    }
  }
  return pieces;
}

function reading([text, segments]) {
  if (segments.length === 0) return note('Its categories appear here, coloured by surprise.');
  const pieces = piecesOf(text, segments).map(piece => {
    const [heat, title] = piece.parts.map(surpriseOf).reduce((a, b) => b[0] > a[0] ? b : a);
    return html('a', {href: linkTo(piece), title, style: {'--heat': Math.min(heat, 1)}},
                inPassage(piece));
  });
  const bits = sum(segments.map(each => each.bits));
  const total = 'bits' in segments[0]
    ? `${(bits / sum(segments.map(sizeOf))).toFixed(2)} bits a byte`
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

// What may follow `text`, likeliest first: single words, and a few runs of several. Without byte
// counts, the next category stands in for the rest of a word.
async function continuations(status, text) {
  if (!status.byte_counts)
    return (await ask('fill', {left: text.slice(-CONTEXT), top: 6})).candidates;
  const [words, runs] = await Promise.all([ask('complete', {text, top: 6}),
                                           ask('complete', {text, top: 2, words: 3})]);
  // A run that ends with the line can spell a single word, and its score is then of that ending.
  const isNew = run => words.candidates.every(word => word.text !== run.text);
  return [...words.candidates, ...runs.candidates.filter(isNew)].sort((a, b) => b.score - a.score);
}

export function playground(status) {
  const score = status.byte_counts ? percent : value => value.toFixed(3);
  const editor = field('textarea', 'text', 'Text', 'Type or paste some text', updateText);
  editor.dir = 'auto';

  const offer = candidate => html('button.chip', {onclick: () => insert(editor, candidate.text)},
                                  spelled(candidate), html('small', {}, score(candidate.score)));
  const [offers, complete] = panel(
    'div.chips.offers',
    () => continuations(status, editor.value.slice(0, editor.selectionStart).slice(-RECENT)),
    found => [html('small', {}, found.length > 0 ? 'Go on with' : 'No completion.'),
              found.map(offer)]);
  for (const event of ['selectionchange', 'keyup', 'click'])
    editor.addEventListener(event, complete);
  const [segments, segment] = panel(
    'div', () => Promise.all([typed.text, ask('segment', {text: typed.text})]), reading);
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
      ranking(candidates, 'score', score, {label: inGap, row: answer}));
  const before = field('input', 'left', 'Before the gap', 'The text before', fillGap);
  function answer(item, cells) {
    const onclick = () => {
      before.setSelectionRange(before.value.length, before.value.length);
      insert(before, item.text);
    };
    return html('button', {onclick}, cells);
  }

  const element = html(
    'div.stack', {},
    card('Read and complete',
         !status.byte_counts && ['This model keeps no byte counts (', command('--order 0'),
                                 '), so it goes by its edges alone.'],
         editor, offers, segments),
    card('Fill a gap', 'Spaces count: end the left text with one to ask for a whole word.',
         html('div.gap', {}, before, html('mark', {}, '?'),
              field('input', 'right', 'After the gap', 'the text after', fillGap)),
         fillers));
  return {title: 'Playground', element, refresh: () => Promise.all([updateText(), fillGap()])};
}
