// Markers stamped straight into pixels, which is many times faster than filling as many paths.

const SAMPLES = 4;  // across a pixel
const stamps = new Map();

/** The pixels that a marker covers, as [dx, dy, coverage, ...], at one of four places in a pixel. */
function stampOf(outline, shape, radius, phase) {
  const key = ((radius * 4) * 16 + shape) * 4 + phase;
  if (!stamps.has(key)) {
    const reach = Math.ceil(1.6 * radius) + 1;
    const [cx, cy] = [0.25 + (phase & 1) / 2, 0.25 + (phase >> 1) / 2];
    const covered = [];
    for (let y = -reach; y <= reach; y++) {
      for (let x = -reach; x <= reach; x++) {
        let hits = 0;
        for (let s = 0; s < SAMPLES ** 2; s++) {
          const u = (x + ((s % SAMPLES) + 0.5) / SAMPLES - cx) / radius;
          const v = (cy - y - (Math.floor(s / SAMPLES) + 0.5) / SAMPLES) / radius;
          hits += shape ? encloses(outline, u, v) : u * u + v * v < 1;
        }
        if (hits) covered.push(x, y, Math.round((255 * hits) / SAMPLES ** 2));
      }
    }
    stamps.set(key, Int16Array.from(covered));
  }
  return stamps.get(key);
}

function encloses(outline, x, y) {
  let inside = false;
  let [px, py] = outline.at(-1);
  for (const [qx, qy] of outline) {
    if (py > y !== qy > y && x < px + ((y - py) * (qx - px)) / (qy - py)) inside = !inside;
    px = qx;
    py = qy;
  }
  return inside;
}

/** Returns stamp(x, y, radius, shape, rgb), which blends a marker into `image`. */
export function stamper({ data, width, height }, markers, opacity) {
  const known = [];
  return (x, y, radius, shape, rgb) => {
    const column = Math.floor(x), row = Math.floor(y);
    const phase = (x - column >= 0.5) + 2 * (y - row >= 0.5);
    const size = Math.max(2, Math.round(radius * 4));
    const stamp = ((known[size] ??= [])[shape * 4 + phase] ??=
      stampOf(markers[shape], shape, size / 4, phase));
    const red = rgb >> 16, green = (rgb >> 8) & 255, blue = rgb & 255;
    for (let i = 0; i < stamp.length; i += 3) {
      const px = column + stamp[i], py = row + stamp[i + 1];
      if (px < 0 || py < 0 || px >= width || py >= height) continue;
      const at = 4 * (py * width + px);
      const over = stamp[i + 2] * opacity;
      const total = over + (data[at + 3] * (255 - over)) / 255;
      const share = over / total;
      data[at] += (red - data[at]) * share;
      data[at + 1] += (green - data[at + 1]) * share;
      data[at + 2] += (blue - data[at + 2]) * share;
      data[at + 3] = total;
    }
  };
}
