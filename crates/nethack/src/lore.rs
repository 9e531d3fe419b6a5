//! What any experienced player knows of monsters and items, as the installed game's tables have it.

use std::collections::BTreeMap;

use playproof::Text;

#[derive(Default)]
pub struct Lore {
    /// In the game's order, which glyphs follow.
    pub species: Vec<Species>,
    by_name: BTreeMap<Text, usize>,
    objects: Vec<ObjectType>,
}

#[derive(Default)]
pub struct Species {
    pub name: Text,
    /// The hero's is 12.
    pub speed: i64,
    pub difficulty: i64,
    pub attacks: Vec<Attack>,
    /// The flags `M1_*`.
    pub body: u64,
    /// The flags `M2_*`.
    pub nature: u64,
}

pub struct Attack {
    manner: u8,
    damage: u8,
    most: i64,
}

pub struct ObjectType {
    pub name: String,
    /// What it is called until it is identified, or nothing.
    pub look: String,
    pub symbol: char,
    /// A weapon's skill, or the part of the body that armour covers.
    pub subtype: i8,
    pub weight: i64,
    /// The sides of a weapon's dice against small and large monsters, added up.
    pub damage: i64,
    pub armour: i64,
    pub nutrition: i64,
}

mod manner {
    pub const PASSIVE: u8 = 0;
    pub const EXPLODES_AT_DEATH: u8 = 14;
    pub const WEAPON: u8 = 254;
}

mod damage {
    pub const COLD: u8 = 3;
    pub const STUN: u8 = 12;
    pub const PARALYSIS: u8 = 14;
    pub const STONING: u8 = 18;
    pub const HALLUCINATION: u8 = 36;
    pub const SLIME: u8 = 40;
}

mod body {
    pub const WALKS_THROUGH_WALLS: u64 = 0x8;
    pub const MIMICS_OR_HIDES: u64 = 0x100;
    pub const TELEPORTS: u64 = 0x200_0000;
    pub const ACIDIC: u64 = 0x800_0000;
    pub const POISONOUS: u64 = 0x1000_0000;
}

mod nature {
    pub const UNDEAD: u64 = 0x2;
    pub const WERE: u64 = 0x4;
    pub const HUMAN: u64 = 0x8;
    pub const ELF: u64 = 0x10;
    pub const DWARF: u64 = 0x20;
    pub const SHAPESHIFTER: u64 = 0x4000;
    pub const DOMESTIC: u64 = 0x40_0000;
}

/// The symbol that the map shows for a class of objects.
pub fn class_symbol(class: u8) -> char {
    b" ])[=\"(%!?+/$*`0_.".get(usize::from(class)).map_or(' ', |symbol| char::from(*symbol))
}

impl Attack {
    pub fn of_table([manner, damage, dice, sides]: [u8; 4]) -> Option<Self> {
        let most = i64::from(dice) * i64::from(sides);
        ([manner, damage, sides] != [0; 3]).then_some(Self { manner, damage, most })
    }
}

impl Species {
    fn deals(&self, kinds: &[u8]) -> bool {
        self.attacks.iter().any(|attack| kinds.contains(&attack.damage))
    }

    /// The most that it can deal in one round.
    pub fn most_damage(&self) -> i64 {
        let active = self.attacks.iter().filter(|attack| attack.manner != manner::PASSIVE);
        active.map(|it| it.most + if it.manner == manner::WEAPON { 6 } else { 0 }).sum()
    }

    /// Whether hitting it at close quarters hurts more than leaving it alone.
    pub fn punishes_blows(&self) -> bool {
        let is_harmless = |it: &Attack| it.manner == manner::PASSIVE && it.damage == damage::COLD;
        let is_reaction =
            |it: &Attack| [manner::PASSIVE, manner::EXPLODES_AT_DEATH].contains(&it.manner);
        self.attacks.iter().all(is_reaction) && !self.attacks.iter().all(is_harmless)
    }

    pub fn paralyses(&self) -> bool {
        self.deals(&[damage::PARALYSIS])
    }

    pub fn explodes(&self) -> bool {
        self.attacks.iter().any(|attack| attack.manner == manner::EXPLODES_AT_DEATH)
    }

    pub fn petrifies(&self) -> bool {
        self.deals(&[damage::STONING, damage::SLIME])
    }

    pub fn walks_through_walls(&self) -> bool {
        self.body & body::WALKS_THROUGH_WALLS != 0
    }

    /// Whether the word Elbereth on the ground scares it.
    pub fn fears_elbereth(&self) -> bool {
        let is_man = self.nature & (nature::HUMAN | nature::ELF) != 0;
        (!is_man || self.nature & nature::UNDEAD != 0) && self.name != "minotaur"
    }

    /// Whether a dwarf can eat its fresh corpse and be none the worse.
    pub fn is_wholesome(&self) -> bool {
        let bad_body = body::POISONOUS | body::ACIDIC | body::TELEPORTS | body::MIMICS_OR_HIDES;
        let bad_nature =
            nature::UNDEAD | nature::WERE | nature::DWARF | nature::SHAPESHIFTER | nature::DOMESTIC;
        let stuns = self.name.ends_with("bat") || self.name == "stalker";
        self.body & bad_body == 0
            && self.nature & bad_nature == 0
            && !stuns
            && !self.petrifies()
            && !self.deals(&[damage::STUN, damage::HALLUCINATION])
    }
}

impl Lore {
    pub fn new(species: Vec<Species>, objects: Vec<ObjectType>) -> Self {
        // Were-creatures come twice, and the beast comes first.
        let names = species.iter().enumerate().rev().map(|(at, it)| (it.name.clone(), at));
        Self { by_name: names.collect(), species, objects }
    }

    pub fn species_named(&self, name: &str) -> Option<&Species> {
        self.by_name.get(name).map(|at| &self.species[*at])
    }

    /// The species in a name such as "2 partly eaten hill orc corpses".
    pub fn corpse_of(&self, name: &str) -> Option<&Species> {
        let words = &name[..name.find(" corpse")?];
        let mut starts = std::iter::once(0).chain(words.match_indices(' ').map(|(at, _)| at + 1));
        starts.find_map(|start| self.species_named(&words[start..]))
    }

    /// The weapon, armour, tool or food that `name` most fully names, by its name or its look.
    pub fn object_named(&self, name: &str) -> Option<&ObjectType> {
        let plain = self.objects.iter().filter(|it| ")[(%".contains(it.symbol));
        let names = plain.flat_map(|it| [(&it.name, it), (&it.look, it)]);
        let found = names.filter(|(own, _)| !own.is_empty() && has_words(name, own));
        found.rev().max_by_key(|(own, _)| own.len()).map(|(_, it)| it)
    }
}

/// Whether `words`, or their plural, stand in `text` as whole words.
fn has_words(text: &str, words: &str) -> bool {
    text.contains(words)
        && text.match_indices(words).any(|(at, _)| {
            let rest = &text[at + words.len()..];
            let rest = rest.strip_prefix("es").or(rest.strip_prefix('s')).unwrap_or(rest);
            !text[..at].ends_with(char::is_alphabetic) && !rest.starts_with(char::is_alphabetic)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_matches_whole_words_and_their_plurals_only() {
        assert!(has_words("3 uncursed daggers (in quiver)", "dagger"));
        assert!(!has_words("a platinum ring", "tin") && !has_words("a tinning kit", "tin"));
    }

    #[test]
    fn a_corpse_is_of_the_species_with_the_longest_name() {
        let named = |name: &str| Species { name: name.into(), ..Species::default() };
        let lore = Lore::new(vec![named("orc"), named("hill orc")], Vec::new());
        assert_eq!(lore.corpse_of("2 partly eaten hill orc corpses").unwrap().name, "hill orc");
        assert!(lore.corpse_of("an orcish helm").is_none());
    }
}
