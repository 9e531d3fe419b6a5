//! One value over time, stored as its changes.

use std::collections::BTreeMap;

use playproof_protocol::{Text, Value};
use serde::Serialize;

/// Longer text is cut: it couldn't be read in a table cell anyway.
const LONGEST_TEXT: usize = 400;

/// What the tracks of one timeline share.
#[derive(Default)]
pub struct Store {
    pub texts: Vec<String>,
    places: BTreeMap<Text, usize>,
    /// About how many bytes of JSON the timeline has come to.
    pub bytes: usize,
}

impl Store {
    /// Text is written as its place in `texts`, in quotes.
    fn encode(&mut self, value: &Value) -> serde_json::Value {
        let encoded = match value {
            Value::Text(text) => {
                let place = *self.places.entry(text.clone()).or_insert_with(|| {
                    let kept = &text[..text.floor_char_boundary(LONGEST_TEXT)];
                    self.bytes += crate::page::json_text(&kept).len() + 1;
                    self.texts.push(kept.to_owned());
                    self.texts.len() - 1
                });
                place.to_string().into()
            }
            // A browser would round these.
            Value::Int(whole) if whole.unsigned_abs() > 1 << 53 => {
                return self.encode(&whole.to_string().into());
            }
            Value::Float(real) if real.is_infinite() => {
                return self.encode(&real.to_string().into());
            }
            _ => playproof_runner::json::value(
                &value.as_i64().map_or_else(|| value.clone(), Value::from),
            ),
        };
        self.bytes += match &encoded {
            serde_json::Value::Number(number) if number.is_f64() => 24,
            serde_json::Value::Number(number) => {
                6 + number.as_i64().map_or(20, |it| it.unsigned_abs().max(1).ilog10()) as usize
            }
            _ => 12,
        };
        encoded
    }
}

/// `gaps[n]` steps after the change before it, the value became `values[n]`.
#[derive(Default, Serialize)]
pub struct Track {
    gaps: Vec<u64>,
    values: Vec<serde_json::Value>,
    #[serde(skip)]
    latest: (u64, Value),
}

impl Track {
    pub fn set(&mut self, store: &mut Store, step: u64, value: Value) {
        if value != self.latest.1 {
            self.gaps.push(step.saturating_sub(self.latest.0));
            self.values.push(store.encode(&value));
            self.latest = (step, value);
        }
    }
}

/// Named tracks, in the order that they are shown.
#[derive(Default, Serialize)]
pub struct Tracks(Vec<(String, Track)>);

impl Tracks {
    pub fn new<'a>(store: &mut Store, names: impl IntoIterator<Item = &'a str>) -> Self {
        let tracks = names.into_iter().map(|name| {
            store.bytes += 32 + crate::page::json_text(&name).len();
            (name.to_owned(), Track::default())
        });
        Self(tracks.collect())
    }

    pub fn set(&mut self, store: &mut Store, step: u64, values: impl IntoIterator<Item = Value>) {
        self.0.iter_mut().zip(values).for_each(|((_, track), value)| track.set(store, step, value));
    }
}
