//! A grid game of keys and doors, and the brute force that knows its softlocks.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use playproof_core::random::Random;
use playproof_protocol::{
    Action, Cell, Command, Description, Diagonals, Frame, Game, GameError, Kind, KindId, Movement,
    Param, Snapshot, Tile, Type, When,
};

pub type Spot = (i32, i32);
const SIDES: [Spot; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

/// `@` is the start, `k` a key, `D` a door that uses one up, `X` the exit, `~` lava, and `v` a ledge
/// that can't be climbed northward.
#[derive(Clone)]
pub struct Level(BTreeMap<Spot, char>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    at: Spot,
    keys: u32,
    used: BTreeSet<Spot>,
}

impl Level {
    pub fn new(rows: &[&str]) -> Self {
        let row = |(z, row): (i32, &&str)| -> Vec<_> {
            (0..).zip(row.chars()).map(|(x, sign)| ((x, z), sign)).collect()
        };
        Self((0..).zip(rows).flat_map(row).collect())
    }

    pub fn random(seed: u64) -> Self {
        let mut signs: Vec<char> = "@XkkDDDD~v#######.......".chars().collect();
        Random::new(seed, 0).shuffle(&mut signs);
        Self((0..).zip(signs).map(|(place, sign)| ((place % 6, place / 6), sign)).collect())
    }

    pub fn start(&self) -> State {
        let at = *self.0.iter().find(|(_, sign)| **sign == '@').unwrap().0;
        State { at, keys: 0, used: BTreeSet::new() }
    }

    fn sign(&self, state: &State, spot: Spot) -> char {
        if state.used.contains(&spot) { '.' } else { *self.0.get(&spot).unwrap_or(&'#') }
    }

    fn is_over(&self, state: &State) -> bool {
        "X~".contains(self.0[&state.at])
    }

    pub fn play(&self, state: &mut State, command: &Command) {
        let beside = |(dx, dz): Spot| (state.at.0 + dx, state.at.1 + dz);
        match (command.action.as_str(), &command.args[..]) {
            ("move", [dx, dz]) => {
                let to = beside((dx.as_i64().unwrap() as i32, dz.as_i64().unwrap() as i32));
                let sign = self.sign(state, to);
                if !("#D".contains(sign) || (sign == 'v' && to.1 < state.at.1)) {
                    state.at = to;
                }
                if sign == 'k' {
                    state.keys += u32::from(state.used.insert(to));
                }
            }
            ("unlock", [id]) if state.keys > 0 => {
                let door =
                    SIDES.map(beside).into_iter().find(|it| Some(&*name(*it)) == id.as_str());
                if let Some(door) = door.filter(|door| self.sign(state, *door) == 'D') {
                    state.keys -= u32::from(state.used.insert(door));
                }
            }
            _ => {}
        }
    }

    /// Every state that can follow `start`, with the fewest moves to it.
    fn states_from(&self, start: State) -> BTreeMap<State, usize> {
        let (mut found, mut queue) = (BTreeMap::new(), VecDeque::from([(start, 0)]));
        while let Some((state, moves)) = queue.pop_front() {
            if found.contains_key(&state) {
                continue;
            }
            for (dx, dz) in SIDES.into_iter().filter(|_| !self.is_over(&state)) {
                let unlock = Command::new("unlock").arg(name((state.at.0 + dx, state.at.1 + dz)));
                for command in [Command::new("move").arg(dx).arg(dz), unlock] {
                    let mut next = state.clone();
                    self.play(&mut next, &command);
                    queue.push_back((next, moves + 1));
                }
            }
            found.insert(state, moves);
        }
        found
    }

    pub fn can_be_won_from(&self, state: &State) -> bool {
        self.states_from(state.clone()).keys().any(|it| self.0[&it.at] == 'X')
    }

    pub fn is_locked(&self, state: &State) -> bool {
        !self.is_over(state) && !self.can_be_won_from(state)
    }

    pub fn fewest_moves_to_a_lock(&self) -> Option<usize> {
        let states = self.states_from(self.start());
        states.into_iter().filter(|(state, _)| self.is_locked(state)).map(|it| it.1).min()
    }
}

fn name((x, z): Spot) -> String {
    format!("thing_{x}_{z}")
}

/// What makes a game's states harder to tell apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quirk {
    None,
    /// A field counts the steps, and the game is lost at this one.
    TimeLimit(u64),
    /// A field counts the commands, and so has no end of values.
    Odometer,
    /// At this step a key arrives, and nothing shows that it is on its way.
    KeyByPost(u64),
    /// An action takes any text, and one word gives a key.
    Password,
}

#[derive(Clone)]
pub struct Vault {
    description: Description,
    level: Level,
    quirk: Quirk,
    state: State,
    steps: u64,
    commands: u64,
}

impl Vault {
    pub fn new(level: &Level, quirk: Quirk, saves: bool) -> Self {
        let mut game = Description::new("vault");
        game.add_agent("player");
        game.add_agent_field("keys", Type::Int);
        game.add_game_field("count", Type::Int);
        let door = Kind::new("door").field("open", Type::Bool).operated_by("unlock");
        game.kinds = vec![
            Kind::new("key"),
            door.blocks(When::Unless("open".into())),
            Kind::new("ending").ends_game(When::Always),
        ];
        let offset = |name| Param::new(name, Type::Int);
        game.add_action(Action::new("move").param(offset("dx")).param(offset("dz")));
        game.add_action(Action::new("unlock").param(Param::new("door", Type::Entity)));
        if quirk == Quirk::Password {
            game.add_action(Action::new("say").param(Param::new("word", Type::Text)));
        }
        game.movement = Movement::Grid { action: "move".into(), diagonals: Diagonals::Never };
        (game.reach, game.saves, game.reusable) = (1.0, saves, true);
        game.shows_all_state = matches!(quirk, Quirk::None | Quirk::TimeLimit(_) | Quirk::Odometer);
        let (level, state) = (level.clone(), level.start());
        Self { description: game, level, quirk, state, steps: 0, commands: 0 }
    }

    fn show(&self, frame: &mut Frame) {
        let Self { level, state, .. } = self;
        let cell = |(x, z): Spot| Cell::new(x, 0, z);
        frame.won = level.0[&state.at] == 'X';
        frame.over = level.is_over(state) || self.quirk == Quirk::TimeLimit(self.steps);
        frame.fields.push(match self.quirk {
            Quirk::TimeLimit(_) => self.steps.into(),
            Quirk::Odometer => self.commands.into(),
            _ => 0.into(),
        });
        let seen = &mut frame.observations[0];
        seen.position = cell(state.at).into();
        seen.fields.push(state.keys.into());
        for (&spot, &sign) in &level.0 {
            let (is_used, at) = (state.used.contains(&spot), cell(spot));
            match sign {
                'k' if is_used => seen.destroyed.push(name(spot).into()),
                'k' => seen.entities.push(name(spot), KindId(0), at, []),
                'D' => seen.entities.push(name(spot), KindId(1), at, [is_used.into()]),
                'X' | '~' => seen.entities.push(name(spot), KindId(2), at, []),
                _ => {}
            }
            if self.steps == 0 {
                seen.tiles.push((at, if sign == '#' { Tile::WALL } else { Tile::FLOOR }));
            }
        }
    }
}

impl Game for Vault {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, _: u64, frame: &mut Frame) -> Result<(), GameError> {
        (self.state, self.steps, self.commands) = (self.level.start(), 0, 0);
        self.show(frame);
        Ok(())
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        self.steps += 1;
        self.state.keys += u32::from(self.quirk == Quirk::KeyByPost(self.steps));
        if let Some(command) = &commands[0] {
            self.commands += 1;
            self.level.play(&mut self.state, command);
            if *command == Command::new("say").arg("yes") {
                self.state.keys = 1;
            }
        }
        self.show(frame);
        Ok(())
    }

    fn save(&mut self) -> Result<Snapshot, GameError> {
        Ok(Snapshot::new((self.state.clone(), self.steps, self.commands)))
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), GameError> {
        (self.state, self.steps, self.commands) = snapshot.get::<(State, u64, u64)>()?.clone();
        Ok(())
    }
}
