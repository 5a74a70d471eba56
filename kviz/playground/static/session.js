// The state that is showing, the ones before it, and the changes that wait their turn.

import { unpack } from "../../web/static/unpack.js";
import { ask } from "./ask.js";

const MOST_PAST = 300;

export class Session {
  shown = null; // the server's last answer
  past = [];
  settled = Promise.resolve();
  #waiting = 0;

  /** `view` has show(answer), fail(message) and busy(whether). */
  constructor(player, view) {
    Object.assign(this, { player, view });
  }

  /** A reload comes back to the same points and the same Undo, for as long as the server runs. */
  start() {
    const show = (state) => ask("show", { state });
    return this.#turn(async () => {
      const kept = await show(sessionStorage.getItem("state")).catch(() => null);
      if (kept) this.past = JSON.parse(sessionStorage.getItem("past")) ?? [];
      await this.#take(kept ?? (await show(null)), "start");
    });
  }

  /** Goes to the first scene of the kind `landing` in the run that results. */
  change(action, fields, landing) {
    const seen = this.shown;
    return this.#turn(async () => this.#take(await this.#ask(action, fields, seen), landing, true));
  }

  upload(file) {
    return this.#turn(async () => {
      const query = new URLSearchParams({ name: file.name, state: this.shown.state });
      await this.#take(await ask(`upload?${query}`, file), "start", true);
    });
  }

  undo() {
    return this.#turn(async () => {
      const last = this.past.pop();
      if (last) await this.#take(await ask("show", { state: last.state }), last.index);
    });
  }

  /** Shows what a drag would give. Only the latest place is asked for, once the last is drawn. */
  preview(fields) {
    const idle = !this.wanted,
      seen = this.shown;
    this.wanted = fields;
    if (!idle) return;
    this.#turn(async () => {
      const { wanted } = this;
      this.wanted = null;
      // A place that cannot start a run is passed over; letting go there says why.
      const response = await this.#ask("drag", wanted, seen).catch(() => null);
      if (response) this.player.glimpse(await unpack((await response.json()).story));
    });
  }

  /** Puts the run back as it stood, once any preview has come. */
  restore() {
    return this.#turn(async () => this.player.clock.seek(this.player.clock.index));
  }

  /** A hand that is ahead of the answers works on the start of the run that it has not yet seen. */
  #ask(action, fields, seen) {
    const iteration = seen === this.shown ? fields.iteration : 0;
    return ask(action, { ...fields, iteration, state: this.shown.state });
  }

  async #take(response, landing, undoable) {
    const answer = await response.json();
    const story = await unpack(answer.story);
    const { player, shown } = this;
    if (undoable && answer.state !== shown.state)
      this.past.push({ state: shown.state, index: player.clock.index });
    this.shown = answer;
    sessionStorage.setItem("state", answer.state);
    sessionStorage.setItem("past", JSON.stringify(this.past.slice(-MOST_PAST)));
    const index = story.scenes.findIndex(({ kind }, i) => kind === landing || i === landing);
    player.load(story, Math.max(index, 0));
    this.view.fail(answer.notice);
  }

  #turn(work) {
    this.view.busy(++this.#waiting);
    return (this.settled = this.settled
      .then(work)
      .catch((error) => {
        if (this.shown) this.player.clock.seek(this.player.clock.index);
        this.view.fail(error.message);
      })
      .then(() => {
        // While changes wait, the form is ahead of the answers.
        if (!--this.#waiting && this.shown) this.view.show(this.shown);
        this.view.busy(this.#waiting);
      }));
  }
}
