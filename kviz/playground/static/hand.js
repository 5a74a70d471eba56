// The pointer, or the keys in its place, as the hand that holds a tool.

import { clamp, el } from "../../web/static/dom.js";
import { centroidAt, pointerAt, reachOf } from "../../web/static/inspector.js";
import { beginGesture, ERASER } from "./tools.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STRIDE = 12;

export class Hand {
  tool = "move";
  #gesture = null;
  #at = null;
  #cursor = el(".cursor", { hidden: "" });

  /** `panel` is the player's first scatter, which lasts from story to story. */
  constructor(session, panel) {
    Object.assign(this, { session, panel });
    const { canvas } = panel.pen;
    panel.sheet.append(this.#cursor);
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button || !event.isPrimary) return;
      this.#press(pointerAt(event), reachOf(event));
      if (this.#gesture) canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!event.isPrimary) return;
      this.#go(pointerAt(event), this.tool === "erase");
      const over = panel.drawn && centroidAt(panel.drawn, this.#at, reachOf(event)) >= 0;
      canvas.style.cursor =
        this.tool !== "move" ? "crosshair" : this.#gesture ? "grabbing" : over ? "grab" : "";
    });
    canvas.addEventListener("pointerup", () => this.#end(true));
    canvas.addEventListener("pointercancel", () => this.#end(false));
    canvas.addEventListener("pointerleave", () => (this.#cursor.hidden = true));
    // A finger that has hold of nothing scrolls the page.
    canvas.addEventListener("touchstart", (event) => this.#gesture && event.preventDefault(), {
      passive: false,
    });
    canvas.addEventListener("keydown", (event) => this.#key(event));
    canvas.addEventListener("keyup", (event) => event.key === "Shift" && this.#end(true));
    canvas.addEventListener("blur", () => {
      this.#cursor.hidden = true;
      this.#end(false);
    });
  }

  hold(tool) {
    this.tool = tool;
    this.panel.inspector.resting = tool !== "move";
    this.#cursor.style.padding = `${tool === "erase" ? ERASER : 6}px`;
  }

  #press(at, reach) {
    const { session, panel } = this;
    this.#gesture ||= panel.drawn && beginGesture(this.tool, session, panel.drawn, at, reach);
  }

  #go(at, shown) {
    this.#at = at;
    this.#cursor.hidden = !shown;
    Object.assign(this.#cursor.style, { left: `${at[0]}px`, top: `${at[1]}px` });
    if (!this.#gesture) return;
    this.panel.inspector.resting = true;
    this.panel.inspector.choose(null);
    this.#gesture.drag(at);
  }

  #end(wanted) {
    const gesture = this.#gesture;
    this.#gesture = null;
    this.hold(this.tool);
    if (gesture && wanted) gesture.release();
    else if (gesture) this.session.restore();
  }

  /** Shift and the arrows carry the inspected centroid until Shift is let go, or else the cursor. */
  #key(event) {
    const { drawn, inspector } = this.panel;
    const { plot } = drawn;
    const arrow = event.shiftKey && ARROWS[event.key];
    const held = drawn.centroids[inspector.chosen?.centroid];
    const middle = [plot.left + plot.width / 2, plot.top + plot.height / 2];
    const from = held ?? (this.#at && plot.holds(this.#at) ? this.#at : middle);
    if (event.key === "Escape") this.#end(false);
    if (arrow) {
      if (held && this.tool === "move") this.#press(held, 0);
      inspector.choose(null);
      const x = clamp(from[0] + KEY_STRIDE * arrow[0], plot.left, plot.right);
      this.#go([x, clamp(from[1] + KEY_STRIDE * arrow[1], plot.top, plot.bottom)], !this.#gesture);
    } else if (event.key === "Enter") {
      this.#go(from, true);
      this.#press(from, 0);
      this.#end(true);
    } else return;
    event.preventDefault();
  }
}
