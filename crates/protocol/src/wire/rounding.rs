//! Whole numbers past 64 bits, which JSON's reader rounds to floats without a word.

/// A whole number in JSON text that has lost digits.
pub struct Rounded<'a> {
    /// The last key before it.
    pub key: &'a str,
    /// The number as written.
    pub digits: &'a str,
}

impl<'a> Rounded<'a> {
    /// All those in `json`, which must be valid.
    pub fn all_in(json: &'a [u8]) -> Vec<Self> {
        let mut found = Vec::new();
        // Any run of 19 digits covers one of these chunks.
        if !json.chunks(10).any(|chunk| chunk.iter().all(u8::is_ascii_digit)) {
            return found;
        }
        let text = |from: usize, to: usize| {
            json.get(from..to).and_then(|it| str::from_utf8(it).ok()).unwrap_or_default()
        };
        let (mut at, mut string, mut key) = (0, (0, 0), (0, 0));
        while let Some(byte) = json.get(at) {
            let start = at;
            at += 1;
            match byte {
                b'"' => {
                    while let Some(inner) = json.get(at).filter(|it| **it != b'"') {
                        at += if *inner == b'\\' { 2 } else { 1 };
                    }
                    (string, at) = ((start + 1, at), at + 1);
                }
                b':' => key = string,
                b'-' | b'0'..=b'9' => {
                    let is_part =
                        |it: &&u8| matches!(it, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-');
                    at += json[at..].iter().take_while(is_part).count();
                    if at - start >= 20 && loses_digits(text(start, at)) {
                        found.push(Self { key: text(key.0, key.1), digits: text(start, at) });
                    }
                }
                _ => {}
            }
        }
        found
    }

    /// Whether `value`, which was read from the same text, holds it.
    pub fn is_in(&self, value: &serde_json::Value) -> bool {
        match value {
            serde_json::Value::Array(items) => items.iter().any(|it| self.is_in(it)),
            serde_json::Value::Object(fields) => fields.values().any(|it| self.is_in(it)),
            other => other.is_f64() && other.as_f64() == self.digits.parse().ok(),
        }
    }

    /// Why it is refused.
    pub fn complaint(&self) -> String {
        let Self { key, digits } = self;
        format!(
            "`{key}` is past the 64 bits of a whole number, and {digits} would be rounded; send it as text"
        )
    }
}

/// Some engines write a large float in full: exactly, or as its own digits followed by zeros.
fn loses_digits(number: &str) -> bool {
    const FLOAT_DIGITS: usize = 17;
    let digits = number.trim_start_matches('-');
    digits.bytes().all(|it| it.is_ascii_digit())
        && digits.trim_end_matches('0').len() > FLOAT_DIGITS
        && number.parse::<u64>().is_err()
        && number.parse::<i64>().is_err()
        && digits.parse::<f64>().is_ok_and(|it| format!("{it:.0}") != digits)
}
