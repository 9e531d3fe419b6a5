//! Reading the small pieces of a record, none of which can be trusted.

use playproof_protocol::{Command, Point, Text, Value};

use crate::format::{MOST_ITEMS, tag};

/// What is wrong with a record.
pub type Parsed<T> = Result<T, &'static str>;

pub const SHORT: &str = "it ends too early";

/// The rest of a record.
pub struct Cursor<'a> {
    pub rest: &'a [u8],
    /// How many more items it may hold. A byte in the file can stand for many in memory.
    allowance: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(rest: &'a [u8]) -> Self {
        Self { rest, allowance: MOST_ITEMS }
    }

    pub fn spend(&mut self, items: usize) -> Parsed<()> {
        let left = self.allowance.checked_sub(items);
        self.allowance = left.ok_or("it holds more than the limit of 8 million items")?;
        Ok(())
    }

    pub fn finish(self) -> Parsed<()> {
        if self.rest.is_empty() { Ok(()) } else { Err("it has bytes left over") }
    }

    fn array<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        let (array, rest) = self.rest.split_first_chunk().ok_or(SHORT)?;
        self.rest = rest;
        Ok(*array)
    }

    pub fn byte(&mut self) -> Parsed<u8> {
        self.array().map(|[byte]| byte)
    }

    pub fn number(&mut self) -> Parsed<u64> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err("a number in it is too long")
    }

    pub fn narrow<T: TryFrom<u64>>(&mut self) -> Parsed<T> {
        self.number()?.try_into().map_err(|_| "a number in it is too large")
    }

    pub fn signed(&mut self) -> Parsed<i64> {
        self.number().map(unzigzag)
    }

    pub fn real(&mut self) -> Parsed<f64> {
        match self.number()? {
            1 => self.array().map(f64::from_le_bytes),
            whole => Ok(unzigzag(whole >> 1) as f64),
        }
    }

    pub fn point(&mut self) -> Parsed<Point> {
        Ok(Point::new(self.real()?, self.real()?, self.real()?))
    }

    pub fn data(&mut self) -> Parsed<&'a [u8]> {
        let length = self.narrow()?;
        self.rest.split_off(..length).ok_or(SHORT)
    }

    pub fn str(&mut self) -> Parsed<&'a str> {
        str::from_utf8(self.data()?).map_err(|_| "a text in it is not UTF-8")
    }

    pub fn text(&mut self) -> Parsed<Text> {
        self.str().map(Text::from)
    }

    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let count = self.narrow()?;
        self.spend(count)?;
        (0..count).map(|_| read(self)).collect()
    }

    pub fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        (self.byte()? != 0).then(|| read(self)).transpose()
    }

    pub fn value(&mut self) -> Parsed<Value> {
        Ok(match self.byte()? {
            tag::MISSING => Value::Missing,
            tag::FALSE => false.into(),
            tag::TRUE => true.into(),
            tag::INT => self.signed()?.into(),
            tag::WIDE_INT => Value::Int(i128::from_le_bytes(self.array()?)),
            tag::FLOAT => self.real()?.into(),
            tag::TEXT => self.text()?.into(),
            _ => return Err("a value in it is of no known type"),
        })
    }

    pub fn values(&mut self) -> Parsed<Vec<Value>> {
        self.list(Self::value)
    }

    pub fn command(&mut self) -> Parsed<Option<Command>> {
        self.optional(|bytes| {
            let mut command = Command::new(bytes.text()?);
            command.args = bytes.values()?;
            Ok(command)
        })
    }
}

fn unzigzag(number: u64) -> i64 {
    (number >> 1) as i64 ^ -((number & 1) as i64)
}
