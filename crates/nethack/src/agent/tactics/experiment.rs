//! Trying things out, as a tester does: each unknown item, each piece of furniture, each screen.

use playproof::game::Cell;
use playproof::{Command, Tactic, first_of};

use super::walk::{compass, line};
use super::{answered, extended, only_if, rule, using};
use crate::agent::notes::{Attitude, Item, Notes, distance};

/// Answers to whatever an unknown scroll, potion or wand may ask.
const IF_ASKED: &str = "identify=>all|class of monsters=>L|genocide=>master mind flayer|\
    wish=>blessed greased +2 gray dragon scale mail|Call =>tried|charge=>a";

/// The screens that a player consults, in the order of the levels on which the agent does.
const SCREENS: [&[&str]; 5] = [
    &["attributes", "inventory", "seeall", "annotate|home", "name|o"],
    &[
        "known",
        "inventtype|a",
        "seegold",
        "seespells",
        "terrain|a",
        "whatdoes|s",
        "swap",
        "twoweapon",
    ],
    &["overview", "conduct", "enhance", "knownclass|a", "adjust|a|A", "quiver|-", "herecmdmenu"],
    &["droptype", "takeoffall", "whatis|m", "whatis|O", "whatis|?|fountain", "sit", "jump", "turn"],
    &[
        "attributes",
        "overview",
        "help|full list of keyboard",
        "?",
        "teleport",
        "monster",
        "terrain|b",
    ],
];

pub fn try_things() -> Tactic {
    let is_fit = |notes: &Notes| {
        let hero = &notes.hero;
        notes.is_calm()
            && hero.health() >= 80
            && !hero.is_transformed
            && !hero.is(&["Blind", "Hallu"])
    };
    let in_private = first_of([
        rule("try an item", try_item),
        rule("open a box", open_box),
        rule("try the furniture", try_furniture),
    ]);
    let rules = first_of([
        rule("talk", talk),
        rule("look up a monster", look_up),
        rule("consult a screen", consult),
        only_if("not in a shop", |notes| !notes.is_in_shop, in_private),
    ]);
    first_of([rule("take off what is harmful", shed), only_if("fit and safe", is_fit, rules)])
}

fn shed(notes: &Notes) -> Option<Command> {
    // A ring that hasn't shown what it is may be one of conflict.
    let is_harmful = |it: &&Item| {
        (it.symbol == '=' && !it.is(" of "))
            || it.is_any(&["levitation", "conflict", "hunger", "teleportation", "polymorph"])
    };
    let worn = notes
        .pack
        .iter()
        .filter(|it| it.symbol != ')')
        .filter(is_harmful)
        .find(|it| it.is_worn())?;
    notes.at_most(3, using(if worn.symbol == '[' { "take_off" } else { "remove" }, worn, ""))
}

fn try_item(notes: &Notes) -> Option<Command> {
    // Nothing changes between two steps of a walk, and the list is long.
    if !notes.has_new_kit && notes.actions_here == 0 && notes.hero.turn % 16 != 0 {
        return None;
    }
    let has_company = notes
        .sights
        .with_attitude(Attitude::Peaceful)
        .any(|it| distance(it.cell, notes.hero.cell) < 4);
    let mut pack = notes.pack.iter().filter(|it| !it.is_cursed() && !has_company);
    pack.find_map(|item| trials(notes, item).into_iter().find_map(|it| notes.at_most(1, it)))
}

fn trials(notes: &Notes, item: &Item) -> Vec<Command> {
    let is_known = item.is_any(&[" of ", " called "]);
    let is_welcome = item.is_any(&[
        "gain ",
        "enchant",
        "identify",
        "mapping",
        "detection",
        "remove curse",
        "speed",
        "light",
    ]);
    let is_alone = notes.foes_within(80).next().is_none() && notes.hero.turn - notes.hurt_at > 30;
    let is_seasoned = notes.hero.level >= 3 && is_alone;
    match item.symbol {
        '?' if !is_known || is_welcome => vec![using("read", item, IF_ASKED)],
        '!' if (!is_known && is_seasoned) || is_welcome => vec![using("quaff", item, IF_ASKED)],
        '/' if item.is("wishing") => vec![using("zap", item, IF_ASKED)],
        '/' if !is_known => {
            vec![using("engrave", item, &format!("write=>{}|{IF_ASKED}", item.letter))]
        }
        '+' if notes.hero.hp > 40 => vec![using("read", item, ""), answered("cast", "a|space")],
        '=' | '"'
            if !is_known
                && is_seasoned
                && item.is_any(&["uncursed", "blessed"])
                && !item.is_worn() =>
        {
            vec![using("put_on", item, IF_ASKED)]
        }
        '(' if item.is_any(&["bag", "sack"]) => vec![using("apply", item, "Look inside")],
        '(' if !item.is_any(&[
            "trap",
            "land mine",
            "drum",
            "figurine",
            "horn",
            "blindfold",
            "towel",
            "bugle",
        ]) =>
        {
            vec![using("apply", item, "direction=>space|Improvise=>yes")]
        }
        _ => Vec::new(),
    }
}

fn open_box(notes: &Notes) -> Option<Command> {
    notes.underfoot.iter().find(|it| it.is_box() && it.price().is_none())?;
    let take_all = "loot|loot it=>yes|Do what=>o|type of objects=>All types|Take out what=>all";
    let is_locked = notes.hero.heard("locked") && !notes.hero.heard("unlocked");
    let key = notes.carried('(').find(|it| it.is_any(&[" key", "lock pick"]));
    let unlock = match key {
        Some(key) => using("apply", key, "self|yes"),
        None => extended("force|yes"),
    };
    let tries = if notes.hero.heard("You succeed") { 2 } else { 1 };
    notes
        .at_most_here(1, extended("untrap|self|yes"))
        .or_else(|| notes.at_most_here(tries, extended(take_all)))
        .or_else(|| notes.at_most_here(is_locked.into(), unlock))
}

fn try_furniture(notes: &Notes) -> Option<Command> {
    let mut features =
        notes.sights.features.iter().filter(|_| !notes.has_lingered() && !notes.is_dithering());
    features.find_map(|(cell, name)| {
        let mut uses = uses(notes, *cell, name).into_iter();
        let command = uses.find_map(|(times, command)| notes.at_most_at(*cell, times, command))?;
        (notes.paths().cost(*cell)? <= 40).then(|| notes.go_and(*cell, command))?
    })
}

/// What to do at a feature, and how often.
fn uses(notes: &Notes, cell: Cell, name: &str) -> Vec<(u32, Command)> {
    let is_strong = notes.hero.level >= 5 && !notes.chart.is_policed;
    match name {
        "fountain" if is_strong => {
            // A lawful hero's long sword may become Excalibur.
            let sword = notes
                .carried(')')
                .find(|it| it.is("long sword") && !it.is_any(&["Excalibur", "thoroughly"]));
            let dip = sword.map(|it| (5, extended(format!("dip|{}|fountain=>yes", it.letter))));
            dip.into_iter()
                .chain([((notes.hero.level >= 7).into(), answered("quaff", "fountain=>yes"))])
                .collect()
        }
        "sink" if is_strong => vec![(2, answered("quaff", "sink=>yes"))],
        "throne" if is_strong => vec![(2, extended("sit"))],
        "grave" => vec![(1, extended("sit"))],
        "altar" if cell != notes.hero.cell || notes.underfoot.is_empty() => {
            vec![(1, extended("droptype|unknown Bless|all")), (1, extended("offer"))]
        }
        _ => Vec::new(),
    }
}

fn talk(notes: &Notes) -> Option<Command> {
    let beside = notes.sights.monsters.iter().filter(|it| distance(it.cell, notes.hero.cell) == 1);
    let mut friends =
        beside.filter(|it| matches!(it.attitude, Attitude::Tame | Attitude::Peaceful));
    friends.find_map(|it| {
        let way = compass(line(notes.hero.cell, it.cell)?);
        let is_new = notes.attempts.ever(&extended(format!("chat|{}", it.name)), &[]) == 0;
        let answers = format!("chat|{}|direction=>{way}|minor consultation=>yes|offer=>1", it.name);
        is_new.then(|| notes.at_most(1, extended(answers)))?
    })
}

fn look_up(notes: &Notes) -> Option<Command> {
    let mut seen = notes.sights.monsters.iter().filter(|it| it.name != "unseen");
    seen.find_map(|it| notes.at_most(1, answered("glance", it.name.as_str())))
}

fn consult(notes: &Notes) -> Option<Command> {
    let screens = SCREENS.get(notes.charts.len()).filter(|_| notes.chart.turns_spent < 100)?;
    screens.iter().find_map(|screen| notes.at_most(1, extended(*screen)))
}
