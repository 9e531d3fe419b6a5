//! The fast way through a line that has no quotes and the right number of cells.

use wide::u8x32;

use crate::lines::line_end;

/// Splits the first line of `ahead`, filling `starts` with where each cell starts and where one
/// more would. Gives the lengths of the line and of its end, or `None` if the line isn't plain.
#[inline(always)]
pub(super) fn split(ahead: &[u8], separator: u8, starts: &mut [usize]) -> Option<(usize, usize)> {
    let (mut offset, mut cells) = (0, 1);
    let length = loop {
        let chunk = u8x32::from_array(*ahead.get(offset..offset + 32)?.first_chunk()?);
        let find = |byte| chunk.simd_eq(u8x32::splat(byte));
        let stops = (find(b'\n') | find(b'\r') | find(b'"')).to_bitmask();
        let before_stop = stops.wrapping_sub(1) & !stops;
        let mut separators = find(separator).to_bitmask() & before_stop;
        while separators != 0 {
            *starts.get_mut(cells)? = offset + separators.trailing_zeros() as usize + 1;
            cells += 1;
            separators &= separators - 1;
        }
        if stops != 0 {
            break offset + stops.trailing_zeros() as usize;
        }
        offset += 32;
    };
    let ending = line_end(&ahead[length..])?;
    let is_filler = |byte: &u8| *byte <= b' ' || *byte == separator;
    let is_blank = is_filler(&ahead[0]) && ahead[..length].iter().all(is_filler);
    if cells + 1 != starts.len() || is_blank {
        return None;
    }
    starts[cells] = length + 1;
    Some((length, ending))
}
