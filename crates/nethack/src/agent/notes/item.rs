//! Items, as their names describe them.

use playproof::Text;

use crate::lore::Lore;

/// The words that give away the class of an item which the lore can't name.
const CLASSES: [(&str, char); 9] = [
    ("scroll", '?'),
    ("potion", '!'),
    ("wand", '/'),
    ("spellbook", '+'),
    ("amulet", '"'),
    (" ring", '='),
    (" gem", '*'),
    ("gold piece", '$'),
    ("statue", '`'),
];

const DAGGER_SKILL: i8 = 1;
const DART_SKILL: i8 = -24;

#[derive(Clone, Default)]
pub struct Item {
    /// Its letter, if it is in the pack.
    pub letter: char,
    pub symbol: char,
    pub name: Text,
    pub weight: i64,
    /// A weapon's skill, or the part of the body that armour covers.
    pub subtype: i8,
    /// A weapon's damage, armour's protection or food's nutrition.
    pub worth: i64,
}

impl Item {
    /// From a line of `me.pack`.
    pub fn carried(line: &str, lore: &Lore) -> Option<Self> {
        let (letter, symbol) = (line.chars().next()?, line.chars().nth(2)?);
        Some(Self { letter, symbol, ..Self::named(line.get(4..)?, lore) })
    }

    pub fn named(name: &str, lore: &Lore) -> Self {
        let item = Self { name: name.into(), ..Self::default() };
        let own = item.kind();
        let class =
            CLASSES.iter().find(|(word, _)| own.contains(word) && !own.contains("ring mail"));
        if let Some((_, symbol)) = class {
            return Self { symbol: *symbol, ..item };
        }
        let Some(known) = lore.object_named(own) else { return item };
        let worth = match known.symbol {
            ')' => known.damage,
            '[' => known.armour,
            _ => known.nutrition,
        };
        Self { symbol: known.symbol, weight: known.weight, subtype: known.subtype, worth, ..item }
    }

    /// The name without its count and its remarks in brackets.
    pub fn kind(&self) -> &str {
        let name = self.name.split(" (").next().unwrap_or_default();
        name.find(' ').map_or(name, |space| &name[space..])
    }

    pub fn is(&self, words: &str) -> bool {
        self.name.contains(words)
    }

    pub fn is_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.is(name))
    }

    pub fn is_worn(&self) -> bool {
        self.is_any(&["(being worn)", "(on right", "(on left"])
    }

    pub fn is_wielded(&self) -> bool {
        self.is_any(&["(weapon in", "(wielded)"])
    }

    pub fn is_cursed(&self) -> bool {
        self.is(" cursed")
    }

    pub fn is_missile(&self) -> bool {
        self.symbol == ')' && [DAGGER_SKILL, DART_SKILL].contains(&self.subtype)
    }

    pub fn is_box(&self) -> bool {
        self.is_any(&["chest", "large box", "ice box"])
    }

    /// What a shop asks for it.
    pub fn price(&self) -> Option<i64> {
        self.name.split_once("(for sale, ")?.1.split(' ').next()?.parse().ok()
    }
}

/// The items that a message says are underfoot, if it lists any.
pub fn listed(message: &str) -> Option<Vec<&str>> {
    if let Some((_, list)) = message.rsplit_once("Things that are here:\n") {
        let is_item = |line: &&str| !line.ends_with(['.', '!', '"']);
        return Some(list.lines().take_while(is_item).collect());
    }
    let rest = message.rsplit_once("You see here ")?.1;
    Some(vec![rest.lines().next()?.split(".  ").next()?.trim_end_matches('.')])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_items_ends_where_the_next_message_starts() {
        let pile = "Things that are here:\na dart\n2 apples\nThe newt bites!";
        assert_eq!(listed(pile).unwrap(), ["a dart", "2 apples"]);
        assert_eq!(listed("You see here a dart.  The newt bites!").unwrap(), ["a dart"]);
    }
}
