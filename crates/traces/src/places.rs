//! Finding bytes in a short line, where calling `memchr` costs more than its search.

use wide::u8x16;

/// The first `N` places in `bytes` that hold one of `wanted`, if there are that many.
#[inline(always)]
pub fn first_places<const N: usize, const K: usize>(
    wanted: [u8; K],
    bytes: &[u8],
) -> Option<[usize; N]> {
    let (mut places, mut found) = ([0; N], 0);
    let (blocks, rest) = bytes.as_chunks::<16>();
    for (index, block) in blocks.iter().enumerate() {
        let matches = |byte| u8x16::from_array(*block).simd_eq(u8x16::splat(byte)).to_bitmask();
        let mut marks = wanted.into_iter().fold(0, |marks, byte| marks | matches(byte));
        while marks != 0 {
            places[found] = index * 16 + marks.trailing_zeros() as usize;
            (found, marks) = (found + 1, marks & (marks - 1));
            if found == N {
                return Some(places);
            }
        }
    }
    let rest = (blocks.len() * 16..).zip(rest);
    let mut rest = rest.filter(|(_, byte)| wanted.iter().any(|it| it == *byte));
    for place in &mut places[found..] {
        *place = rest.next()?.0;
    }
    Some(places)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_memchr_at_every_length_and_spacing() {
        for (length, gap) in (0..70).flat_map(|length| (1..40).map(move |gap| (length, gap))) {
            let byte = |at: usize| if at % gap == gap - 1 { b"|="[at % 2] } else { b'x' };
            let bytes: Vec<u8> = (0..length).map(byte).collect();
            let expected: Vec<usize> = memchr::memchr2_iter(b'|', b'=', &bytes).take(3).collect();
            assert_eq!(first_places::<3, 2>(*b"|=", &bytes), expected.try_into().ok());
        }
    }
}
