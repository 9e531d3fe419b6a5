//! Collecting, buying and wearing what is useful.

use playproof::{Command, Tactic, first_of};

use super::recover::is_provision;
use super::{answered, extended, only_if, rule, using};
use crate::agent::notes::{Item, Notes, distance};

const SUIT: i8 = 0;
const CLOAK: i8 = 5;
const SHIRT: i8 = 6;
/// From daggers to hammers, which leaves out polearms, bows and missiles.
const HAND_WEAPON_SKILLS: std::ops::RangeInclusive<i8> = 1..=15;
const MOST_THINGS: usize = 45;
/// How many of a level's wares the agent looks at.
const MOST_WARES: usize = 25;

pub fn shop() -> Tactic {
    let unpaid = |notes: &Notes| notes.pack.iter().find(|it| it.is("(unpaid")).cloned();
    first_of([
        rule("pay", move |notes| {
            unpaid(notes)?;
            notes.at_most_here(2, answered("pay", "Itemized=>yes|whom=>shopkeeper"))
        }),
        rule("put back what can't be paid for", move |notes| {
            Some(using("drop", &unpaid(notes)?, ""))
        }),
    ])
}

pub fn dress() -> Tactic {
    let rules = first_of([
        rule("train a skill", |notes| notes.may_enhance.then(|| extended("enhance|a"))),
        rule("wield the best weapon", wield),
        rule("wear better armour", wear),
        rule("drop what is of no use", unburden),
    ]);
    only_if("at leisure", |notes| notes.is_calm() && !notes.hero.is_transformed, rules)
}

pub fn collect() -> Tactic {
    let rules = first_of([rule("pick up", pick_up), rule("look through a pile", inspect)]);
    only_if("able to reach the floor", |notes| !notes.hero.is(&["Lev", "Blind"]), rules)
}

impl Notes {
    fn worn(&self, part: i8) -> Option<&Item> {
        self.carried('[').find(|it| it.subtype == part && it.is_worn())
    }

    fn improves(&self, armour: &Item) -> bool {
        let is_better = |worn: &Item| armour.worth > worn.worth && !worn.is_cursed();
        // Boots of an unknown kind may be cursed to keep the hero in the air.
        let is_gamble = armour.is(" boots") && !armour.is_any(&["uncursed", "blessed"]);
        !is_gamble
            && armour.weight <= 350
            && !armour.is_cursed()
            && self.worn(armour.subtype).is_none_or(is_better)
    }

    fn wants(&self, item: &Item) -> bool {
        let has_alike = || {
            self.pack.iter().any(|it| {
                it.symbol == item.symbol && (it.weight, it.worth) == (item.weight, item.worth)
            })
        };
        let was_dropped = self.attempts.ever(&answered("drop", item.kind()), &[]) > 0;
        !was_dropped
            && match item.symbol {
                '?' | '!' | '/' | '=' | '"' | '+' | '$' => true,
                '%' => is_provision(item),
                '[' => self.improves(item),
                ')' if item.is_missile() => self.carried(')').count() < 6,
                ')' => !self.pack.iter().any(|it| it.is_wielded() && it.worth >= 12),
                '(' => item.weight <= 30 && !has_alike(),
                '*' => self.carried('*').count() < 3,
                _ => false,
            }
    }
}

fn pick_up(notes: &Notes) -> Option<Command> {
    let is_affordable =
        |it: &&Item| it.price().is_none_or(|price| price <= notes.hero.gold && it.symbol != '$');
    let has_room = notes.pack.len() < MOST_THINGS && notes.hero.burden == 0;
    let mut wanted =
        notes.underfoot.iter().filter(is_affordable).filter(|it| has_room && notes.wants(it));
    wanted.find_map(|item| notes.at_most_here(2, answered("pick_up", item.name.as_str())))
}

fn inspect(notes: &Notes) -> Option<Command> {
    let chart = &notes.chart;
    let has_browsed =
        || chart.inspected.keys().filter(|it| chart.spot(**it).is_shop).count() >= MOST_WARES;
    let new =
        notes.sights.piles.iter().filter(|(cell, name, symbol)| {
            *symbol != '`' && chart.inspected.get(cell) != Some(name)
        });
    let cells: Vec<_> = new.map(|(cell, ..)| *cell).collect();
    if cells.is_empty() || notes.has_lingered() || notes.is_dithering() || notes.hero.is(&["Hallu"])
    {
        return None;
    }
    let is_among_wares =
        |cell: &_| notes.sights.piles.iter().filter(|it| distance(it.0, *cell) <= 1).count() > 3;
    let has_browsed = has_browsed();
    notes.toward(
        notes
            .paths()
            .nearest(cells.into_iter().filter(|it| !has_browsed || !is_among_wares(it)), 50)?,
    )
}

fn wield(notes: &Notes) -> Option<Command> {
    let is_handy = |it: &&Item| it.weight < 100 && HAND_WEAPON_SKILLS.contains(&it.subtype);
    let best = notes.carried(')').filter(is_handy).max_by_key(|it| (it.worth, it.is_wielded()))?;
    (!best.is_wielded()).then(|| notes.at_most(8, using("wield", best, "")))?
}

fn wear(notes: &Notes) -> Option<Command> {
    let mut spare =
        notes.carried('[').filter(|it| !it.is_worn() && notes.improves(it)).collect::<Vec<_>>();
    // What goes underneath goes on first.
    spare.sort_by_key(|it| (it.subtype != SHIRT, it.subtype, -it.worth));
    spare.into_iter().find_map(|armour| {
        let over: &[i8] = match armour.subtype {
            SHIRT => &[CLOAK, SUIT, SHIRT],
            SUIT => &[CLOAK, SUIT],
            ref own => std::slice::from_ref(own),
        };
        match over.iter().find_map(|part| notes.worn(*part)) {
            Some(in_the_way) => notes.at_most(3, using("take_off", in_the_way, "")),
            None => notes.at_most(4, using("wear", armour, "")),
        }
    })
}

fn unburden(notes: &Notes) -> Option<Command> {
    let is_useless = |it: &Item| match it.symbol {
        '[' => !notes.improves(it),
        '+' => notes.attempts.ever(&using("read", it, ""), &notes.pack) > 0,
        '/' => notes.empty_wands.contains(&it.letter),
        _ => false,
    };
    let mut loose = notes.pack.iter().filter(|it| !it.is_worn() && !it.is_wielded());
    let burden = match notes.hero.burden {
        0 => loose.find(|it| is_useless(it)),
        _ => loose.max_by_key(|it| (it.symbol != '%', it.weight)),
    };
    notes.at_most(2, using("drop", burden?, "ell=>yes"))
}
