//! `something.FIELD`.

use playproof_core::expr::{EntityPart, Expr, GamePart, Live, Part};
use playproof_input::{Diagnostic, suggestion};
use playproof_protocol::{Description, Field, Kind, KindId, POSES};

use super::Compiler;
use super::meaning::{Meaning, Ty};
use super::scope::Scope;
use crate::syntax::ast::{Name, Term, TermKind};
use crate::{Result, error_at};

const AGENT_PARTS: [(&str, Part, Ty); 4] = [
    ("x", Part::Axis(0), Ty::Number),
    ("y", Part::Axis(1), Ty::Number),
    ("z", Part::Axis(2), Ty::Number),
    ("id", Part::Id, Ty::Text),
];

const GAME_PARTS: [(&str, GamePart, Ty); 4] = [
    ("over", GamePart::Over, Ty::Bool),
    ("won", GamePart::Won, Ty::Bool),
    ("step", GamePart::Step, Ty::Number),
    ("time", GamePart::Time, Ty::Number),
];

/// Truth has no `in_sight` or `last_seen`, which come last.
const ENTITY_PARTS: [(&str, EntityPart, Ty); 8] = [
    ("x", EntityPart::Axis(0), Ty::Number),
    ("y", EntityPart::Axis(1), Ty::Number),
    ("z", EntityPart::Axis(2), Ty::Number),
    ("id", EntityPart::Id, Ty::Entity(None)),
    ("kind", EntityPart::Kind, Ty::Text),
    ("destroyed", EntityPart::Destroyed, Ty::Bool),
    ("in_sight", EntityPart::InSight, Ty::Bool),
    ("last_seen", EntityPart::LastSeen, Ty::Number),
];

impl Compiler<'_> {
    pub(super) fn field(
        &mut self,
        whole: &Term,
        base: &Term,
        name: &Name,
        scope: &Scope,
    ) -> Result<Meaning> {
        if let Some(meaning) = self.message_field(whole, scope)? {
            return Ok(meaning);
        }
        if let TermKind::Field(owner, pose) = &base.kind
            && self.is_xr()
            && POSES.contains(&pose.text.as_str())
            && matches!(self.meaning(owner, scope, Ty::Any)?, Meaning::Me | Meaning::Agent(_))
        {
            let text = format!("{}.{}", pose.text, name.text).into();
            return self.field(whole, owner, &Name { text, site: name.site.clone() }, scope);
        }
        let (live, ty) = match (self.meaning(base, scope, Ty::Any)?, self.game) {
            (Meaning::Path(path), _) => return Ok(Meaning::Path(format!("{path}.{}", name.text))),
            (Meaning::Me, Some(game)) => {
                let (part, ty) = part("`me`", name, &game.agent_fields, Part::Field, &AGENT_PARTS)?;
                (Live::Me(part), ty)
            }
            (Meaning::Agent(agent), Some(game)) => {
                let (part, ty) =
                    part("an agent", name, &game.agent_fields, Part::Field, &AGENT_PARTS)?;
                (Live::Agent(agent, part), ty)
            }
            (Meaning::Game, Some(game)) => {
                let (part, ty) =
                    part("`game`", name, &game.game_fields, GamePart::Field, &GAME_PARTS)?;
                if matches!(part, GamePart::Won) && game.controls.is_some_and(|it| !it.wins) {
                    return Err(error_at(&whole.site, "nothing tells when this game is won").help(
                        "name what does in the game's own code: `watch won = \"Game.won\"`",
                    ));
                }
                (Live::Game(part), ty)
            }
            (Meaning::Truth(id, kind), Some(game)) => {
                let (part, ty) = entity_part(game, kind, name, &ENTITY_PARTS[..6])?;
                (Live::Truth(id, part), ty)
            }
            // A caller could pass `me`, `game` or a message.
            (Meaning::Value(_, Ty::Any), Some(game))
                if self.is_checking_unused()
                    && (game.messaging.is_some()
                        || GAME_PARTS.iter().any(|it| name.text == it.0)
                        || game
                            .agent_fields
                            .iter()
                            .chain(&game.game_fields)
                            .any(|it| it.name == name.text)) =>
            {
                return Ok(self.unknown(&whole.site));
            }
            (Meaning::Entity(id, kind) | Meaning::Value(id, Ty::Entity(kind)), Some(game)) => {
                believed(game, id, kind, name)?
            }
            (Meaning::Value(id, Ty::Text | Ty::Any), Some(game)) => believed(game, id, None, name)?,
            _ => return Err(error_at(&base.site, "this has no fields")),
        };
        Ok(self.read(whole, scope, live.into(), ty))
    }

    /// A value that a failing check shows.
    pub(super) fn read(&mut self, term: &Term, scope: &Scope, expr: Expr, ty: Ty) -> Meaning {
        self.reads(self.spelling(term, scope), Some(&term.site), &expr);
        let live = match expr {
            Expr::Live(live) if live.remembered_entity().is_some() => *live,
            _ => return Meaning::Value(expr, ty),
        };
        let is_state =
            matches!(live, Live::Entity(_, EntityPart::Field(_) | EntityPart::Destroyed));
        self.tracking.remembered += 1;
        self.tracking.remembered_states += usize::from(is_state);
        let live = if self.tracking.reads_actual { Live::Actual(live.into()) } else { live };
        Meaning::Value(live.into(), ty)
    }
}

fn believed(game: &Description, id: Expr, kind: Option<KindId>, name: &Name) -> Result<(Live, Ty)> {
    entity_part(game, kind, name, &ENTITY_PARTS).map(|(part, ty)| (Live::Entity(id, part), ty))
}

/// A declared field, or else a built-in one.
fn part<P: Clone>(
    owner: &str,
    name: &Name,
    declared: &[Field],
    at_place: fn(usize) -> P,
    built_in: &[(&str, P, Ty)],
) -> Result<(P, Ty)> {
    match declared.iter().position(|field| field.name == name.text) {
        Some(place) => Ok((at_place(place), declared[place].ty.into())),
        None => built_in_part(owner, name, declared.iter(), built_in),
    }
}

fn built_in_part<'a, P: Clone>(
    owner: &str,
    name: &Name,
    declared: impl Iterator<Item = &'a Field>,
    built_in: &'a [(&str, P, Ty)],
) -> Result<(P, Ty)> {
    let missing = || -> Diagnostic {
        let names = declared.map(|field| field.name.as_str()).chain(built_in.iter().map(|it| it.0));
        error_at(&name.site, format!("{owner} has no field `{}`", name.text))
            .help(suggestion(&name.text, names))
    };
    built_in.iter().find(|it| it.0 == name.text).map(|it| (it.1.clone(), it.2)).ok_or_else(missing)
}

/// Ids resolve only in play, so with no kind given the field must be one that some kind has.
fn entity_part(
    game: &Description,
    kind: Option<KindId>,
    name: &Name,
    built_in: &[(&str, EntityPart, Ty)],
) -> Result<(EntityPart, Ty)> {
    let wanted = kind.map(|kind| &game.kinds[kind.0].name);
    let is_wanted =
        |it: &&Kind| wanted.is_none_or(|own| it.name == *own || it.extends.contains(own));
    let declared = game.kinds.iter().filter(is_wanted).flat_map(|kind| &kind.fields);
    let types =
        declared.clone().filter(|field| field.name == name.text).map(|field| Ty::from(field.ty));
    match types.reduce(|a, b| if a == b { a } else { Ty::Any }) {
        Some(ty) => {
            let places = game
                .kinds
                .iter()
                .map(|kind| kind.fields.iter().position(|it| it.name == name.text));
            Ok((EntityPart::Field(places.collect()), ty))
        }
        None => {
            let owner = wanted.map_or("an entity".to_owned(), |kind| format!("a `{kind}`"));
            built_in_part(&owner, name, declared, built_in)
        }
    }
}
