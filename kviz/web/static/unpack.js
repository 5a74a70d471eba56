// Reads the text that packing.py writes.

export async function unpack(text) {
  const binary = atob(text);
  const packed = new Uint8Array(binary.length);
  for (let i = 0; i < packed.length; i++) packed[i] = binary.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  const size = new DataView(buffer).getUint32(0, true);
  const head = new TextDecoder().decode(new Uint8Array(buffer, 4, size));
  const block = new Uint8Array(buffer, 4 + size);
  const arrays = {};
  const revive = (_, value) =>
    value?.$ ? (arrays[value.$] ??= readArray(block, ...value.$)) : value;
  return JSON.parse(head, revive);
}

function readArray(block, start, length, width, low) {
  if (width === 8) return new Float64Array(block.slice(start, start + 8 * length).buffer);
  const small = width < 4 && Math.abs(low) < 2 ** 30;
  const values = new (small ? Int32Array : Float64Array)(length).fill(low);
  for (let plane = 0, unit = 1; plane < width; plane++, unit *= 256) {
    for (let i = 0; i < length; i++) values[i] += block[start++] * unit;
  }
  return values;
}

const rebuilt = new WeakMap();

/** Array `number` of a series, in which each is stored as its differences from the one before. */
export function fromSeries(changes, number, length) {
  const recent = rebuilt.get(changes) ?? [];
  let from = [-1];
  for (const entry of recent) if (entry[0] <= number && entry[0] > from[0]) from = entry;
  if (from[0] === number) return from[1];
  const values = from[1]?.slice() ?? new Uint16Array(length);
  for (const [gaps, news] of changes.slice(from[0] + 1, number + 1)) {
    for (let i = 0, at = -1; i < gaps.length; i++) values[(at += gaps[i])] = news[i];
  }
  rebuilt.set(changes, [...recent.slice(-3), [number, values]]);
  return values;
}
