export const TILE = 32;

class Thing {
  constructor(column, row) {
    this.x = column * TILE + 6;
    this.y = row * TILE + 6;
    this.width = this.height = 20;
  }

  touches(other) {
    return Math.abs(this.x - other.x) < this.width && Math.abs(this.y - other.y) < this.height;
  }
}

export class Coin extends Thing {}
export class Key extends Thing {}

export class Door extends Thing {
  open = false;
}

export class Hero extends Thing {
  fall = 0;
  stands = false;

  move(rows, steer, jumps) {
    const isWall = (x, y) => rows[Math.floor(y / TILE)]?.[Math.floor(x / TILE)] === "#";
    const isStuck = () => [0, 19].some((right) => [0, 19].some((down) => isWall(this.x + right, this.y + down)));
    this.x += steer * 4;
    if (isStuck()) this.x -= steer * 4;
    this.fall = jumps && this.stands ? -11 : Math.min(this.fall + 0.6, 12);
    this.y += this.fall;
    this.stands = isStuck() && this.fall > 0;
    if (isStuck()) {
      this.y = this.stands ? Math.floor((this.y + 19) / TILE) * TILE - 20 : Math.ceil(this.y / TILE) * TILE;
      this.fall = 0;
    }
  }
}

export function populate(rows) {
  const kinds = { o: Coin, K: Key, D: Door, P: Hero };
  return rows.flatMap((line, row) => [...line].flatMap((mark, column) => (kinds[mark] ? [new kinds[mark](column, row)] : [])));
}
