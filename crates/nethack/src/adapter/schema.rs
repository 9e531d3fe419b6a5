//! What the game declares.

use playproof::game::{Description, Diagonals, Kind, KindId, Movement, Param, Type, When};

use super::actions;
use crate::nle::Stat;

pub const STATS: [(&str, Stat); 22] = [
    ("hp", Stat::Hp),
    ("max_hp", Stat::MaxHp),
    ("energy", Stat::Energy),
    ("max_energy", Stat::MaxEnergy),
    ("ac", Stat::Ac),
    ("level", Stat::Level),
    ("experience", Stat::Experience),
    ("hit_dice", Stat::HitDice),
    ("gold", Stat::Gold),
    ("score", Stat::Score),
    ("turn", Stat::Turn),
    ("depth", Stat::Depth),
    ("branch", Stat::Branch),
    ("hunger", Stat::Hunger),
    ("burden", Stat::Burden),
    ("alignment", Stat::Alignment),
    ("strength", Stat::Strength),
    ("dexterity", Stat::Dexterity),
    ("constitution", Stat::Constitution),
    ("intelligence", Stat::Intelligence),
    ("wisdom", Stat::Wisdom),
    ("charisma", Stat::Charisma),
];

/// The fields of `me` that follow the numbers.
const TEXTS: [&str; 5] = ["status", "form", "pack", "message", "fate"];

pub const ROLES: [&str; 13] = [
    "archeologist",
    "barbarian",
    "caveman",
    "healer",
    "knight",
    "monk",
    "priest",
    "rogue",
    "ranger",
    "samurai",
    "tourist",
    "valkyrie",
    "wizard",
];

pub const MONSTER: KindId = KindId(0);
pub const ITEM: KindId = KindId(1);
pub const BOULDER: KindId = KindId(2);
pub const TRAP: KindId = KindId(3);
pub const FEATURE: KindId = KindId(4);
pub const HERO: KindId = KindId(5);

/// The events that the game's own words give away.
pub const TOLD: [(&str, &[&str]); 4] = [
    ("drained", &["Goodbye level", "Farvel level", "Sayonara level", "Aloha level", "well level"]),
    ("transformed", &["You turn into", "You feel like a new", "You return to", "Your new form"]),
    ("revived", &["OK, so you don't die", "medallion begins to glow"]),
    (
        "carried",
        &[
            "engulfs you",
            "swallows you",
            "You get expelled",
            "You get regurgitated",
            "position suddenly seems very uncertain",
            "Pheew!",
            "attempt a teleport spell",
            "You are thrown off",
            "You fall through",
            "You fall down",
            "opens up under you",
            "You are taken",
        ],
    ),
];

pub fn describe() -> Description {
    let mut game = Description::new("nethack");
    game.version = "3.6.7 (NLE 1.3.0)".into();
    game.add_agent("hero");
    STATS.iter().for_each(|(name, _)| game.add_agent_field(*name, Type::Int));
    TEXTS.iter().for_each(|name| game.add_agent_field(*name, Type::Text));
    game.add_game_field("panicked", Type::Bool);
    game.add_game_field("impossible", Type::Bool);

    let named = |kind: &str| Kind::new(kind).field("name", Type::Text);
    game.add_kind(named("monster").field("attitude", Type::Text).blocks(When::Always).moves());
    game.add_kind(named("item").field("symbol", Type::Text));
    game.add_kind(named("boulder").blocks(When::Always));
    game.add_kind(named("trap").hurts(20.0, 0.0));
    game.add_kind(named("feature"));
    let flags = ["in_rock", "may_teleport", "may_leave_level"];
    game.add_kind(flags.into_iter().fold(Kind::new("hero"), |it, flag| it.field(flag, Type::Bool)));

    actions::declare(&mut game);
    let events = ["walked", "went_down", "went_up", "repacked"];
    game.events = events.into_iter().chain(TOLD.map(|it| it.0)).map(Into::into).collect();
    game.movement = Movement::Grid { action: "move".into(), diagonals: Diagonals::Always };
    game.reveals_truth = true;

    let roles = ROLES.into_iter().chain(["by seed"]);
    game.add_parameter(Param::new("role", Type::Text).one_of(roles), "valkyrie");
    game.add_parameter(Param::new("wizard", Type::Bool), false);
    game.add_parameter(Param::new("transcript", Type::Bool), false);
    game.add_parameter(Param::new("spawn", Type::Bool), true);
    game.add_parameter(Param::new("layout", Type::Int).within(0.0, 1e15), None::<i64>);
    game.add_parameter(Param::new("options", Type::Text), "");
    game
}
