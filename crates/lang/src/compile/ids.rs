//! Entities' ids that are written in a file. They resolve during play, so only play shows a slip.

use playproof_core::check::is_typo;
use playproof_core::expr::{Aggregate, Context, Expr, Live, Part, Tracked, Tracker};
use playproof_core::finding::Site;
use playproof_core::goal::NamedId;
use playproof_protocol::{Text, Value};

use super::Compiler;
use super::meaning::{Meaning, Ty};
use super::runtime::condition;
use super::scope::Scope;
use crate::syntax::ast::Term;
use crate::{Result, error_at};

/// Whether anything at this step shows that the game has an entity or an agent with this id.
fn is_shown(id: &Text, context: &Context<'_>) -> Option<bool> {
    let (belief, frame) = (context.world.belief?, context.world.frame?);
    Some(
        belief.entity(id).is_some()
            || belief.description().agents.iter().any(|agent| agent.id == *id)
            || frame.events.iter().any(|event| event.entity.as_ref() == Some(id))
            || frame.truth.as_ref().is_some_and(|truth| truth.get(id).is_some()),
    )
}

/// Whether `condition` can hold though a value that it reads is missing.
pub(super) fn has_alternatives(condition: &Expr) -> bool {
    match condition {
        Expr::Or(_) => true,
        Expr::Not(inner) => matches!(**inner, Expr::And(_)) || has_alternatives(inner),
        Expr::And(terms) => terms.iter().any(has_alternatives),
        Expr::Live(live) => matches!(&**live, Live::Each(.., inner) if has_alternatives(inner)),
        _ => false,
    }
}

impl Compiler<'_> {
    /// Notes an id that is read. If it is a slip, the value is missing.
    pub(super) fn reads_id(&mut self, id: &Expr, site: &Site) {
        if let Expr::Constant(Value::Text(id)) = id
            && !id.is_empty()
        {
            let named =
                NamedId { id: id.clone(), site: site.clone(), exists: None, is_optional: true };
            self.tracking.ids.push(named);
        }
    }

    /// Notes an id in which a slip would just be passed over.
    pub(super) fn doubts_id(&mut self, id: &Expr, site: &Site) {
        let first = self.tracking.ids.len();
        self.reads_id(id, site);
        self.doubt_ids(first);
    }

    /// Notes an id that the game must have, since nothing else would show a slip in it.
    pub(super) fn needs_id(&mut self, id: &Expr, site: &Site) {
        if let Expr::Constant(Value::Text(id)) = id
            && !id.is_empty()
        {
            let exists = Some(self.existence(id));
            let named = NamedId { id: id.clone(), site: site.clone(), exists, is_optional: false };
            self.tracking.ids.push(named);
        }
    }

    /// A guard with a slip in an id is just never enabled. But a guard may also be meant for another
    /// level, so the ids from `first` on count as slips only where a near miss says so.
    pub(super) fn doubt_ids_of_guard(&mut self, first: usize) {
        for named in &mut self.tracking.ids[first..] {
            (named.exists, named.is_optional) = (None, true);
        }
        self.doubt_ids(first);
    }

    /// The same where a test can pass without the ids from `first` on, as by another alternative.
    pub(super) fn doubt_ids(&mut self, first: usize) {
        if !self.game.is_some_and(|game| game.reveals_truth || !self.script.is_recorded) {
            return;
        }
        for mut named in self.tracking.ids.split_off(first) {
            if !self.tracking.may_be_absent.contains(&named.id) {
                named.exists = Some(self.existence(&named.id));
            }
            self.tracking.ids.push(named);
        }
    }

    /// Checks the names in an argument that its `let` never reads.
    pub(super) fn check_ignored(&mut self, argument: &Term, scope: &Scope) -> Result<()> {
        // A bare name may be a kind.
        if self.script.is_recorded || self.undefined_name(argument, scope).is_some() {
            return Ok(());
        }
        let first = self.tracking.ids.len();
        match self.unprobed(|this| this.meaning(argument, scope, Ty::Any))? {
            Meaning::Value(Expr::Constant(Value::Text(text)), _) => {
                self.reads_id(&Expr::Constant(text.clone().into()), &argument.site);
                self.tracking.ignored.push(text);
            }
            Meaning::Path(name) => _ = self.column(&name, Ty::Any, &argument.site, None),
            _ => {}
        }
        self.doubt_ids(first);
        Ok(())
    }

    /// Checks the text that an agent's id is compared with. Another level may have other agents, so
    /// only a near miss is refused.
    pub(super) fn check_agent_id(&self, value: &Live, id: &str, site: &Site) -> Result<()> {
        let (Live::Me(Part::Id) | Live::Agent(_, Part::Id), Some(game)) = (value, self.game) else {
            return Ok(());
        };
        let ids = || game.agents.iter().map(|agent| agent.id.as_str());
        match ids().find(|other| is_typo(id, other)) {
            Some(meant) if ids().all(|other| other != id) => {
                Err(error_at(site, format!("the game has no agent `{id}`"))
                    .help(format!("did you mean `{meant}`?")))
            }
            _ => Ok(()),
        }
    }

    /// The condition that the game has had this id at some step so far.
    fn existence(&mut self, id: &Text) -> Expr {
        let next = self.trackers.len();
        let place = *self.tracking.existence.entry(id.clone()).or_insert(next);
        if place == next {
            let id = id.clone();
            let shown = condition(move |context| is_shown(&id, context) == Some(true));
            let so_far = Expr::Or(vec![Expr::Started(place), shown]);
            let what = Tracked::Aggregate(Aggregate::Max, Expr::Constant(1.into()), so_far);
            self.trackers.push(Tracker { what, per_entity: None });
            self.gains_by_truth = true;
        }
        Expr::Started(place)
    }
}
