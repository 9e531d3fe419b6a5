//! A platformer as an engine would show it: a title screen, held keys, and many noisy variables.

mod level;

use std::sync::Arc;

use playproof_protocol::*;

pub use level::Level;
use level::{Hero, SIZE, is_on};

/// What a death does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Death {
    EndsTheGame,
    Respawns,
    ShowsAScreen,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub death: Death,
    /// For left, right and jump.
    pub keys: [&'static str; 3],
    /// Whether the key, the door and the coins are entities.
    pub has_sprites: bool,
    pub saves: bool,
    /// Whether the door opens only to the key `k`.
    pub has_handle: bool,
}

impl Options {
    pub fn varied(seed: u64) -> Self {
        Self {
            death: [Death::EndsTheGame, Death::Respawns, Death::ShowsAScreen]
                [(seed / 4) as usize % 3],
            keys: if seed % 5 == 4 { ["j", "l", "i"] } else { ["left", "right", "space"] },
            has_sprites: seed % 7 != 6,
            saves: true,
            has_handle: false,
        }
    }
}

#[derive(Clone, Default)]
struct State {
    screen: &'static str,
    hero: Hero,
    facing: f64,
    has_key: bool,
    coins: Vec<bool>,
    falls: u32,
    frames: u64,
    was_pausing: bool,
}

pub struct Platformer {
    description: Description,
    level: Level,
    options: Options,
    state: State,
    /// How often it was reset or restored.
    pub returns: u64,
}

impl Platformer {
    pub fn new(level: Level, options: Options) -> Self {
        let mut description = Description::new("platformer");
        description.add_agent("player");
        description.add_agent_field(PRESENT_FIELD, Type::Bool);
        SIZE_FIELDS[..2].iter().for_each(|name| description.add_agent_field(*name, Type::Float));
        description.add_kind(Kind::new("sprite").moves());
        description.add_action(Action::new(KEYS_ACTION).param(Param::new("names", Type::Text)));
        (description.controls, description.body_comes_and_goes) =
            (Some(Controls::new(View::Flat)), true);
        (description.saves, description.reusable, description.reach) = (options.saves, true, 1.0);
        Self { description, level, options, state: State::default(), returns: 0 }
    }

    fn play(&mut self, is_down: impl Fn(&str) -> bool) {
        let (state, [left, right, jump]) = (&mut self.state, self.options.keys);
        state.frames += 1;
        let pauses = is_down("o") && !state.was_pausing;
        state.was_pausing = is_down("o");
        match state.screen {
            _ if is_down("escape") => state.screen = "quit",
            "title" | "dead" if is_down("return") => {
                (state.screen, state.hero, state.has_key) = ("play", self.level.hero(), false);
            }
            "play" if pauses => state.screen = "pause",
            "pause" if pauses => state.screen = "play",
            "play" => {
                let steer = f64::from(is_down(right)) - f64::from(is_down(left));
                state.facing = if steer == 0.0 { state.facing } else { steer };
                let lives = self.level.advance(&mut state.hero, steer, is_down(jump));
                let at = state.hero.at;
                state.has_key |= is_on(at, self.level.key);
                state
                    .coins
                    .iter_mut()
                    .zip(&self.level.coins)
                    .for_each(|(taken, coin)| *taken |= is_on(at, *coin));
                match self.options.death {
                    Death::EndsTheGame if !lives => state.screen = "quit",
                    Death::Respawns if !lives => {
                        (state.hero, state.falls) = (self.level.hero(), state.falls + 1)
                    }
                    Death::ShowsAScreen if !lives => state.screen = "dead",
                    _ if state.has_key
                        && is_on(at, self.level.door)
                        && (is_down("k") || !self.options.has_handle) =>
                    {
                        state.screen = "won";
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn show(&self, frame: &mut Frame) {
        let (state, level) = (&self.state, &self.level);
        (frame.won, frame.over) = (state.screen == "won", state.screen == "quit");
        frame.time = Some(state.frames as f64 / 60.0);
        let (seen, is_present) = (&mut frame.observations[0], state.screen != "title");
        let point = |[x, y]: [f64; 2]| Point::new(x, y, 0.0);
        seen.position = point(state.hero.at);
        seen.fields.extend([is_present.into(), SIZE[0].into(), SIZE[1].into()]);
        if is_present && self.options.has_sprites {
            let bird = [200.0 + (state.frames as f64 / 20.0).sin() * 90.0, 60.0];
            let things = [
                ("Bird", bird, false),
                ("Blob", state.hero.at, false),
                ("Gem", level.key, state.has_key),
                ("Arch", level.door, false),
            ];
            let coins = level.coins.iter().zip(&state.coins).enumerate();
            let coins =
                coins.map(|(place, (at, is_gone))| (format!("Coin_{place}"), *at, *is_gone));
            for (id, at, is_gone) in things
                .map(|(id, at, is_gone)| (id.to_owned(), at, is_gone))
                .into_iter()
                .chain(coins)
            {
                match is_gone {
                    true => seen.destroyed.push(id.into()),
                    false => {
                        seen.entities.push_sized(id, KindId(0), point(at), point([20.0, 20.0]), [])
                    }
                }
            }
        }
        frame.insight = frame.wants_insight.then(|| Arc::new(self.insight()));
    }

    fn insight(&self) -> Insight {
        let (state, mut insight) = (&self.state, Insight::default());
        let others = ["escape", "o", "return", "m", "k"];
        insight.keys =
            others.iter().chain(&self.options.keys).map(|key| Text::from(*key)).collect();
        let values: [(&str, Value); 13] = [
            ("screen", state.screen.into()),
            ("px", state.hero.at[0].into()),
            ("py", state.hero.at[1].into()),
            ("mx", state.hero.velocity[0].into()),
            ("my", state.hero.velocity[1].into()),
            ("grounded", state.hero.on_ground.into()),
            ("spare", state.hero.jumps_left.into()),
            ("facing", state.facing.into()),
            ("carrying", state.has_key.into()),
            ("points", (10 * state.coins.iter().filter(|it| **it).count()).into()),
            ("falls", state.falls.into()),
            ("seconds", (state.frames / 60).into()),
            ("blink", (state.frames % 50 < 25).into()),
        ];
        insight.values = values.map(|(name, value)| (name.into(), value)).into();
        insight
    }
}

impl Game for Platformer {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, _seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.state = State {
            screen: "title",
            coins: vec![false; self.level.coins.len()],
            ..State::default()
        };
        self.returns += 1;
        self.show(frame);
        Ok(())
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        let keys = commands[0].as_ref().and_then(|it| it.args[0].as_str()).unwrap_or("");
        self.play(|key| keys.split(' ').any(|down| down == key));
        self.show(frame);
        Ok(())
    }

    fn save(&mut self) -> Result<Snapshot, GameError> {
        Ok(Snapshot::new(self.state.clone()))
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), GameError> {
        (self.state, self.returns) = (snapshot.get::<State>()?.clone(), self.returns + 1);
        Ok(())
    }
}
