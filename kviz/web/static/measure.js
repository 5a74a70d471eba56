// One point measured against every centroid, with the distances written out.

import { between, clamp, gap } from "./dom.js";

const SIZE = 13;
// Where a distance may be written: how far along its line, and how many of its own sizes aside.
const ALONG = [0.55, 0.7, 0.4, 0.82, 0.28];
const ASIDE = [0, 1, -1, 2, -2]
  .flatMap((x) => [0, -1, 1, -2, 2, -3, 3].map((y) => [x, y]))
  .sort((a, b) => Math.hypot(...a) - Math.hypot(...b));

export function drawMeasure({ pen, plot, view, centroids, radius, markers }, measure, t) {
  const { ink, muted, paper, hues, onHues } = pen.colours;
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

  const taken = [...centroids, point].map(([x, y]) => [x, y, 0.9 * radius, 0.9 * radius]);
  const labels = [];
  for (const j of new Set([nearest, ...texts.keys()].filter((j) => texts[j]))) {
    const [dx, dy] = [pen.measure(texts[j], SIZE, true) / 2 + 7, SIZE / 2 + 5];
    const tries = labelPlaces(plot, spans[j], dx, dy);
    const isFree = ([, [x, y]]) =>
      taken.every(([a, b, w, h]) => Math.abs(x - a) >= dx + w || Math.abs(y - b) >= dy + h);
    // The nearest is the scene's answer, so it is written even where nothing is free.
    const leader = tries.find(isFree) ?? (j === nearest && tries[0]);
    if (!leader) continue;
    taken.push([...leader[1], dx, dy]);
    pen.lines([leader], ink, 1);
    labels.push([j, leader[1]]);
  }
  for (const [j, place] of labels) {
    const [colour, pill] = j === nearest ? [onHues[slot], hues[slot]] : [ink, paper];
    pen.text(texts[j], place, SIZE, colour, { bold: true, pill });
  }
}

/** As [a spot on the line, the label's middle], from on the line to far aside. */
function labelPlaces(plot, span, dx, dy) {
  return ASIDE.flatMap(([sideways, down]) =>
    ALONG.map((along) => {
      const anchor = between(...span, along);
      const x = clamp(anchor[0] + sideways * (dx + 8), plot.left + dx, plot.right - dx);
      return [anchor, [x, clamp(anchor[1] + down * (dy + 8), plot.top + dy, plot.bottom - dy)]];
    }),
  );
}
