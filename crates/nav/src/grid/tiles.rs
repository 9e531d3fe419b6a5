use playproof_protocol::{Cell, Diagonals, Tile};

use super::Links;

/// A map that can be searched in place. The walkable cells must be finite in number.
pub trait Tiles {
    /// The ground at `cell`, with whatever blocks it or makes it costly, or `None` if it is
    /// unknown. Paths keep to known cells.
    fn tile(&self, cell: Cell) -> Option<Tile>;

    /// The same as [`tile`](Self::tile), for `cell` and its neighbours. A map stored in chunks can
    /// find the chunk once for them all.
    #[inline(always)]
    fn tiles_near(&self, _cell: Cell) -> impl Fn(Cell) -> Option<Tile> {
        |cell| self.tile(cell)
    }

    /// The rule for diagonal moves.
    fn diagonals(&self) -> Diagonals;

    /// The ramps, stairs and teleports.
    fn links(&self) -> &Links {
        Links::none()
    }

    /// Whether a step or link that the tiles permit may be taken in this direction.
    #[inline]
    fn allows(&self, _from: Cell, _to: Cell) -> bool {
        true
    }

    /// A number that differs whenever `tile` or `allows` would answer differently on this layer.
    /// With one, a [`Router`](super::Router) caches the ways across the layer.
    fn revision(&self, _layer: i32) -> Option<u64> {
        None
    }
}

/// Scatters a cell and a value over 64 bits. Sums of these identify a layer by its content.
pub(super) fn fingerprint(cell: Cell, value: u64) -> u64 {
    fn scatter(mut bits: u64) -> u64 {
        bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }
    let place = u64::from(cell.x.cast_unsigned()) << 32 | u64::from(cell.z.cast_unsigned());
    scatter(scatter(place) ^ value)
}
