// A scatter panel's picture: regions, points, explanations, trails and centroids, in that order.

import { drawAxes } from "./axes.js";
import { groupsOf, isDense, pointRadius } from "./cloud.js";
import { between, clamp } from "./dom.js";
import { drawMeasure } from "./measure.js";
import { regionsAt } from "./regions.js";

/** Returns what was drawn and where, for hit tests. `shows` tells which overlays are on. */
export function drawScatter(pen, cloud, story, panel, t, shows) {
  const view = story.views[panel.view];
  const plot = drawAxes(pen, story, view, true);
  const { context, colours } = pen;
  const k = view.slots.length;
  const place = (state, j) => plot.at(view.track.subarray(2 * (state * k + j)));
  const [first, last] = panel.centroids ?? [];
  const centroids = view.slots
    .slice(0, panel.centroids ? (panel.picked ?? k) : 0)
    .map((_, j) => between(place(first, j), place(last, j), t));
  const room = Math.sqrt((plot.width * plot.height) / k);
  const radius = clamp(
    4.5 + room / 11,
    6,
    Math.min(14.5, 0.04 * Math.min(plot.width, plot.height) + 3),
  );
  const drawn = {
    pen,
    plot,
    view,
    panel,
    centroids,
    radius,
    place,
    markers: story.markers,
    hues: view.slots.map((slot) => colours.hues[slot]),
    point: (i) => [plot.x(view.x[i]), plot.y(view.y[i])],
  };

  context.save();
  context.beginPath();
  context.rect(plot.left, plot.top, plot.width, plot.height);
  context.clip();
  const cells =
    panel.regions && shows.regions
      ? regionsAt(view, panel.regions, t).map((cell) => cell.map(plot.at))
      : [];
  cells.forEach((cell, j) => pen.fill(cell, colours.tints[view.slots[j]]));
  const dense = isDense(view);
  const wide = colours.border === colours.paper && !dense;
  const drawBorders = () => pen.lines(cells, colours.border, wide ? 2.4 : 1.4, { closed: true });
  if (!dense) drawBorders();
  if (view.kind === "line") {
    const [, y] = place(0, 0);
    pen.lines([view.outline.map(plot.at)], colours.muted, 1, { opacity: 0.4 });
    pen.lines(
      [
        [
          [plot.left, y],
          [plot.right, y],
        ],
      ],
      colours.muted,
      1.4,
    );
  }
  // Rings go beneath markers, whose colours a crowd of them would hide, but over a density.
  const ringed = panel.rings && shows.rings && t >= 1;
  if (ringed && !dense) drawRings(drawn);
  cloud.draw(pen, plot, story, panel, t);
  if (dense) drawBorders();
  if (ringed && dense && panel.rings.length <= 20) drawRings(drawn);
  for (const [start, end, j] of panel.guides ?? []) {
    pen.lines([[plot.at(start), plot.at(end)]], drawn.hues[j], 1.5, { dashed: true });
  }
  drawTies(drawn);
  if (panel.trails && shows.trails && last) drawTrails(drawn, first);
  context.restore();
  drawCentroids(drawn, panel.numbers && shows.numbers);
  if (panel.measure) drawMeasure(drawn, panel.measure, t);
  return drawn;
}

function drawRings({ pen, plot, view, panel, point }) {
  const radius = Math.max(1.45 * pointRadius(view, plot) + 2.2, 4);
  for (const i of panel.rings)
    pen.disc(point(i), radius, null, pen.colours.ink, Math.min(radius / 6, 1.1));
}

/** Lines to the centroids: from points, or from the origin where they are directions. */
function drawTies({ pen, plot, view, panel, centroids, hues, point }) {
  const groups = panel.spokes && groupsOf(view, panel.colouring[1]);
  const onLine = view.kind === "line";
  centroids.forEach((centroid, j) => {
    if (view.origin) pen.lines([[plot.at(view.origin), centroid]], hues[j], 1.6, { dashed: true });
    if (!groups) return;
    const ties = [...panel.spokes]
      .filter((i) => groups[i] === j + 1)
      .map(point)
      .map((from) => [from, onLine ? [centroid[0], from[1]] : centroid]);
    pen.lines(ties, isDense(view) ? pen.colours.ink : hues[j], 1, { opacity: 0.42 });
    if (onLine) pen.lines([[centroid, [centroid[0], plot.top]]], hues[j], 1.6);
  });
}

function drawTrails({ pen, centroids, radius, place }, reached) {
  const { ink, paper } = pen.colours;
  const width = radius > 11 ? 1.6 : 1.2;
  const legs = Math.min(reached, 60);
  const states = Array.from({ length: legs + 1 }, (_, i) =>
    Math.round((i * reached) / (legs || 1)),
  );
  pen.lines(
    centroids.map((now, j) => [...states.map((state) => place(state, j)), now]),
    ink,
    width,
  );
  centroids.forEach((_, j) => pen.disc(place(0, j), 0.8 + 1.5 * width, paper, ink, 0.8 * width));
}

function drawCentroids({ pen, view, centroids, radius, hues }, numbers) {
  const { ink, paper, onHues } = pen.colours;
  const numbered = numbers && radius >= 8;
  centroids.forEach((centroid, j) => {
    const size = numbers ? radius : Math.min(radius, 10);
    pen.disc(centroid, 0.93 * size, hues[j], numbered ? paper : ink, 0.15 * size);
    const type = radius * (j < 9 ? 1.1 : j < 99 ? 1 : 0.8);
    if (numbered) pen.text(`${j + 1}`, centroid, type, onHues[view.slots[j]], { bold: true });
  });
}
