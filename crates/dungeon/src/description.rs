//! What `dungeon` declares about itself. `observe` gives the fields' values in the same order.

use playproof_protocol::{Action, Description, Diagonals, Kind, Movement, Param, Type, When};

use crate::options::{Options, parameters};
use crate::state::BUILDS;

pub(crate) const MOVE: &str = "move";
pub(crate) const INTERACT: &str = "interact";
pub(crate) const DRINK_HEAL: &str = "drink_heal";
pub(crate) const DRINK_RAGE: &str = "drink_rage";

/// The extra steps worth walking to avoid one step beside a monster.
const MONSTER_DETOUR: f64 = 12.0;

const PLAYER_NUMBERS: [&str; 11] = [
    "health",
    "max_health",
    "attack",
    "rage",
    "score",
    "kills",
    "bag",
    "bag_size",
    "scrolls",
    "heal_potions",
    "rage_potions",
];

pub(crate) mod event {
    pub const HIT: &str = "hit";
    pub const KILLED: &str = "killed";
    pub const HURT: &str = "hurt";
    pub const DIED: &str = "died";
    pub const PICKED_UP: &str = "picked_up";
    pub const BAG_FULL: &str = "bag_full";
    pub const HEALED: &str = "healed";
    pub const ENRAGED: &str = "enraged";
    pub const OFFERED: &str = "offered";
    pub const CLEANSED: &str = "cleansed";
    pub const TRAVELLED: &str = "travelled";
    pub const WON: &str = "won";
    pub const ALL: [&str; 12] = [
        HIT, KILLED, HURT, DIED, PICKED_UP, BAG_FULL, HEALED, ENRAGED, OFFERED, CLEANSED,
        TRAVELLED, WON,
    ];
}

pub(crate) fn describe(options: &Options) -> Description {
    let mut game = Description::new("dungeon");
    game.version = env!("CARGO_PKG_VERSION").into();
    BUILDS[..options.players].iter().for_each(|build| game.add_agent(build.id));
    game.add_agent_field("alive", Type::Bool);
    PLAYER_NUMBERS.into_iter().for_each(|name| game.add_agent_field(name, Type::Int));
    for name in ["size", "mazes", "cleansed"] {
        game.add_game_field(name, Type::Int);
    }
    let solid = |name| Kind::new(name).blocks(When::Always).operated_by(INTERACT);
    let player = Kind::new("player").blocks(When::Always).moves();
    game.kinds = vec![
        solid("shrine").field("cleansed", Type::Bool).field("onward", Type::Bool),
        solid("scroll").field("holy", Type::Bool),
        solid("heal_potion"),
        solid("rage_potion"),
        solid("monster").field("health", Type::Int).moves().hurts(MONSTER_DETOUR, 1.0),
        player.field("health", Type::Int).field("holy_scrolls", Type::Int),
    ];
    let offset = |name| Param::new(name, Type::Int).within(-1.0, 1.0);
    game.add_action(Action::new(MOVE).param(offset("dx")).param(offset("dz")));
    game.add_action(Action::new(INTERACT).param(Param::new("entity", Type::Entity)));
    game.add_action(Action::new(DRINK_HEAL));
    game.add_action(Action::new(DRINK_RAGE));
    game.events = event::ALL.map(Into::into).into();
    game.movement = Movement::Grid { action: MOVE.into(), diagonals: Diagonals::Never };
    game.reach = 1.0;
    game.parameters = parameters();
    (game.reveals_truth, game.saves, game.reusable) = (true, true, true);
    game
}
