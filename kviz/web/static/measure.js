// One point measured against every centroid, with the distances written out.

import { between, clamp, gap } from "./dom.js";

const SIZE = 13;
const NUDGES = [
  [0, 0],
  [0, -1],
  [0, 1],
  [1, 0],
  [-1, 0],
  [0, -2],
  [0, 2],
];

export function drawMeasure({ pen, plot, view, centroids, radius, markers }, measure, t) {
  const { ink, muted, paper, hues } = pen.colours;
  const { nearest, texts } = measure;
  const point = plot.at(measure.point);
  const spans = texts.map((_, j) => [plot.at(measure.starts[j]), plot.at(measure.ends[j])]);
  const onLine = view.kind === "line";
  const lines = spans.map(([start, end]) => {
    const short = onLine ? 0 : Math.min(radius / gap(start, end), 1);
    return [start, between(start, end, (1 - short) * t)];
  });
  const written = (_, j) => texts[j];
  pen.lines(
    lines.filter((_, j) => !texts[j]),
    muted,
    1,
    { opacity: 0.4 },
  );
  pen.lines(lines.filter(written), ink, 1.4, { dashed: true });
  if (onLine) {
    const posts = spans.map(([, end], j) => [centroids[j], end]).filter(written);
    pen.lines([[point, spans[nearest][0]], ...posts], muted, 1);
  }
  const slot = view.slots[nearest];
  if (t >= 1) pen.lines([lines[nearest]], hues[slot], 3.2);
  pen.disc(point, 8.5, paper, ink, 1.8);
  const outline = markers[t < 1 ? 0 : slot % markers.length];
  pen.fill(
    outline.map(([x, y]) => [point[0] + 4 * x, point[1] - 4 * y]),
    t < 1 ? ink : hues[slot],
  );
  if (t < 1) return;

  const taken = [...centroids, point].map(([x, y]) => [x, y, radius, radius]);
  for (const j of new Set([nearest, ...texts.keys()])) {
    const half = [pen.measure(texts[j], SIZE, true) / 2 + 7, SIZE / 2 + 5];
    const place = texts[j] && freePlace(plot, spans[j], half, taken);
    if (!place) continue;
    taken.push([...place, ...half]);
    const [colour, pill] = j === nearest ? [paper, ink] : [ink, paper];
    pen.text(texts[j], place, SIZE, colour, { bold: true, pill });
  }
}

/** On the line, or as near to it as is free. */
function freePlace(plot, span, [dx, dy], taken) {
  const tries = NUDGES.flatMap(([sideways, up]) =>
    [0.55, 0.7, 0.4].map((along) => {
      const [x, y] = between(...span, along);
      return [
        clamp(x + sideways * (dx + 4), plot.left + dx, plot.right - dx),
        clamp(y + up * (dy + 4), plot.top + dy, plot.bottom - dy),
      ];
    }),
  );
  return tries.find(([x, y]) =>
    taken.every(([a, b, w, h]) => Math.abs(x - a) >= dx + w || Math.abs(y - b) >= dy + h),
  );
}
