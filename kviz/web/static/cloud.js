// A view's points: markers, which become a translucent density where they are many.

import { clamp, lerp } from "./dom.js";
import { GUTTER, stamper, toPixel } from "./stamps.js";
import { fromSeries } from "./unpack.js";

const MOST_MARKERS = 20000;

export const isDense = (view) => view.x.length > MOST_MARKERS;
export const groupsOf = (view, colouring) => fromSeries(view.groups, colouring, view.x.length);

export function pointRadius(view, plot) {
  const size = Math.log10(view.x.length);
  const radius =
    size < 2.5
      ? lerp(6, 3.4, clamp((size - 1) / 1.5, 0, 1))
      : size < 3.7
        ? lerp(3.4, 1.7, (size - 2.5) / 1.2)
        : Math.max(1.7 - (size - 3.7), 0.9);
  return radius * clamp(((plot.width * plot.height) / 2e5) ** 0.3, 0.6, 1.15);
}

/** Keeps its last picture, which stands for as long as no point changes. */
export class Cloud {
  #layer = document.createElement("canvas");

  draw(pen, plot, story, panel, t) {
    const view = story.views[panel.view];
    const moment = panel.weights ? t : panel.turns && t < 1 ? Math.floor(t * view.moments) : "end";
    const { x0, y0, dx, dy } = plot;
    const [width, height] = [pen.canvas.width + GUTTER, pen.canvas.height];
    const groups = moment === "end" ? panel.colouring[1] : panel.colouring;
    const key = [
      groups,
      panel.weights,
      moment,
      x0,
      y0,
      dx,
      dy,
      width,
      height,
      pen.colours.roles,
    ].join();
    if (view !== this.view || key !== this.key) {
      Object.assign(this, { view, key });
      if (this.image?.width !== width || this.image.height !== height) {
        Object.assign(this.#layer, { width, height });
        this.image = new ImageData(width, height);
      }
      this.image.data.fill(0);
      this.#stamp(pen, plot, story.markers, panel, t);
      this.#layer.getContext("2d").putImageData(this.image, 0, 0);
    }
    pen.context.drawImage(this.#layer, 0, 0, width / pen.ratio, height / pen.ratio);
  }

  #stamp({ colours, ratio }, plot, markers, panel, t) {
    const { view } = this;
    const { x, y } = view;
    const dense = isDense(view);
    const opacity = dense ? clamp((plot.width * plot.height) / x.length / 9, 0.12, 0.85) : 1;
    const stamp = stamper(this.image, markers, opacity);
    const pixels = [colours.plain, ...colours.hues].map(toPixel);
    const [old, now] = panel.colouring.map((colouring) => groupsOf(view, colouring));
    const [oldSlots, slots] = panel.colouring.map((colouring) => view.colourings[colouring].slots);
    const [from, to] = (panel.weights ?? []).map((pick) => growthOf(view, pick));
    const radius = pointRadius(view, plot) * ratio;
    const [x0, y0, dx, dy] = [plot.x0, plot.y0, plot.dx, plot.dy].map((length) => length * ratio);
    const turns = t < 1 && panel.turns,
      moment = t * view.moments;
    const waiting = new Uint8Array(x.length);
    for (let i = 0, turning = 0; turns && i < x.length; i++) {
      waiting[i] = old[i] !== now[i] && turns[turning++] >= moment;
    }
    const order = (view.order ??= inBands(y));
    for (let next = 0; next < order.length; next++) {
      const i = order[next];
      const slot = waiting[i] ? oldSlots[old[i]] : slots[now[i]];
      const shape = dense || slot < 0 ? 0 : slot % markers.length;
      const size = from ? radius * lerp(from(i), to(i), t) : radius;
      stamp(x0 + x[i] * dx, y0 + y[i] * dy, size, shape, pixels[slot + 1]);
    }
  }
}

/** The points band by band, so that the pixels being stamped stay in the processor's cache. */
function inBands(y) {
  const bands = Array.from({ length: 64 }, () => []);
  y.forEach((height, i) => bands[clamp(height >> 6, 0, 63)].push(i));
  return Uint32Array.from(bands.flat());
}

/** A point's area follows its odds of being picked. */
function growthOf(view, pick) {
  if (pick === null) return () => 1;
  const levels = fromSeries(view.weights, pick, view.x.length);
  const top = levels.reduce((a, b) => Math.max(a, b));
  const growth = Array.from({ length: top + 1 }, (_, level) =>
    Math.max(2 * 2 ** ((level - top) / view.levels / 2), 0.34),
  );
  return (i) => growth[levels[i]];
}
