// Asks the server. A learned text is an item: {text}, with {hex} too if it is not UTF-8.

export function encoded(value) {
  if (typeof value !== 'object') return encodeURIComponent(String(value).toWellFormed());
  return value.hex ? value.hex.replace(/../g, '%$&') : encoded(value.text);
}

// The item that `encoded` made this from.
export function decoded(escaped) {
  try {
    return {text: decodeURIComponent(escaped)};
  } catch {  // not UTF-8
    const byte = match => match.length > 1 ? match.slice(1) : match.charCodeAt(0).toString(16);
    return {hex: escaped.replace(/%[0-9a-f]{2}|./gi, byte)};
  }
}

// Answers wait while a pointer is down: redrawing between press and release would lose the click.
let released = Promise.resolve();
window.addEventListener('pointerdown', () => {
  released = new Promise(resolve => {
    for (const end of ['pointerup', 'pointercancel', 'contextmenu', 'blur'])
      window.addEventListener(end, () => setTimeout(resolve, 50), {once: true});
  });
});

const STOPPED = 'The server has stopped. Run catinspect --serve, and open its new address.';

export function bytesOf(item) {
  return item.hex ? Uint8Array.from(item.hex.match(/../g), byte => parseInt(byte, 16))
                  : new TextEncoder().encode(item.text ?? item);
}

// The parameter `text` goes in the body, since it may be too long for an address.
export async function ask(name, {text, ...parameters} = {}) {
  const query = Object.entries(parameters).map(([key, value]) => `${key}=${encoded(value)}`);
  const options = text === undefined ? {} : {method: 'POST', body: bytesOf(text)};
  const response = await fetch(`api/${name}?${query.join('&').replace(/%20/g, '+')}`, options)
    .catch(() => {
      throw new Error(STOPPED);
    });
  const answer = await response.json();
  await released;
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// The server draws the charts, with the code that draws the report's. They hold no learned text.
export function askForCharts() {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();  // fetch cannot parse a document under this page's policy
    request.onload = () => request.responseXML
      ? resolve(document.importNode(request.responseXML.documentElement, true))
      : reject(new Error('The model cannot be read just now.'));
    request.onerror = () => reject(new Error(STOPPED));
    request.open('GET', 'charts.xhtml');
    request.send();
  }).finally(() => released);
}

// Returns a function that calls `load` and passes its result to `show`, unless it has been called
// again meanwhile. So a slow answer never replaces a newer one.
export function newest(load, show, fail) {
  let calls = 0;
  return async () => {
    const call = ++calls;
    try {
      const result = await load();
      if (call === calls) show(result);
    } catch (error) {
      if (call === calls) fail(error);
    }
  };
}
