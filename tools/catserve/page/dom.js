// Builds elements. A string only ever becomes a text node, so nothing learned can become markup.

function setUp(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === 'style') {  // the page's policy forbids the attribute itself
      for (const property of Object.entries(value)) element.style.setProperty(...property);
    } else if (name.startsWith('on')) {
      element.addEventListener(name.slice(2), value);
    } else {
      element.setAttribute(name, value);
    }
  }
  return fill(element, children);
}

const likeness = element => element.getAttribute('href') ?? element.firstChild?.textContent;

// Children may be nested in lists. Those that are false, null or undefined are left out. If the
// focus was on an old child, it moves to the new one that stands for the same thing.
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  if (focused) {
    [...element.querySelectorAll(focused.localName)]
      .find(each => likeness(each) === likeness(focused))?.focus({preventScroll: true});
  }
  return element;
}

// html('a.chip.large', {href}, ...children)
export function html(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return setUp(element, attributes, children);
}

export function svg(tag, attributes, ...children) {
  return setUp(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

// Stretches to fit its box, whatever the box's shape.
export function drawing(width, height, ...shapes) {
  const viewBox = `0 0 ${width} ${height}`;
  return svg('svg', {viewBox, preserveAspectRatio: 'none', 'aria-hidden': true}, shapes);
}

export const note = (...children) => html('p.note', {}, children);
export const command = text => html('code', {}, text);

export function card(title, remark, ...children) {
  return html('section.card', {}, html('h2', {}, title), remark && note(remark), children);
}

// From [name, value] pairs.
export function figures(pairs) {
  return html('dl.figures', {}, pairs.filter(Boolean).map(([name, value]) =>
    html('div', {}, html('dt', {}, name), html('dd', {}, value))));
}

export const meter = share => html('span.meter', {style: {'--share': Math.min(share, 1)}});

export const whole = number => number.toLocaleString('en');
export const percent = share => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
export const brief = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 3})
  .format;
