// Graphs laid out as columns of links, with curves between the columns.
import {drawing, html, svg} from './dom.js';

// Rows are of one height and centred, so the place of each follows from the counts alone.
export const column = (side, rows) => html(`div.column.${side}`, {}, rows);

// Each of `wires` is {from, to, strength, ends}: a row of the `left` rows, one of the `right` rows,
// a share of the greatest width, and the elements that light it up when pointed at.
export function wiring(side, left, right, wires) {
  const height = Math.max(left, right, 1);
  const y = (row, rows) => (height - rows) / 2 + row + 0.5;
  const curves = wires.map(({from, to, strength, ends}) => {
    const [start, end] = [y(from, left), y(to, right)];
    const curve = svg('path', {d: `M0,${start}C.5,${start} .5,${end} 1,${end}`,
                               style: {'--strength': strength}});
    for (const element of ends) {
      element.addEventListener('pointerenter', () => curve.classList.add('lit'));
      element.addEventListener('pointerleave', () => curve.classList.remove('lit'));
    }
    return curve;
  });
  return html(`div.wiring.${side}`, {style: {'--rows': height}}, drawing(1, height, curves));
}
