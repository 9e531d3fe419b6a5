use std::marker::PhantomData;

use playproof_input::{Diagnostic, suggestion};
use playproof_protocol::{Description, Field, KindId, Text, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Me,
    Game,
    Kind(KindId),
}

/// A typed handle on a declared field. Making one checks its name and type before play starts.
#[derive(Debug)]
pub struct Slot<T> {
    pub(crate) owner: Owner,
    pub(crate) index: usize,
    value: PhantomData<fn() -> T>,
}

impl<T> Clone for Slot<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slot<T> {}

impl<T: FromValue> Slot<T> {
    /// The field `name` of the acting agent.
    pub fn of_me(game: &Description, name: &str) -> Result<Self, Diagnostic> {
        Self::find(Owner::Me, "me", &game.agent_fields, name)
    }

    /// The field `name` of the game.
    pub fn of_game(game: &Description, name: &str) -> Result<Self, Diagnostic> {
        Self::find(Owner::Game, "game", &game.game_fields, name)
    }

    /// The field `name` of the entities of a kind.
    pub fn of_kind(game: &Description, kind: &str, name: &str) -> Result<Self, Diagnostic> {
        let id = kind_named(game, kind)?;
        Self::find(Owner::Kind(id), kind, &game.kinds[id.0].fields, name)
    }

    fn find(owner: Owner, label: &str, fields: &[Field], name: &str) -> Result<Self, Diagnostic> {
        let Some(index) = fields.iter().position(|field| field.name == name) else {
            return Err(Diagnostic::error(format!("`{label}` has no field `{name}`"))
                .help(suggestion(name, fields.iter().map(|field| field.name.as_str()))));
        };
        let (declared, wanted) = (fields[index].ty, std::any::type_name::<T>());
        if !T::reads(declared) {
            return Err(Diagnostic::error(format!("`{label}.{name}` is {declared}, not {wanted}")));
        }
        Ok(Self { owner, index, value: PhantomData })
    }
}

/// The kind called `name`, or an error that suggests the nearest.
pub fn kind_named(game: &Description, name: &str) -> Result<KindId, Diagnostic> {
    game.kind_id(name).ok_or_else(|| {
        Diagnostic::error(format!("the game has no kind `{name}`"))
            .help(suggestion(name, game.kinds.iter().map(|kind| kind.name.as_str())))
    })
}

/// A Rust type that a [`Slot`] can read: `bool`, `i64`, `f64` or `Text`.
pub trait FromValue: Sized {
    /// Whether fields declared as `ty` can be read as this type.
    fn reads(ty: Type) -> bool;
    /// The value, unless it is missing.
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! from_value {
    ($($target:ty: $declared:pat => $convert:expr;)+) => {$(
        impl FromValue for $target {
            fn reads(ty: Type) -> bool {
                matches!(ty, $declared)
            }

            #[inline]
            fn from_value(value: &Value) -> Option<Self> {
                $convert(value)
            }
        }
    )+};
}

from_value! {
    bool: Type::Bool => Value::as_bool;
    i64: Type::Int => Value::as_i64;
    f64: Type::Int | Type::Float => Value::as_f64;
    Text: Type::Text | Type::Entity => |value| Value::as_str(value).map(Text::from);
}
