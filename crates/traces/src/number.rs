//! Numbers written the plain way.

use playproof_protocol::Value;

/// A short decimal: `digits` times ten to the power of minus `scale`.
#[derive(Clone, Copy)]
pub(crate) struct Short {
    pub digits: i64,
    pub scale: u32,
}

/// Reads `-12` or `12.5`, with `mark` as the point. Anything else is left to slower code.
#[inline(always)]
pub(crate) fn short(bytes: &[u8], mark: Option<u8>) -> Option<Short> {
    if let Some(digits) = four_to_eight_digits(bytes) {
        return Some(Short { digits, scale: 0 });
    }
    let (negative, bytes) = match bytes {
        [b'-', rest @ ..] => (true, rest),
        _ => (false, bytes),
    };
    if bytes.is_empty() || bytes.len() > 18 {
        return None;
    }
    let (mut digits, mut scale) = (0, 0);
    for (at, &byte) in bytes.iter().enumerate() {
        let digit = byte.wrapping_sub(b'0');
        if digit < 10 {
            digits = digits * 10 + i64::from(digit);
        } else if Some(byte) == mark && scale == 0 && at + 1 < bytes.len() {
            scale = (bytes.len() - at - 1) as u32;
        } else {
            return None;
        }
    }
    Some(Short { digits: if negative { -digits } else { digits }, scale })
}

/// Reads all the digits at once. Step counters have this length in a trace of any size.
#[inline(always)]
fn four_to_eight_digits(bytes: &[u8]) -> Option<i64> {
    let padding = 8 * 8usize.checked_sub(bytes.len())?;
    let half = |bytes: &[u8; 4]| u64::from(u32::from_le_bytes(*bytes) ^ 0x3030_3030);
    // The halves overlap in a short number, and leave zeros before it.
    let digits = half(bytes.first_chunk()?) << padding | half(bytes.last_chunk()?) << 32;
    if (digits.wrapping_add(0x7676_7676_7676_7676) | digits) & 0x8080_8080_8080_8080 != 0 {
        return None;
    }
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some(((fours & 0xffff) * 10_000 + (fours >> 32)) as i64)
}

pub(crate) const POWERS_OF_TEN: [i64; 19] = {
    let mut powers = [1; 19];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

impl Short {
    /// The nearest float, if one division gives it: both operands must be exact.
    #[inline(always)]
    pub fn float(self) -> Option<f64> {
        (self.digits.unsigned_abs() < 1 << 53)
            .then(|| self.digits as f64 / POWERS_OF_TEN[self.scale as usize] as f64)
    }
}

/// Reads any number with a decimal point. `Err` if it is one, but too large to hold.
pub(crate) fn parse(text: &str) -> Option<Result<Value, ()>> {
    let float = text.parse::<f64>().ok()?;
    // Past 2^53 a float would round a whole number, also one written as `12.0`.
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let is_whole = whole.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-'))
        && fraction.bytes().all(|byte| byte == b'0');
    Some(if is_whole && whole.len() == text.len() {
        whole.parse().map(Value::Int).map_err(drop)
    } else if float.is_infinite() && text.contains(|c: char| c.is_ascii_digit()) {
        Err(())
    } else if is_whole && float.abs() >= (1u64 << 53) as f64 {
        whole.parse().map(Value::Int).map_err(drop)
    } else {
        Ok(float.into())
    })
}

/// The number that `text` is, written with a decimal point. One too large to hold is none.
#[inline]
pub fn plain_number(text: &str) -> Option<Value> {
    match text.parse::<i64>() {
        Ok(whole) => Some(whole.into()),
        Err(_) => parse(text)?.ok().filter(|number| !number.is_missing()),
    }
}
