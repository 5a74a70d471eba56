// What a press, a drag and a release do in the plot under each tool.

import { between, clamp, gap } from "../../web/static/dom.js";
import { centroidAt } from "../../web/static/inspector.js";

export const ERASER = 18;
const SPRAY = 16;
const STRIDE = 5; // pixels between the marks of a stroke
const MOST_MARKS = 5000;

/** Turns pixels into the units of the axes, for a request that keeps the plot where it is. */
function locator({ plot, view, panel }, grid) {
  const [left, right, bottom, top] = view.bounds;
  const unit = [(right - left) / grid, (top - bottom) / grid];
  const inAxes = ([x, y]) => {
    const [u, v] = plot.from([clamp(x, plot.left, plot.right), clamp(y, plot.top, plot.bottom)]);
    return [left + u * unit[0], bottom + v * unit[1]];
  };
  return (pixels, more) => ({
    extent: [
      [plot.left, plot.bottom],
      [plot.right, plot.top],
    ].map(inAxes),
    radius: [[(ERASER / plot.dx) * unit[0], (ERASER / -plot.dy) * unit[1]]],
    iteration: panel.state,
    places: pixels.map(inAxes),
    ...more,
  });
}

function stroke(action, mark, scatter) {
  return ({ session, drawn, request }, start) => {
    const marks = [start];
    let last = start;
    mark(drawn.pen, start);
    return {
      drag(at) {
        while (gap(last, at) >= STRIDE && marks.length < MOST_MARKS) {
          last = between(last, at, STRIDE / gap(last, at));
          marks.push(scatter(last));
          mark(drawn.pen, marks.at(-1));
        }
      },
      release() {
        const inside = marks.filter((at) => action === "erase" || drawn.plot.holds(at));
        session.change(action, request(inside), "data");
      },
    };
  };
}

function spray([x, y]) {
  const [reach, angle] = [SPRAY * Math.sqrt(Math.random()), 2 * Math.PI * Math.random()];
  return [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
}

// Each takes a press, and returns what follows it: { drag, release }, or nothing.
const GESTURES = {
  move({ session, drawn, request, reach }, start) {
    const centroid = centroidAt(drawn, start, reach);
    if (centroid < 0) return null;
    const [x, y] = drawn.centroids[centroid];
    let fields;
    return {
      drag(at) {
        if (!fields && gap(at, start) < 3) return;
        fields = request([[x + at[0] - start[0], y + at[1] - start[1]]], { centroid });
        session.preview(fields);
      },
      release: () => fields && session.change("move", fields, "assign"),
    };
  },
  place({ session, drawn, request, reach }, at) {
    const centroid = centroidAt(drawn, at, reach);
    const release = () =>
      session.change(centroid < 0 ? "place" : "remove", request([at], { centroid }), "assign");
    return { drag() {}, release };
  },
  paint: stroke("paint", (pen, at) => pen.disc(at, 3.4, pen.colours.plain), spray),
  erase: stroke(
    "erase",
    (pen, at) => pen.disc(at, ERASER, pen.colours.paper),
    (at) => at,
  ),
};

export function beginGesture(tool, session, drawn, at, reach) {
  const { clock, story } = session.player;
  const request = locator(drawn, story.grid);
  const near = drawn.plot.holds(at) || (tool === "move" && centroidAt(drawn, at, reach) >= 0);
  const gesture = near && GESTURES[tool]({ session, drawn, request, reach }, at);
  if (gesture && (clock.playing || clock.t < 1)) clock.seek(clock.index);
  return gesture;
}
