//! Finding out what is in the way, once a goal has failed.

use std::collections::BTreeSet;

use playproof_nav::grid::{KnownMap, Path, moves_from};
use playproof_protocol::{Cell, When};
use rustc_hash::FxHashSet;

use super::arrival::Arrival;
use super::steering::GridNavigator;
use super::view::{Outlook, View};
use crate::belief::Belief;
use crate::belief::terrain::Chart;
use crate::belief::terrain::bars_entry;
use crate::navigate::navigator::{Closeness, Obstruction, Place, can_open, kind_of};

impl GridNavigator {
    pub(super) fn explain(&self, belief: &Belief, place: Option<&Place>) -> Obstruction {
        let (chart, here) = (Chart::of(belief), belief.position().cell());
        let mut found = Obstruction::default();
        if chart.map.overflowed() {
            let pages = KnownMap::MOST_PAGES;
            found.fault =
                Some(format!("the map outgrew its limit of {pages} blocks of 16 by 16 cells"));
        } else if chart.map.cells_seen() == 0 {
            found.fault = Some("the game moves on a grid but has reported no tile".into());
        }
        if let Some(place) = place {
            let ground = chart.map.ground(place.point.cell());
            found.is_groundless =
                place.closeness == Closeness::On && ground.is_some_and(|tile| !tile.walkable);
            let arrival = Arrival::new(belief, place);
            for outlook in [Outlook::Sure, Outlook::Ghostly] {
                let (view, area) = (self.view(belief, outlook, Some(place)), arrival.area());
                let path = chart.router().path_into(&view, here, area, |it| arrival.accepts(it));
                if let Some(path) = path {
                    self.blame(&view, &path, &mut found);
                    return found;
                }
            }
        }

        let view = self.view(belief, Outlook::Sure, None);
        let is_new = |cell, _| chart.map.is_worth_a_visit(cell);
        if self.setbacks.has_given_up_any()
            && let Some(path) = chart.router().search().nearest(&view, here, is_new)
        {
            self.blame(&view, &path, &mut found);
        }
        found.blockers.extend(shut_ways(&view));
        found
    }

    /// Adds what stops the agent from walking `path`.
    fn blame(&self, view: &View<'_>, path: &Path, found: &mut Obstruction) {
        let belief = view.belief;
        let is_barring = |place: &usize| {
            let known = &belief.known[*place];
            bars_entry(kind_of(belief, known), known)
        };
        for pair in path.cells.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            let fixtures = view.chart.fixtures_at(to).iter().copied().filter(is_barring);
            let shunned = self.setbacks.shunned().filter(|(cell, _)| *cell == to);
            let fixtures = fixtures.filter(|_| view.target != Some(to));
            for place in fixtures.chain(shunned.filter_map(|(_, culprit)| culprit)) {
                if !found.blockers.contains(&place) {
                    found.blockers.push(place);
                }
            }
            if self.setbacks.forbidden().any(|edge| edge == (from, to)) {
                found.refused.get_or_insert((from.into(), to.into()));
            }
        }
    }
}

/// The doors and the like that part the reachable ground from other ground, or from the unknown.
fn shut_ways(view: &View<'_>) -> Vec<usize> {
    let (belief, chart) = (view.belief, view.chart);
    let ghostly = View { outlook: Outlook::Ghostly, ..*view };
    let (mut reachable, mut gates) = (FxHashSet::default(), BTreeSet::new());
    chart.router().search().nearest(view, belief.position().cell(), |cell, _| {
        reachable.insert(cell);
        moves_from(&ghostly, cell, |to, _| {
            if !chart.fixtures_at(to).is_empty() {
                gates.insert(to);
            }
        });
        false
    });
    let leads_on = |gate: &&Cell| {
        let mut leads_on = chart.map.is_worth_a_visit(**gate);
        moves_from(view, **gate, |to, _| leads_on |= !reachable.contains(&to));
        leads_on
    };
    let gates = gates.iter().filter(|gate| !reachable.contains(gate)).filter(leads_on);
    let fixtures = gates.flat_map(|gate| chart.fixtures_at(*gate)).copied();
    fixtures
        .filter(|place| {
            let kind = kind_of(belief, &belief.known[*place]);
            can_open(kind) || kind.ends_game != When::Never
        })
        .collect()
}
