// Shows learned text so that every byte of it can be seen.
import {encoded} from './api.js';
import {html, meter, note} from './dom.js';

const SIGNS = {' ': '·', '\n': '↵', '\t': '⇥'};
// Controls and formatting characters, such as those that reverse the text around them.
const UNSEEN = /([\p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u;
const UNSEEN_OR_SPACE = /([ \p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u;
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

export const linkTo = item => `#node/${encoded(item)}`;

export function chip(item, figure) {
  return html('a.chip', {href: linkTo(item)}, spelled(item), figure && html('small', {}, figure));
}

export function chips(items, figureOf = () => null) {
  if (items.length === 0) return note('None.');
  return html('div.chips', {}, items.map(item => chip(item, figureOf(item))));
}

// A bar for each item, as long as its `key` is large. Each leads to its node unless `linked` is
// false.
export function ranking(items, key, format, {label = spelled, linked = true} = {}) {
  if (items.length === 0) return note('None.');
  const most = Math.max(...items.map(item => item[key])) || 1;
  return html('div.ranking', {}, items.map(item =>
    html(linked ? 'a' : 'div', linked ? {href: linkTo(item)} : {},
         label(item), meter(item[key] / most), html('small', {}, format(item[key])))));
}
