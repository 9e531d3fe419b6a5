//! Numbers that stand for what was observed, at several levels of detail.

use std::hash::{Hash, Hasher};

use playproof_protocol::{Point, Value};

/// A 64-bit digest that is well mixed, so that digests can be added up.
pub fn digest(what: impl Hash) -> u64 {
    let mut mixer = Mixer(0);
    what.hash(&mut mixer);
    mixer.0
}

/// SplitMix64's finaliser after each word. A proof takes equal digests for equal states, which a
/// hash made for tables isn't good enough for.
struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.write_u64(u64::from_le_bytes(word));
        }
    }

    fn write_u64(&mut self, word: u64) {
        let mut bits = (self.0 ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        self.0 = bits ^ (bits >> 31);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// How finely numbers are told apart.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Not at all: only flags and text count.
    Discrete,
    /// By their sign and order of magnitude.
    Coarse,
    /// Small whole numbers exactly, and others in eight bands for each doubling.
    Fine,
    Exact,
}

impl Detail {
    pub fn of(self, value: &Value) -> u64 {
        let Some(number) = value.as_f64() else {
            return digest((value.as_bool(), value.as_str()));
        };
        // The leading bits of a float are its sign, its exponent and then ever finer bands.
        let band = |number: f64, bits: u32| (number + 0.0).to_bits() >> (52 - bits);
        match (self, value) {
            (Self::Discrete, _) => 0,
            (Self::Coarse, _) => band(number.round(), 0),
            (Self::Fine, _) if number.fract() == 0.0 && number.abs() < 128.0 => band(number, 52),
            (Self::Fine, _) => band((number * 8.0).round(), 3),
            (Self::Exact, Value::Int(whole)) if number.abs() > 1e15 => digest(whole),
            (Self::Exact, _) => band(number, 52),
        }
    }

    pub fn of_all(self, values: &[Value]) -> u64 {
        values.iter().fold(0, |sum, value| digest((sum, self.of(value))))
    }
}

/// The exact position.
pub fn of_point(point: Point) -> [u64; 3] {
    [point.x, point.y, point.z].map(|axis| (axis + 0.0).to_bits())
}

/// The cube with this side that holds `point`.
pub fn cube(point: Point, side: f64) -> [i64; 3] {
    [point.x, point.y, point.z].map(|axis| (axis / side).round() as i64)
}
