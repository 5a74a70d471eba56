// The squares of an image that must be painted again.

const TILE = 5; // a square's side, as a power of two

export class Tiles {
  /** `reach` is how far from its middle a marker can extend. */
  constructor({ width, height }, reach) {
    this.columns = (width >> TILE) + 1;
    this.rows = (height >> TILE) + 1;
    this.reach = reach;
    this.stale = new Uint8Array(this.columns * this.rows);
  }

  /** Whether a marker here touches a stale square. With `spoil`, all that it touches become so. */
  touch(x, y, spoil) {
    const { columns, rows, reach, stale } = this;
    const left = Math.max((x - reach) >> TILE, 0);
    const right = Math.min((x + reach) >> TILE, columns - 1);
    const bottom = Math.min((y + reach) >> TILE, rows - 1);
    for (let row = Math.max((y - reach) >> TILE, 0); row <= bottom; row++) {
      for (let at = row * columns + left; at <= row * columns + right; at++) {
        if (spoil) stale[at] = 1;
        else if (stale[at]) return true;
      }
    }
    return false;
  }

  /** Each run of stale squares along a row, as [x, y, width, height]. */
  *boxes() {
    const { columns, rows, stale } = this;
    for (let row = 0; row < rows; row++) {
      for (let start = 0, end = 0; end < columns; start = ++end) {
        while (end < columns && stale[row * columns + end]) end++;
        if (end > start) yield [start, row, end - start, 1].map((tiles) => tiles << TILE);
      }
    }
  }
}
