use std::collections::BTreeSet;

use crate::{
    Action, Command, Controls, Field, Kind, KindId, Messaging, Param, Parameter, Text, Type, Value,
    When,
};

/// Everything a game declares about itself. Tests are checked against it before play starts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Description {
    /// The game's name.
    pub name: Text,
    /// The game's own version, for bug reports.
    pub version: Text,
    /// Who can be played. Commands and observations come in this order.
    pub agents: Vec<Player>,
    /// The fields of `me`. Its position is always there as `x`, `y` and `z`.
    pub agent_fields: Vec<Field>,
    /// The fields of `game`, besides `over`, `won`, `step` and `time`.
    pub game_fields: Vec<Field>,
    /// The kinds of entity.
    pub kinds: Vec<Kind>,
    /// What agents can do. Waiting needs no action.
    pub actions: Vec<Action>,
    /// The names of the events that frames may carry.
    pub events: Vec<Text>,
    /// How agents get about.
    pub movement: Movement,
    /// The distance within which an entity is `near` and can be operated.
    pub reach: f64,
    /// Whether the game fills [`Frame::truth`](crate::Frame::truth).
    pub reveals_truth: bool,
    /// Whether the game implements [`save`](crate::Game::save) and
    /// [`restore`](crate::Game::restore).
    pub saves: bool,
    /// What a `game` line or `--set` may set.
    pub parameters: Vec<Parameter>,
    /// Whether the game implements [`screenshot`](crate::Game::screenshot).
    pub screenshots: bool,
    /// Whether the game runs on between steps, so that no two runs are alike.
    pub real_time: bool,
    /// Whether a reset leaves no trace of earlier play, so that one process can play many episodes.
    pub reusable: bool,
    /// Whether the game answers the protocol's `end`. [`serve`](crate::serve) always declares it.
    pub ends: bool,
    /// Whether the game promises plain wiring, so that a search can prove a goal unreachable without
    /// playing every state. Operating an entity changes a field of its own and flips the same
    /// true-or-false fields each time, or is refused and does nothing. Nothing else changes the
    /// ground or what blocks it, and the game is won only by touching something that ends it.
    pub wired: bool,
    /// Whether the game promises that each frame shows all its state: two moments at which an agent
    /// observes the same position, fields, entities and tiles play on alike. There is then no hidden
    /// timer, count or random generator, and a search can prove a goal unreachable.
    pub shows_all_state: bool,
    /// How many snapshots it can hold at once, if they are costly. Other moments are replayed.
    pub most_snapshots: Option<usize>,
    /// What says that it is played by its inputs.
    pub controls: Option<Controls>,
    /// Whether the agent has a position only while its field `present` is true.
    pub body_comes_and_goes: bool,
    /// Whether the game implements [`skip`](crate::Game::skip).
    pub skips: bool,
    /// How its agents' messages are carried, if it is a multi-agent system that exposes them.
    pub messaging: Option<Messaging>,
    /// Whether its process can be given other parameters between episodes, which saves starting
    /// another. [`serve`](crate::serve) then makes the game anew.
    pub configurable: bool,
}

/// An agent that tests can play.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// The id that the `agent` option uses.
    pub id: Text,
}

/// How agents get about. The named action takes `(dx, dz)`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Movement {
    /// They don't, or only through the game's own actions.
    None,
    /// Cell by cell, over the tiles that observations carry. `dx` and `dz` are -1, 0 or 1.
    Grid {
        /// The action that moves one cell.
        action: Text,
        /// Whether an agent can move diagonally.
        diagonals: Diagonals,
    },
    /// Freely, over the polygons that observations carry. `(dx, dz)` is a joystick: a vector of
    /// length at most 1, along the world's axes.
    Mesh {
        /// The action that moves.
        action: Text,
        /// How far a vector of length 1 moves an agent in one step, once it is up to speed.
        speed: f64,
        /// Half an agent's width.
        radius: f64,
        /// Whether the polygons already stop `radius` short of the walls, as baked meshes do.
        shrunk: bool,
        /// How far an agent sees the ground. With a distance, the game may send its whole mesh at
        /// once, and agents know only the parts they have seen. With none, they know all they get.
        sight: Option<f64>,
    },
    /// Freely, with no map: agents learn where they can walk by trying. `(dx, dz)` is a joystick,
    /// as for a mesh.
    Free {
        /// The action that moves.
        action: Text,
        /// How far a vector of length 1 moves an agent in one step, once it is up to speed.
        speed: f64,
        /// Half an agent's width.
        radius: f64,
        /// The distance within which an agent is sure to notice an entity that nothing hides.
        sight: f64,
    },
}

impl Movement {
    /// The action that moves an agent, if there is one.
    pub fn action(&self) -> Option<&Text> {
        match self {
            Self::None => None,
            Self::Grid { action, .. } | Self::Mesh { action, .. } | Self::Free { action, .. } => {
                Some(action)
            }
        }
    }

    fn check_distances(&self) -> Result<(), String> {
        let (speed, radius, sight) = match *self {
            Self::None | Self::Grid { .. } => return Ok(()),
            Self::Mesh { speed, radius, sight, .. } => (speed, radius, sight),
            Self::Free { speed, radius, sight, .. } => (speed, radius, Some(sight)),
        };
        for (name, distance) in [("speed", Some(speed)), ("sight", sight)] {
            if let Some(distance) = distance.filter(|it| !(it.is_finite() && *it > 0.0)) {
                return Err(format!("movement's {name} is {distance}, but must be above 0"));
            }
        }
        if !(radius.is_finite() && radius >= 0.0) {
            return Err(format!("movement's radius is {radius}, but must be a distance"));
        }
        Ok(())
    }
}

/// The rule for diagonal moves on a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Diagonals {
    /// Four directions only.
    Never,
    /// Eight directions, where both cells beside the diagonal are free.
    NoCornerCutting,
    /// Eight directions, whatever is beside the diagonal.
    Always,
}

impl Description {
    /// A game with nothing declared yet.
    pub fn new(name: impl Into<Text>) -> Self {
        Self {
            name: name.into(),
            version: Text::default(),
            agents: Vec::new(),
            agent_fields: Vec::new(),
            game_fields: Vec::new(),
            kinds: Vec::new(),
            actions: Vec::new(),
            events: Vec::new(),
            movement: Movement::None,
            reach: 1.5,
            reveals_truth: false,
            saves: false,
            parameters: Vec::new(),
            screenshots: false,
            real_time: false,
            reusable: false,
            ends: false,
            wired: false,
            shows_all_state: false,
            most_snapshots: None,
            controls: None,
            body_comes_and_goes: false,
            skips: false,
            messaging: None,
            configurable: false,
        }
    }

    /// Declares an agent.
    pub fn add_agent(&mut self, id: impl Into<Text>) {
        self.agents.push(Player { id: id.into() });
    }

    /// Declares the next field of `me`.
    pub fn add_agent_field(&mut self, name: impl Into<Text>, ty: Type) {
        self.agent_fields.push(Field::new(name, ty));
    }

    /// Declares the next field of `game`.
    pub fn add_game_field(&mut self, name: impl Into<Text>, ty: Type) {
        self.game_fields.push(Field::new(name, ty));
    }

    /// Declares a kind, and gives the id that observations name it by.
    pub fn add_kind(&mut self, kind: Kind) -> KindId {
        self.kinds.push(kind);
        KindId(self.kinds.len() - 1)
    }

    /// Declares an action.
    pub fn add_action(&mut self, action: Action) {
        self.actions.push(action);
    }

    /// Declares something that tests may set, and the value it has if they don't.
    pub fn add_parameter(&mut self, param: Param, default: impl Into<Value>) {
        self.parameters.push(Parameter { param, default: default.into() });
    }

    /// The parameter with this name.
    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.param.name == name)
    }

    /// The kind with this name.
    pub fn kind_id(&self, name: &str) -> Option<KindId> {
        self.kinds.iter().position(|kind| kind.name == name).map(KindId)
    }

    /// The action with this name.
    pub fn action(&self, name: &str) -> Option<&Action> {
        self.actions.iter().find(|action| action.name == name)
    }

    /// Says why the game can't take `command`, if it can't.
    pub fn check_command(&self, command: &Command) -> Result<(), String> {
        let name = &command.action;
        let action = self.action(name).ok_or_else(|| format!("the game has no action `{name}`"))?;
        if action.params.len() != command.args.len() {
            let (wanted, given) = (action.params.len(), command.args.len());
            return Err(format!("`{name}` takes {wanted} argument(s), not {given}"));
        }
        let mut pairs = action.params.iter().zip(&command.args);
        pairs
            .try_for_each(|(param, arg)| param.check(arg).map_err(|why| format!("`{name}`: {why}")))
    }

    /// Whether it is played with a headset and two controllers.
    pub fn is_xr(&self) -> bool {
        self.controls.is_some_and(|controls| controls.xr)
    }

    /// Says what is inconsistent in the description, if anything is.
    pub fn validate(&self) -> Result<(), String> {
        fn names(fields: &[Field]) -> impl Iterator<Item = &Text> {
            fields.iter().map(|field| &field.name)
        }
        if self.agents.is_empty() {
            return Err("the game declares no agent".into());
        }
        if self.reach.is_nan() || self.reach < 0.0 {
            return Err(format!("reach is {}, but must be a distance", self.reach));
        }
        distinct("agent", self.agents.iter().map(|agent| &agent.id))?;
        distinct("agent field", names(&self.agent_fields))?;
        distinct("game field", names(&self.game_fields))?;
        distinct("kind", self.kinds.iter().map(|kind| &kind.name))?;
        distinct("action", self.actions.iter().map(|action| &action.name))?;
        distinct("parameter", self.parameters.iter().map(|parameter| &parameter.param.name))?;
        distinct("participant", self.messaging.iter().flat_map(|it| &it.participants))?;
        not_built_in("agent", &self.agent_fields, &["x", "y", "z"])?;
        not_built_in("game", &self.game_fields, &["over", "won", "step", "time"])?;
        for Parameter { param, default } in &self.parameters {
            if !default.is_missing() {
                param.check(default).map_err(|why| format!("a default doesn't fit: {why}"))?;
            }
        }
        if let Some(action) = self.movement.action() {
            self.needs_action("movement", action, 2)?;
        }
        self.movement.check_distances()?;
        let present = Field::new(crate::PRESENT_FIELD, Type::Bool);
        if self.body_comes_and_goes && !self.agent_fields.contains(&present) {
            return Err("`body` needs the true-or-false agent field `present`".into());
        }
        if self.is_xr() {
            self.check_poses()?;
        }
        for kind in &self.kinds {
            let owner = format!("kind `{}`", kind.name);
            distinct(&format!("field of {owner}:"), names(&kind.fields))?;
            not_built_in(&owner, &kind.fields, &["x", "y", "z"])?;
            if let Some(action) = &kind.operated_by {
                self.needs_action(&owner, action, 1)?;
            }
            distinct(&format!("kind that {owner} extends:"), kind.extends.iter())?;
            let is_wrong = |name: &&Text| **name == kind.name || self.kind_id(name).is_none();
            if let Some(name) = kind.extends.iter().find(is_wrong) {
                return Err(format!("{owner} extends `{name}`, which is no other declared kind"));
            }
            for when in [&kind.blocks, &kind.ends_game, &kind.has_position] {
                if let When::If(name) | When::Unless(name) = when
                    && !kind.fields.contains(&Field::new(name.clone(), Type::Bool))
                {
                    return Err(format!("{owner} has no true-or-false field `{name}`"));
                }
            }
        }
        Ok(())
    }

    fn check_poses(&self) -> Result<(), String> {
        let parts = ["x", "y", "z", "yaw", "pitch", "moving", "target", "distance"];
        let all = crate::POSES.iter().flat_map(|pose| parts.map(|part| format!("{pose}.{part}")));
        let mut all = all.chain(["left.squeeze".into(), "right.squeeze".into()]);
        if let Some(name) = all.find(|name| self.agent_fields.iter().all(|it| it.name != *name)) {
            return Err(format!("`xr` needs the agent field `{name}`"));
        }
        let actions =
            [("move", 4), ("aim", 4), ("rest", 1), ("stick", 3), ("hold", 1), ("let_go", 1)];
        actions.into_iter().try_for_each(|(name, count)| self.needs_action("`xr`", name, count))
    }

    fn needs_action(&self, user: &str, name: &str, arguments: usize) -> Result<(), String> {
        match self.action(name) {
            Some(action) if action.params.len() == arguments => Ok(()),
            Some(_) => Err(format!("{user} needs `{name}` to take {arguments} argument(s)")),
            None => Err(format!("{user} names the action `{name}`, which is not declared")),
        }
    }
}

/// A test that read such a field would get the built-in one, and check the wrong thing.
fn not_built_in(owner: &str, fields: &[Field], built_in: &[&str]) -> Result<(), String> {
    match fields.iter().find(|field| built_in.contains(&field.name.as_str())) {
        Some(Field { name, .. }) => {
            Err(format!("the {owner} field `{name}` is built in: give yours another name"))
        }
        None => Ok(()),
    }
}

fn distinct<'a>(what: &str, mut names: impl Iterator<Item = &'a Text>) -> Result<(), String> {
    let mut seen = BTreeSet::new();
    match names.find(|name| !seen.insert(*name)) {
        Some(name) => Err(format!("{what} `{name}` is declared twice")),
        None => Ok(()),
    }
}
