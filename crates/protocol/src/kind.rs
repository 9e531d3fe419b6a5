use crate::{Field, Text, Type};

/// A kind's place in [`Description::kinds`](crate::Description::kinds).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct KindId(pub usize);

/// A kind of entity. Built-in goals know only what is declared here.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Kind {
    /// The name that `entities(...)` uses.
    pub name: Text,
    /// The fields of each entity of this kind.
    pub fields: Vec<Field>,
    /// The action that operates one. Its only argument is the entity's id.
    pub operated_by: Option<Text>,
    /// When an agent can't walk through one.
    pub blocks: When,
    /// When touching one ends the game, so that agents don't do it in passing.
    pub ends_game: When,
    /// How much agents should keep away.
    pub hazard: Option<Hazard>,
    /// Whether one can change its position.
    pub moves: bool,
    /// When one has a position. Otherwise its `x`, `y` and `z` are missing.
    pub has_position: When,
    /// Every wider kind whose `entities(...)` includes this one: its parents, and theirs too.
    pub extends: Vec<Text>,
}

impl Kind {
    /// Declares a kind that is inert, harmless and can be walked over.
    pub fn new(name: impl Into<Text>) -> Self {
        Self {
            name: name.into(),
            fields: Vec::new(),
            operated_by: None,
            blocks: When::Never,
            ends_game: When::Never,
            hazard: None,
            moves: false,
            has_position: When::Always,
            extends: Vec::new(),
        }
    }

    /// Adds a field.
    pub fn field(mut self, name: impl Into<Text>, ty: Type) -> Self {
        self.fields.push(Field::new(name, ty));
        self
    }

    /// Names the action that operates one.
    pub fn operated_by(mut self, action: impl Into<Text>) -> Self {
        self.operated_by = Some(action.into());
        self
    }

    /// Says when one is in the way.
    pub fn blocks(mut self, when: When) -> Self {
        self.blocks = when;
        self
    }

    /// Says when touching one ends the game.
    pub fn ends_game(mut self, when: When) -> Self {
        self.ends_game = when;
        self
    }

    /// Makes each step within `radius` of one worth `cost` extra steps to avoid.
    pub fn hurts(mut self, cost: f64, radius: f64) -> Self {
        self.hazard = Some(Hazard { cost, radius });
        self
    }

    /// Says that one can change its position.
    pub fn moves(mut self) -> Self {
        self.moves = true;
        self
    }
}

/// A condition on one entity.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum When {
    /// For no entity.
    Never,
    /// For every entity.
    Always,
    /// While this field is true.
    If(Text),
    /// While this field is not true.
    Unless(Text),
}

/// How much agents should keep away from an entity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hazard {
    /// The extra steps that are worth walking to avoid one step near it.
    pub cost: f64,
    /// How far the danger reaches. 0 is the entity's own place.
    pub radius: f64,
}
