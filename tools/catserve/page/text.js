// Shows learned text so that every byte of it can be seen.
import {encoded} from './api.js';
import {html, meter, note} from './dom.js';

const SIGNS = {' ': '·', '\n': '↵', '\t': '⇥'};
// Controls and formatting characters, such as those that reverse the text around them.
const UNSEEN = /([\p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u;
const UNSEEN_OR_SPACE = /([ \p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u;
// The same in running text, where line ends, tabs and what joins letters or emoji do their work.
const UNSEEN_IN_PASSAGE =
  /((?![\n\t\p{Join_Control}\u{e0020}-\u{e007f}])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u;
const NOT_ASCII = /([^!-~])/;

function sign(character) {
  const code = character.codePointAt(0);
  const digits = code.toString(16).padStart(2, '0');
  return html('span.sign', {}, SIGNS[character] || (code < 256 ? `\\x${digits}` : `\\u${digits}`));
}

function spell(item, hidden) {
  const text = item.hex ? item.hex.replace(/../g, byte => String.fromCharCode(parseInt(byte, 16)))
                        : item.text;
  return text.split(item.hex ? NOT_ASCII : hidden).map((part, i) => i % 2 ? sign(part) : part);
}

export const spelled = item => html('bdi.text', {}, spell(item, UNSEEN_OR_SPACE));
// The same with its spaces left as they are.
export const prose = item => html('bdi.text', {}, spell(item, UNSEEN));
// Part of a passage, which keeps its lines and the direction of the text around it.
export const inPassage = item => spell(item, UNSEEN_IN_PASSAGE);

export const linkTo = item => `#node/${encoded(item)}`;

export function chip(item, figure) {
  return html('a.chip', {href: linkTo(item)}, spelled(item), figure && html('small', {}, figure));
}

export function chips(items, figureOf = () => null) {
  if (items.length === 0) return note('None.');
  return html('div.chips', {}, items.map(item => chip(item, figureOf(item))));
}

const linkedRow = (item, cells) => html('a', {href: linkTo(item)}, cells);

// A bar for each item, as long as its `key` is large. `row` makes its element from its cells.
export function ranking(items, key, format, {label = spelled, row = linkedRow} = {}) {
  if (items.length === 0) return note('None.');
  const most = Math.max(...items.map(item => item[key])) || 1;
  return html('div.ranking', {}, items.map(item =>
    row(item, [label(item), meter(item[key] / most), html('small', {}, format(item[key]))])));
}
