// What the model knows of one text.
import {ask, decoded} from './api.js';
import {card, figures, fill, html, meter, note, percent, whole} from './dom.js';
import {column, wiring} from './graph.js';
import {chip, chips, ranking, spelled} from './text.js';

const sideOf = position => position < 0 ? 'after' : 'before';
// Where what it predicts stands, as in "just after it" or "2 before it".
const placeOf = position =>
  `${Math.abs(position) === 1 ? 'just' : Math.abs(position)} ${sideOf(position)} it`;
const weightOf = edge => edge.weight.toFixed(3);

// One group's edges and their curves. At a positive position the node predicts what precedes it.
function fan(node, position) {
  const side = sideOf(position);
  const {edges} = node.groups.find(group => group.position === position) || {edges: []};
  const links = edges.map(edge => chip(edge, weightOf(edge)));
  const wires = edges.map((edge, i) => ({
    from: position > 0 ? i : 0,
    to: position > 0 ? 0 : i,
    strength: edge.weight / (edges[0].weight || 1),
    ends: [links[i]],
  }));
  return position > 0 ? [column(side, links), wiring(side, edges.length, 1, wires)]
                      : [wiring(side, 1, edges.length, wires), column(side, links)];
}

function graphCard(node, state) {
  const distances = [...new Set(node.groups.map(group => Math.abs(group.position)))]
    .sort((a, b) => a - b);
  const body = html('div');
  function draw(distance) {
    state.distance = distance;
    const buttons = distances.map(each =>
      html('button', {'aria-pressed': each === distance, onclick: () => draw(each)},
           `${each} away`));
    fill(body,
         html('div.sides', {},
              html('span.before', {}, node.is_category && placeOf(distance)),
              html('div.switch', {}, buttons.length > 1 && buttons),
              html('span.after', {}, placeOf(-distance))),
         html('div.graph', {}, fan(node, distance), html('div.centre', {}, spelled(node)),
              fan(node, -distance)));
  }
  draw(distances.includes(state.distance) ? state.distance : 1);
  return card('What it predicts', !node.is_category && 'From the byte counts: it has no edges.',
              body);
}

function ratingsCard(groups) {
  const most = Math.max(1, ...groups.map(group => group.rating));
  const rows = [...groups].sort((a, b) => b.position - a.position).map(group =>
    html(`div.${sideOf(group.position)}`, {},
         html('span', {}, `${placeOf(group.position)} `,
              html('small', {}, `${whole(group.degree)} edges`)),
         meter(group.rating / most), html('small', {}, group.rating.toFixed(2))));
  return card('Ratings', 'How far its predictions are trusted, for each place.',
              html('div.ranking', {}, rows));
}

function heading(node) {
  const pieces = node.is_category ? node.parts : node.segments;
  const kind = node.is_category ? `Category ${node.id}` : 'Not a category';
  const joined = pieces.map((piece, i) => [i > 0 && '+', chip(piece)]);
  return html('div.heading', {}, html('h1', {}, spelled(node)),
              html('div.chips', {}, kind,
                   pieces.length === 0 ? node.is_category && ', a primitive'
                     : [node.is_category ? ', composed of' : '; it segments as', joined]));
}

function facts(node) {
  const least = node.count_is_exact ? '' : ', at least';
  const occurs = node.count !== null && [`times in the text learned${least}`, whole(node.count)];
  if (!node.is_category) return occurs && figures([occurs]);
  return figures([['times seen as one unit', whole(node.frequency)], occurs,
                  ['length', whole(node.length)],
                  ['created at episode', whole(node.created)],
                  node.frequency > 0 && ['last seen at', whole(node.last_seen)]]);
}

// For a text that is no category, and is not known to have occurred.
function doubt(node) {
  if (node.is_category || node.count > 0) return null;
  const guess = node.next.length > 0 && ' What may follow it is a guess from its last few letters.';
  return html('p.doubt', {}, node.count === 0 && node.count_is_exact
    ? 'This text never occurred in what the model learned, or has been forgotten.'
    : 'The model cannot tell whether this text occurred: it keeps no count of it.', guess);
}

export function nodeView(status, escaped) {
  const item = decoded(escaped);
  const element = html('div.stack');
  const state = {distance: 1};
  async function refresh() {
    const node = await ask('node', {text: item});
    const goesOn = node.groups.length === 0 && node.next.length > 0;
    fill(element, heading(node), doubt(node), facts(node),
         node.groups.some(group => group.edges.length > 0) ? graphCard(node, state)
           : node.is_category && note('It has no edges yet.'),
         html('div.columns', {},
              node.is_category && ratingsCard(node.groups),
              goesOn && card('Might go on with', null,
                             ranking(node.next, 'score', score => score.toFixed(3))),
              node.similar.length > 0 &&
                card('Used like it', 'Categories with much the same edges.',
                     chips(node.similar, each => percent(each.similarity))),
              node.near.length > 0 &&
                card('Near it', 'Categories inside it, or a character longer.',
                     chips(node.near, each => whole(each.frequency)))));
  }
  return {title: item.text?.slice(0, 40) ?? 'A text', element, refresh};
}
