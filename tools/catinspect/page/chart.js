// Line and bar charts. Shapes stretch with their box, and labels are placed over them in percent.
import {brief, drawing, fill, html, note, svg, whole} from './dom.js';

// About five round numbers from 0, the last no less than `most`.
function ticksTo(most) {
  const rough = (most || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough);
  return Array.from({length: Math.ceil((most || 1) / step) + 1}, (_, i) => i * step);
}

const at = (side, share) => ({style: {[side]: `${100 * share}%`}});

// `marks` are [share of the width, label]. `draw` gets the value at the top. `read` describes what
// lies at a share of the width, as [its own share, text].
function plot(most, marks, draw, read) {
  const ticks = ticksTo(most);
  const top = ticks[ticks.length - 1];
  const cursor = html('div.cursor');
  const onpointermove = event => {
    const box = event.currentTarget.getBoundingClientRect();
    const pointer = (event.clientX - box.left) / box.width;
    const [share, text] = read(Math.min(Math.max(pointer, 0), 0.999));
    cursor.style.setProperty('--at', share);
    fill(cursor, html('span', {}, text));
  };
  return html('div.plot', {onpointermove},
              ticks.map(tick => html('div.rule', at('bottom', tick / top),
                                     html('span', {}, brief(tick)))),
              marks.map(([share, label]) => html('span.mark', at('left', share), label)),
              draw(top), cursor);
}

// Each of `lines` is [name, key]: a value that some or all of the history's points have.
export function curves(history, lines, format) {
  if (history.length < 2) return note('The curve begins after 10,000 episodes.');
  const drawn = lines.filter(([, key]) => history.some(point => key in point));
  const end = history[history.length - 1].episodes;
  const most = Math.max(...drawn.flatMap(([, key]) => history.map(point => point[key] || 0)));

  const draw = top => drawing(1, 1, drawn.map(([, key], series) => {
    const points = history.filter(point => key in point)
      .map(point => [point.episodes / end, 1 - point[key] / top]);
    return svg('g', {class: `series-${series}`},
               series === 0 && svg('path', {class: 'area', d: `M${points[0][0]},1L${points}V1`}),
               svg('path', {class: 'line', d: `M${points}`}),
               series > 0 && svg('path', {class: 'dots', d: points.map(p => `M${p}h0`).join('')}));
  }));
  const read = share => {
    const off = point => Math.abs(point.episodes / end - share);
    const point = history.reduce((best, next) => off(next) < off(best) ? next : best);
    const values = drawn.filter(([, key]) => key in point)
      .map(([name, key]) => `${name} ${format(point[key])}`);
    return [point.episodes / end, [`episode ${whole(point.episodes)}`, ...values].join('\n')];
  };
  const marks = ticksTo(end).filter(tick => tick <= end).map(tick => [tick / end, brief(tick)]);
  return [plot(most, marks, draw, read),
          html('div.legend', {}, drawn.map(([name], i) => html(`span.series-${i}`, {}, name)),
               html('small', {}, 'episodes'))];
}

// From [label, value] pairs.
export function bars(pairs, format) {
  if (pairs.length === 0) return note('None yet.');
  const middle = i => (i + 0.5) / pairs.length;
  const every = Math.ceil(pairs.length / 6);
  const marks = pairs.map(([label], i) => [middle(i), label]).filter((_, i) => i % every === 0);
  const draw = top => drawing(pairs.length, 1, pairs.map(([, value], i) =>
    svg('rect', {x: i + 0.12, width: 0.76, y: 1 - value / top, height: value / top})));
  const read = share => {
    const i = Math.floor(share * pairs.length);
    return [middle(i), `${pairs[i][0]}: ${format(pairs[i][1])}`];
  };
  return plot(Math.max(...pairs.map(([, value]) => value)), marks, draw, read);
}
