// The regions at a moment, from the key frames that sweeps.py found.

import { between, gap, least } from "./dom.js";

/** One polygon for each cluster, on the story's grid. */
export function regionsAt(view, sweep, t) {
  const next = sweep.findIndex(([at]) => at >= t);
  const [end, last] = sweep[next];
  const to = keyFrame(view, last);
  if (!next || t === end) return to;
  const [start, first] = sweep[next - 1];
  const from = keyFrame(view, first);
  const share = (t - start) / (end - start);
  // Corners can slide only while no border appears or vanishes.
  if (from.some((cell, j) => cell.length !== to[j].length)) return share < 0.5 ? from : to;
  return from.map((cell, j) => {
    const partner = (i, turn) => to[j][(i + turn) % cell.length];
    const strain = (turn) =>
      cell.reduce((sum, corner, i) => sum + gap(corner, partner(i, turn)), 0);
    const turn = least(cell.length, strain);
    return cell.map((corner, i) => between(corner, partner(i, turn), share));
  });
}

function keyFrame({ regions, slots }, number) {
  if (!regions.cells) {
    const { counts, ages, x, y } = regions;
    const corners = [];
    const corner = (age) => {
      if (!age) corners.push([x[corners.length], y[corners.length]]);
      return corners.at(-(age || 1));
    };
    let read = 0;
    regions.cells = Array.from(counts, (n) => Array.from(ages.subarray(read, (read += n)), corner));
  }
  return regions.cells.slice(number * slots.length, (number + 1) * slots.length);
}
