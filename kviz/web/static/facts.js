// What a tooltip says about a point or a centroid: a title, and sections of [name, value, colourId, lit].

import { groupsOf } from "./cloud.js";

const LISTED = 6; // distances, nearest first, where there are too many to list them all

const DISTANCES = {
  euclidean: (a, b) => Math.sqrt(a.reduce((sum, x, c) => sum + (x - b[c]) ** 2, 0)),
  manhattan: (a, b) => a.reduce((sum, x, c) => sum + Math.abs(x - b[c]), 0),
  cosine: (a, b) => DISTANCES.euclidean(toUnit(a), toUnit(b)) ** 2 / 2,
};

function toUnit(vector) {
  const length = Math.hypot(...vector) || 1;
  return vector.map((x) => x / length);
}

function written(value, digits = 15, fewest = 1) {
  const size = Math.abs(value);
  const notation = size && (size < 1e-5 || size >= 1e15) ? "scientific" : "standard";
  const precision = {
    minimumSignificantDigits: size ? fewest : 1,
    maximumSignificantDigits: digits,
  };
  const options = { notation, useGrouping: size >= 1e4, ...precision };
  return (value + 0).toLocaleString("en-US", options).replace("E", "e").replaceAll("-", "−");
}

const counted = (n, noun) => `${n.toLocaleString("en-US")} ${noun}${n === 1 ? "" : "s"}`;

function centreOf({ readings, colourIds }, panel, j) {
  const start = (panel.centres * colourIds.length + j) * readings.powers.length;
  return [...readings.centres.subarray(start, start + readings.powers.length)];
}

function valueRows({ names, width }, write) {
  const rows = names.map((name, c) => [name, write(c)]);
  return width > names.length
    ? [...rows, [`and ${counted(width - names.length, "more column")}`, ""]]
    : rows;
}

export function pointFacts({ view, panel, centroids }, i) {
  const { readings } = view;
  const { offset, scale, metric } = readings;
  const row = readings.rowGaps.subarray(0, i + 1).reduce((a, b) => a + b);
  const values = readings.digits.map((digits, c) => Number(`${digits[i]}e${readings.powers[c]}`));
  const group = groupsOf(view, panel.colouring[1])[i];
  const { classes } = view.colourings[panel.colouring[1]];
  const sections = [["", valueRows(readings, (c) => written(values[c]))]];
  if (centroids.length && values.length === readings.width) {
    const point = values.map((value, c) => (value - offset[c]) / scale[c]);
    const distances = centroids.map((_, j) => DISTANCES[metric](point, centreOf(view, panel, j)));
    const nearest = [...distances.keys()].sort((a, b) => distances[a] - distances[b]);
    const [a, b = 0] = nearest.map((j) => distances[j]);
    const digits = [3, 4].find((n) => written(a, n) !== written(b, n)) ?? 5;
    const all = distances.length <= 2 * LISTED;
    const rows = (all ? [...distances.keys()] : nearest.slice(0, LISTED)).map((j) => {
      const whole = Math.floor(Math.log10(distances[j] || 1)) + 1;
      const text = written(distances[j], whole > digits && whole < 7 ? whole : digits, digits);
      return [`Centroid ${j + 1}`, text, view.colourIds[j], j === nearest[0]];
    });
    if (!all) rows.push([`and ${distances.length - LISTED} farther`, ""]);
    const kind = {
      euclidean: "Distance",
      manhattan: "Manhattan distance",
      cosine: "Cosine distance",
    };
    sections.push([kind[metric] + (readings.standardized ? ", standardized" : ""), rows]);
  }
  const aside = !group ? "" : classes ? classes[group - 1] : `Cluster ${group}`;
  return { title: `Row ${row.toLocaleString("en-US")}`, aside, sections };
}

export function centroidFacts({ view, panel }, j) {
  const { readings } = view;
  const { offset, scale, powers } = readings;
  const centre = centreOf(view, panel, j);
  const size = view.colourings[panel.colouring[1]].sizes?.[j];
  const angular = readings.metric === "cosine";
  const write = (c) => {
    if (angular) return written(toUnit(centre)[c], 4);
    // A mean has more digits than its points, but no more that matter than two or so.
    const value = centre[c] * scale[c] + offset[c];
    const known = Math.floor(Math.log10(Math.abs(value) || 1)) + 1 - powers[c];
    const digits = Math.max(4, Math.min(known < 7 ? known + (known < 4) * 2 : known + 2, 15));
    return written(known < -9 ? 0 : value, digits);
  };
  const sections = [[angular ? "Direction" : "", valueRows(readings, write)]];
  return {
    title: `Centroid ${j + 1}`,
    aside: size === undefined ? "" : counted(size, "point"),
    sections,
  };
}
