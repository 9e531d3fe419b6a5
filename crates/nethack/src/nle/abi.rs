//! The layout of what `libnethack.so` of NLE 1.3.0 shares, on 64-bit Unix.

use std::ffi::{c_char, c_void};

pub const COLUMNS: usize = 79;
pub const ROWS: usize = 21;
pub const CELLS: usize = COLUMNS * ROWS;
pub const TERMINAL_COLUMNS: usize = 80;
pub const TERMINAL_ROWS: usize = 24;
pub const PACK_SLOTS: usize = 55;
pub const SPECIES: usize = 381;
pub const OBJECT_TYPES: usize = 453;

pub type Start = unsafe extern "C" fn(*mut Request, *mut c_void, *mut Settings) -> *mut c_void;
pub type Step = unsafe extern "C" fn(*mut c_void, *mut Request) -> *mut c_void;
pub type End = unsafe extern "C" fn(*mut c_void);

/// `nle_obs`: the key to press, and where to write what follows. A null pointer asks for nothing.
#[repr(C)]
pub struct Request {
    pub key: i32,
    pub is_done: i32,
    pub is_in_game: u8,
    pub how_done: i32,
    pub glyphs: *mut c_void,
    pub symbols: *mut c_void,
    pub colours: *mut c_void,
    pub specials: *mut c_void,
    pub status: *mut c_void,
    pub message: *mut c_void,
    pub program_state: *mut c_void,
    pub internal: *mut c_void,
    pub pack_glyphs: *mut c_void,
    pub pack_names: *mut c_void,
    pub pack_letters: *mut c_void,
    pub pack_classes: *mut c_void,
    pub descriptions: *mut c_void,
    pub terminal: *mut c_void,
    pub terminal_colours: *mut c_void,
    pub cursor: *mut c_void,
    pub waits_for: *mut c_void,
}

/// `nle_settings`.
#[repr(C)]
pub struct Settings {
    pub folder: [u8; 4096],
    pub score_folder: [u8; 4096],
    pub options: [u8; 32768],
    pub wizard_kit: [u8; 4096],
    pub spawns_monsters: i32,
    pub terminal_recording: [u8; 4096],
    pub seeds: Seeds,
    pub fixes_moon: bool,
    pub time_seed: u64,
    pub has_time_seed: bool,
}

/// `nle_seeds_init_t`.
#[repr(C)]
pub struct Seeds {
    pub core_and_display: [u64; 2],
    pub reseeds: bool,
    pub is_seeded: bool,
    pub layout: u64,
    pub has_layout: bool,
}

/// `struct permonst`.
#[repr(C)]
pub struct Species {
    pub name: *const c_char,
    pub class: u8,
    pub level: i8,
    pub speed: i8,
    _armour_to_generation: [u8; 5],
    /// For each attack: its manner, its kind of damage, and the number and the sides of its dice.
    pub attacks: [[u8; 4]; 6],
    pub weight: u16,
    pub nutrition: u16,
    _sound_to_conveyed: [u8; 4],
    pub body: u64,
    pub nature: u64,
    _wants: u16,
    pub difficulty: u8,
}

/// `struct objclass`.
#[repr(C, align(8))]
pub struct ObjectType {
    _names_and_flags: [u8; 19],
    pub subtype: i8,
    _property: u8,
    pub class: u8,
    _delay_to_probability: [u8; 4],
    pub weight: u16,
    _cost: i16,
    pub damage: [i8; 2],
    pub armour: i8,
    _level: i8,
    pub nutrition: u16,
}

/// `struct objdescr`.
#[repr(C)]
pub struct ObjectNames {
    pub name: *const c_char,
    pub look: *const c_char,
}

/// The start of `struct you`.
#[repr(C)]
pub struct Hero {
    pub x: i8,
    pub y: i8,
    _others: [u8; 86],
    /// For each property: what grants it from outside, what blocks it, and what grants it within.
    pub properties: [[i64; 3]; 53],
}

/// `struct trap`.
#[repr(C)]
pub struct Trap {
    pub next: *const Trap,
    pub x: i8,
    pub y: i8,
    _destination_and_launch: [u8; 4],
    /// The type is in the five low bits.
    pub bits: u8,
}

/// `struct rm`.
#[repr(C)]
pub struct Location {
    _remembered: i32,
    pub terrain: i8,
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use std::mem::offset_of;

    use super::*;

    /// The numbers are those that gcc's `sizeof` and `offsetof` give for NetHack's headers.
    #[test]
    fn the_structs_lie_as_the_c_compiler_lays_them_out() {
        assert_eq!([size_of::<Species>(), offset_of!(Species, attacks)], [72, 16]);
        assert_eq!([offset_of!(Species, body), offset_of!(Species, difficulty)], [48, 66]);
        assert_eq!([size_of::<ObjectType>(), offset_of!(ObjectType, class)], [40, 21]);
        assert_eq!([offset_of!(ObjectType, damage), offset_of!(ObjectType, nutrition)], [30, 34]);
        assert_eq!([offset_of!(Hero, properties), offset_of!(Trap, bits)], [88, 14]);
        assert_eq!(size_of::<Location>(), 8);
    }
}
