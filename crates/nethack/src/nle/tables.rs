//! Reading the game's tables of monsters and items.

use std::ffi::{CStr, c_char};

use super::{abi, load, symbol};
use crate::home::Home;
use crate::lore::{Attack, Lore, ObjectType, Species, class_symbol};

/// Call it while no game is on. Which potion or scroll has which look is then still unshuffled, so
/// the tables can't give it away.
pub fn read_lore(home: &Home) -> Result<Lore, String> {
    let library = load(&home.wheel_library())?;
    // SAFETY: the tables have these types and lengths in NLE 1.3.0, and their names are C strings.
    unsafe {
        let species: *const [abi::Species; abi::SPECIES] = symbol(&library, "mons")?;
        let types: *const [abi::ObjectType; abi::OBJECT_TYPES] = symbol(&library, "objects")?;
        let names: *const [abi::ObjectNames; abi::OBJECT_TYPES] = symbol(&library, "obj_descr")?;
        let text = |text: *const c_char| {
            text.as_ref().map_or(String::new(), |it| CStr::from_ptr(it).to_string_lossy().into())
        };
        let species = (*species).iter().map(|it| Species {
            name: text(it.name).into(),
            speed: it.speed.into(),
            difficulty: it.difficulty.into(),
            attacks: it.attacks.into_iter().filter_map(Attack::of_table).collect(),
            body: it.body,
            nature: it.nature,
        });
        let objects = (*types).iter().zip(&*names).map(|(it, names)| ObjectType {
            name: text(names.name),
            look: text(names.look),
            symbol: class_symbol(it.class),
            subtype: it.subtype,
            weight: it.weight.into(),
            damage: i64::from(it.damage[0]) + i64::from(it.damage[1]),
            armour: it.armour.into(),
            nutrition: it.nutrition.into(),
        });
        Ok(Lore::new(species.collect(), objects.collect()))
    }
}
