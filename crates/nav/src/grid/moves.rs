use playproof_protocol::{Cell, Diagonals, Direction, Tile};

use super::{Cost, Links, Tiles};

/// Calls `each` with every cell that one step or link leads to from `cell`, and the cost.
pub fn moves_from(tiles: &impl Tiles, cell: Cell, mut each: impl FnMut(Cell, Cost)) {
    steps_from(tiles, cell, |_, to, cost| each(to, cost));
    links_from(tiles, tiles.links(), cell, each);
}

/// The neighbour on the same layer, unless the coordinates end here.
#[inline(always)]
pub(super) fn beside(cell: Cell, direction: Direction) -> Option<Cell> {
    let (dx, dz) = direction.offset();
    Some(Cell::new(cell.x.checked_add(dx)?, cell.y, cell.z.checked_add(dz)?))
}

/// The steps on the same layer. `cell` itself may be blocked or unknown: one can always walk off.
#[inline(always)]
pub(super) fn steps_from(
    tiles: &impl Tiles,
    cell: Cell,
    mut each: impl FnMut(Direction, Cell, Cost),
) {
    use Direction::{East, North, NorthEast, NorthWest, South, SouthEast, SouthWest, West};

    let tile_at = tiles.tiles_near(cell);
    let here = tile_at(cell).unwrap_or(Tile::FLOOR);
    // Macros, so that each direction is compiled with its offsets as constants.
    macro_rules! step {
        ($direction:expr, $length:expr, $fits:expr) => {
            if here.is_open_to($direction)
                && let Some(to) = beside(cell, $direction)
                && let Some(tile) = tile_at(to)
                && tile.walkable
                && tile.is_open_to($direction.opposite())
                && $fits(tile)
            {
                if tiles.allows(cell, to) {
                    each($direction, to, $length + Cost::of_steps(tile.cost.into()));
                }
                Some(tile)
            } else {
                None
            }
        };
    }
    let east = step!(East, Cost::STEP, |_| true);
    let south = step!(South, Cost::STEP, |_| true);
    let west = step!(West, Cost::STEP, |_| true);
    let north = step!(North, Cost::STEP, |_| true);

    let cuts_corners = match tiles.diagonals() {
        Diagonals::Always => true,
        Diagonals::NoCornerCutting => false,
        _ => return,
    };
    // The end of a thin wall is a corner too, so both ways round must be open.
    macro_rules! diagonal {
        ($direction:expr, $x_tile:expr, $x:expr, $z_tile:expr, $z:expr) => {
            if cuts_corners
                || ($x_tile.is_some_and(|tile| tile.is_open_to($z))
                    && $z_tile.is_some_and(|tile| tile.is_open_to($x)))
            {
                step!($direction, Cost::DIAGONAL, |end: Tile| cuts_corners
                    || (end.is_open_to($x.opposite()) && end.is_open_to($z.opposite())));
            }
        };
    }
    diagonal!(SouthEast, east, East, south, South);
    diagonal!(SouthWest, west, West, south, South);
    diagonal!(NorthWest, west, West, north, North);
    diagonal!(NorthEast, east, East, north, North);
}

#[inline]
pub(super) fn links_from(
    tiles: &impl Tiles,
    links: &Links,
    cell: Cell,
    mut each: impl FnMut(Cell, Cost),
) {
    for link in links.starting_at(cell) {
        if let Some(tile) = tiles.tile(link.to)
            && tile.walkable
            && tiles.allows(cell, link.to)
        {
            each(link.to, link.cost + Cost::of_steps(tile.cost.into()));
        }
    }
}
