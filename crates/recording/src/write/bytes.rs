//! Writing the small pieces of a record.

use playproof_protocol::{Command, Point, Value};

use crate::format::tag;

/// A record being written.
#[derive(Default)]
pub struct Bytes(pub Vec<u8>);

/// Seven bits a byte, lowest first.
#[inline]
pub fn push_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

impl Bytes {
    #[inline]
    pub fn byte(&mut self, byte: u8) {
        self.0.push(byte);
    }

    /// Leaves room for a byte of flags, and gives its place.
    #[inline]
    pub fn flags_to_come(&mut self) -> usize {
        self.byte(0);
        self.0.len() - 1
    }

    #[inline]
    pub fn number(&mut self, number: u64) {
        push_number(&mut self.0, number);
    }

    #[inline]
    pub fn signed(&mut self, number: i64) {
        self.number(((number << 1) ^ (number >> 63)) as u64);
    }

    /// Whole numbers, which are all that grids have, are even; 1 announces eight bytes.
    #[inline(always)]
    pub fn real(&mut self, number: f64) {
        // Adding this leaves the nearest whole number in the low bits, without a cast's range checks.
        let whole = (number + (3u64 << 51) as f64).to_bits() as i32;
        if f64::from(whole).to_bits() == number.to_bits() {
            self.number(u64::from(((whole << 1) ^ (whole >> 31)) as u32) << 1);
        } else {
            self.byte(1);
            self.0.extend_from_slice(&number.to_le_bytes());
        }
    }

    #[inline]
    pub fn point(&mut self, point: Point) {
        self.real(point.x);
        self.real(point.y);
        self.real(point.z);
    }

    #[inline]
    pub fn data(&mut self, data: impl AsRef<[u8]>) {
        self.number(data.as_ref().len() as u64);
        self.0.extend_from_slice(data.as_ref());
    }

    #[inline]
    pub fn text(&mut self, text: &str) {
        self.data(text);
    }

    #[inline]
    pub fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.number(items.len() as u64);
        items.iter().for_each(|item| write(self, item));
    }

    #[inline]
    pub fn optional<T>(&mut self, item: Option<T>, write: impl FnOnce(&mut Self, T)) {
        self.byte(item.is_some().into());
        if let Some(item) = item {
            write(self, item);
        }
    }

    #[inline]
    pub fn value(&mut self, value: &Value) {
        match value {
            Value::Bool(flag) => self.byte(if *flag { tag::TRUE } else { tag::FALSE }),
            Value::Int(wide) => match i64::try_from(*wide) {
                Ok(number) => {
                    self.byte(tag::INT);
                    self.signed(number);
                }
                Err(_) => {
                    self.byte(tag::WIDE_INT);
                    self.0.extend_from_slice(&wide.to_le_bytes());
                }
            },
            Value::Float(number) if !number.is_nan() => {
                self.byte(tag::FLOAT);
                self.real(*number);
            }
            Value::Text(text) => {
                self.byte(tag::TEXT);
                self.text(text);
            }
            _ => self.byte(tag::MISSING),
        }
    }

    #[inline]
    pub fn values(&mut self, values: &[Value]) {
        self.list(values, Self::value);
    }

    #[inline]
    pub fn command(&mut self, command: &Option<Command>) {
        self.optional(command.as_ref(), |out, command| {
            out.text(&command.action);
            out.values(&command.args);
        });
    }
}
