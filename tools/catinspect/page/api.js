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

export async function ask(name, parameters = {}) {
  const query = Object.entries(parameters).map(([key, value]) => `${key}=${encoded(value)}`);
  const response = await fetch(`api/${name}?${query.join('&').replace(/%20/g, '+')}`).catch(() => {
    throw new Error('The server has stopped. Run catinspect --serve, and open its new address.');
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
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
