//! What `lab` declares about itself.

use playproof_protocol::{
    Action, Description, Diagonals, Kind, Movement, Param, Type, Value, When,
};

use crate::things::{Sort, Things};

pub(crate) const MOVE: &str = "move";
pub(crate) const INTERACT: &str = "interact";
pub(crate) const REACH: f64 = 1.5;
pub(crate) const DEFAULT_SIGHT: f64 = 10.0;

/// The extra steps worth walking to avoid one burn, and one step beside a monster.
const FIRE_DETOUR: f64 = 50.0;
const MONSTER_DETOUR: f64 = 25.0;

pub(crate) mod event {
    pub const HURT: &str = "hurt";
    pub const HEALED: &str = "healed";
    pub const SCORED: &str = "scored";
    pub const PRESSED: &str = "pressed";
    pub const DOOR_OPENED: &str = "door_opened";
    pub const DOOR_CLOSED: &str = "door_closed";
    pub const DIED: &str = "died";
    pub const WON: &str = "won";
    pub const ALL: [&str; 8] = [HURT, HEALED, SCORED, PRESSED, DOOR_OPENED, DOOR_CLOSED, DIED, WON];
}

pub(crate) fn describe(things: &Things) -> Description {
    let mut description = Description::new("lab");
    description.version = env!("CARGO_PKG_VERSION").into();
    things.agents.iter().for_each(|agent| description.add_agent(things.all[*agent].id.clone()));
    description.add_agent_field("health", Type::Int);
    description.add_agent_field("score", Type::Int);
    description.kinds = Sort::ALL.map(kind).into();
    let offset = |name| Param::new(name, Type::Int).within(-1.0, 1.0);
    description.add_action(Action::new(MOVE).param(offset("dx")).param(offset("dz")));
    description.add_action(Action::new(INTERACT).param(Param::new("entity", Type::Entity)));
    description.events = event::ALL.map(Into::into).into();
    description.movement = Movement::Grid { action: MOVE.into(), diagonals: Diagonals::Never };
    description.reach = REACH;
    description.reveals_truth = true;
    description.saves = true;
    description.wired = true;
    description.reusable = true;
    description.add_parameter(Param::new("level", Type::Text), Value::Missing);
    let sight = Param::new("sight", Type::Float).within(0.0, f64::INFINITY);
    description.add_parameter(sight, DEFAULT_SIGHT);
    description
}

/// `observe` gives the fields' values in the same order.
fn kind(sort: Sort) -> Kind {
    let coloured = |kind: Kind| {
        let kind = kind.field("colour", Type::Text);
        ["red", "green", "blue"].into_iter().fold(kind, |kind, name| kind.field(name, Type::Float))
    };
    let mut kind = Kind::new(sort.name());
    kind.moves = sort.moves();
    if sort.is_solid() {
        kind.blocks = When::Always;
    }
    match sort {
        Sort::Door => kind.field("open", Type::Bool).blocks(When::Unless("open".into())),
        Sort::Button => coloured(kind.field("on", Type::Bool)).operated_by(INTERACT),
        Sort::Flag => kind
            .field("heals", Type::Bool)
            .field("finish", Type::Bool)
            .ends_game(When::If("finish".into())),
        Sort::Fire => kind.hurts(FIRE_DETOUR, 0.0),
        Sort::Monster => kind.hurts(MONSTER_DETOUR, 1.5),
        Sort::Screen => coloured(kind),
        Sort::Agent => kind.field("health", Type::Int).field("score", Type::Int),
        _ => kind,
    }
}
