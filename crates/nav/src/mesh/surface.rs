//! Convex pieces of ground and the portals between them, which can be cut without losing a join.

use std::sync::Arc;

use playproof_protocol::Point;

use super::geometry::{Border, Division, NOISE, Outline, lerp, segments_meet};

/// A convex piece of ground, with its inside to the left of its edges.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub corners: Vec<Point>,
    pub portals: Vec<usize>,
    /// The uncut piece that this is part of. It keeps its number on every surface cut from it.
    pub patch: usize,
    /// The next piece of the same patch.
    sibling: Option<usize>,
    /// What a unit of walking costs. It is infinite where an agent can't stand.
    pub weight: f64,
}

impl Piece {
    pub fn is_open(&self) -> bool {
        self.weight.is_finite()
    }
}

/// Where two pieces meet. Its ends run as an edge of the first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Portal {
    pub ends: [Point; 2],
    pub pieces: [usize; 2],
}

impl Portal {
    pub fn across_from(&self, piece: usize) -> usize {
        self.pieces[usize::from(self.pieces[0] == piece)]
    }

    /// Its right and left end, for one who leaves `piece`.
    pub fn ends_from(&self, piece: usize) -> [Point; 2] {
        if self.pieces[0] == piece { self.ends } else { [self.ends[1], self.ends[0]] }
    }
}

/// A point, and the piece that holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spot {
    pub piece: usize,
    pub point: Point,
}

/// Copies share every piece until it is cut.
#[derive(Clone, Debug, Default)]
pub(super) struct Surface {
    pub pieces: Vec<Arc<Piece>>,
    pub portals: Vec<Portal>,
}

impl Surface {
    pub fn add_patch(&mut self, corners: Vec<Point>) -> usize {
        let patch = self.pieces.len();
        let piece = Piece { corners, portals: Vec::new(), patch, sibling: None, weight: 1.0 };
        self.pieces.push(Arc::new(piece));
        patch
    }

    pub fn join(&mut self, portal: Portal) {
        let id = self.portals.len();
        for piece in portal.pieces {
            self.edit(piece).portals.push(id);
        }
        self.portals.push(portal);
    }

    pub fn pieces_of(&self, patch: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(patch), |piece| self.pieces[*piece].sibling)
    }

    pub fn portals_of(&self, piece: usize) -> impl Iterator<Item = &Portal> {
        self.pieces[piece].portals.iter().map(|portal| &self.portals[*portal])
    }

    /// Adds `weight` to what `outline` covers of a patch, where the ground's height `counts`.
    pub fn carve(
        &mut self,
        patch: usize,
        outline: &Outline,
        weight: f64,
        counts: impl Fn(f64) -> bool,
    ) {
        let covered = |piece: &usize| {
            let piece = &self.pieces[*piece];
            piece.is_open() && outline.overlap(&piece.corners).is_some_and(|at| counts(at.y))
        };
        for piece in self.pieces_of(patch).filter(covered).collect::<Vec<_>>() {
            if outline.0.iter().all(|border| self.trim(piece, *border)) {
                self.edit(piece).weight += weight;
            }
        }
    }

    /// The portals that a straight line crosses from `from` to `to`, if it stays on pieces that are
    /// `allowed`. It tries every portal that the line touches, so it can pass through a corner.
    pub fn sweep(
        &self,
        from: Spot,
        to: Point,
        arrived: impl Fn(usize) -> bool,
        mut allowed: impl FnMut(&Piece) -> bool,
    ) -> Option<Vec<usize>> {
        let mut entered = vec![from.piece];
        let mut trail = vec![(from.piece, 0)];
        while let Some((piece, tried)) = trail.last_mut() {
            if arrived(*piece) {
                trail.pop();
                let taken =
                    |(piece, tried): &(usize, usize)| self.pieces[*piece].portals[tried - 1];
                return Some(trail.iter().map(taken).collect());
            }
            let Some(portal) = self.pieces[*piece].portals.get(*tried) else {
                trail.pop();
                continue;
            };
            *tried += 1;
            let portal = &self.portals[*portal];
            let next = portal.across_from(*piece);
            if segments_meet([from.point, to], portal.ends, NOISE * 10.0)
                && !entered.iter().rev().any(|piece| *piece == next)
                && allowed(&self.pieces[next])
            {
                entered.push(next);
                trail.push((next, 0));
            }
        }
        None
    }

    fn edit(&mut self, piece: usize) -> &mut Piece {
        Arc::make_mut(&mut self.pieces[piece])
    }

    /// Makes a new piece of what lies outside `border`. False if that is all of it.
    fn trim(&mut self, piece: usize, border: Border) -> bool {
        let (inside, outside, seam) = match border.divide(&self.pieces[piece].corners, NOISE) {
            Division::Inside => return true,
            Division::Outside => return false,
            Division::Both { inside, outside, seam } => (inside, outside, seam),
        };
        let offcut = self.pieces.len();
        let kept = self.edit(piece);
        let new = Piece { corners: outside, portals: Vec::new(), ..*kept };
        (kept.corners, kept.sibling) = (inside, Some(offcut));
        let portals = std::mem::take(&mut kept.portals);
        self.pieces.push(Arc::new(new));
        for id in portals {
            let Portal { ends: [a, b], pieces } = self.portals[id];
            let moved = pieces.map(|it| if it == piece { offcut } else { it });
            let (from, to) = (border.beyond(a), border.beyond(b));
            if from.max(to) <= NOISE {
                self.edit(piece).portals.push(id);
            } else if from.min(to) >= -NOISE {
                self.portals[id].pieces = moved;
                self.edit(offcut).portals.push(id);
            } else {
                let cut = lerp(a, b, from / (from - to));
                let (within, without) =
                    if from < 0.0 { ([a, cut], [cut, b]) } else { ([cut, b], [a, cut]) };
                self.portals[id].ends = within;
                self.edit(piece).portals.push(id);
                self.join(Portal { ends: without, pieces: moved });
            }
        }
        self.join(Portal { ends: seam, pieces: [piece, offcut] });
        true
    }
}
