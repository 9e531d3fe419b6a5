//! A quick way to tell that no state has a want: let each flag that any switch within reach flips
//! be both true and false.

use super::board::Board;
use crate::bits::Bits;

pub fn may_find_a_want(board: &Board<'_>, start: usize, parity: &Bits, values: &Bits) -> bool {
    let (mut reached, mut unsure, mut switches) =
        (Bits::only(start), Bits::default(), Bits::default());
    let (mut fresh, mut barred) = (vec![start], Vec::new());
    while !fresh.is_empty() {
        for area in fresh.drain(..) {
            if !board.squares[area].wants.is_empty() {
                return true;
            }
            for &(switch, _) in &board.squares[area].switches {
                switches.set(switch, true);
                board.effects[switch].flips.iter().for_each(|flag| _ = unsure.set(flag, true));
            }
            barred.extend(board.areas[area].exits.iter().map(|exit| exit.0));
        }
        barred.retain(|&area| {
            let may_hold =
                |&(flag, open): &(usize, bool)| unsure.has(flag) || values.has(flag) == open;
            let may_open =
                board.squares[area].latches.as_ref().is_some_and(|it| it.iter().all(may_hold));
            if may_open && reached.set(area, true) {
                fresh.push(area);
            }
            !may_open
        });
    }
    let may_teach = |&(flag, _): &(usize, _)| {
        let mut parities = switches.iter().map(|it| Bits::only(it + 1)).chain([parity.clone()]);
        parities.any(|parity| !board.knowledge.flags[flag].residue(&parity).is_empty())
    };
    reached.iter().flat_map(|area| &board.squares[area].doubts).any(may_teach)
        || board.may_hold(values, &unsure, &|area| reached.has(area))
}
