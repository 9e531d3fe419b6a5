//! A model beside the earlier one that its search started from.

use super::{Blocker, Model, Switch};

impl Model {
    fn blocker(&self, id: &str) -> Option<&Blocker> {
        self.blockers.iter().find(|it| it.id == id)
    }

    fn switch(&self, id: &str) -> Option<&Switch> {
        self.switches.iter().find(|it| it.id == id)
    }

    /// Keeps the wiring of what this search didn't come to. Zones aren't kept, since each search
    /// names its own.
    pub(crate) fn inherit(&mut self, earlier: &Self) {
        let unseen: Vec<&Blocker> =
            earlier.blockers.iter().filter(|it| self.blocker(&it.id).is_none()).collect();
        for old in &earlier.switches {
            let out_of_sight = old.flips.iter().filter(|id| unseen.iter().any(|it| it.id == **id));
            match self.switches.iter_mut().find(|it| it.id == old.id) {
                Some(switch) => {
                    switch.flips.extend(out_of_sight.clone().cloned());
                    switch.guesses.extend(out_of_sight.cloned());
                }
                None => self.switches.push(Switch { stands: Vec::new(), ..old.clone() }),
            }
        }
        let placeless =
            |old: &Blocker| Blocker { zones: Vec::new(), certain: false, ..old.clone() };
        self.blockers.extend(unseen.into_iter().map(placeless));
    }

    /// Where it contradicts `earlier`, a phrase each.
    pub fn corrections(&self, earlier: &Self) -> Vec<String> {
        let mut found = Vec::new();
        let in_both = |id: &&String| self.blocker(id).is_some() && earlier.blocker(id).is_some();
        for old in &earlier.switches {
            let Some(new) = self.switch(&old.id) else { continue };
            for (these, those, verb) in [(new, old, "flips"), (old, new, "doesn't flip")] {
                let only_these = these.flips.iter().filter(|it| !those.flips.contains(it));
                found.extend(
                    only_these.filter(in_both).map(|it| format!("`{}` {verb} `{it}`", old.id)),
                );
            }
        }
        for old in &earlier.blockers {
            if self.blocker(&old.id).is_some_and(|new| new.starts_open != old.starts_open) {
                let state = if old.starts_open { "shut" } else { "open" };
                found.push(format!("`{}` starts {state}", old.id));
            }
        }
        let switches = earlier.switches.iter().map(|it| &it.id);
        let ids = switches.chain(earlier.blockers.iter().map(|it| &it.id));
        let gone = ids.filter(|id| self.switch(id).is_none() && self.blocker(id).is_none());
        found.extend(gone.map(|id| format!("`{id}` can't be found")));
        found
    }
}
