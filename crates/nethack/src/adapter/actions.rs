//! The actions, and the keys that each one opens with.

use playproof::Command;
use playproof::game::{Action, Description, Param, Type};

use super::answers::Answers;
use super::scene::Scene;

const fn control(key: u8) -> u8 {
    key & 31
}

/// The actions whose one argument holds the answers to the game's questions, with their keys.
const ANSWERED: [(&str, u8); 24] = [
    ("apply", b'a'),
    ("cast", b'Z'),
    ("close", b'c'),
    ("drop", b'd'),
    ("eat", b'e'),
    ("engrave", b'E'),
    ("fire", b'f'),
    ("glance", b';'),
    ("kick", control(b'd')),
    ("open", b'o'),
    ("pay", b'p'),
    ("pick_up", b','),
    ("put_on", b'P'),
    ("quaff", b'q'),
    ("read", b'r'),
    ("remove", b'R'),
    ("take_off", b'T'),
    ("throw", b't'),
    ("wear", b'W'),
    ("wield", b'w'),
    ("zap", b'z'),
    ("wish", control(b'w')),
    ("create", control(b'g')),
    ("change_level", control(b'v')),
];

pub fn declare(game: &mut Description) {
    let number = |name: &str, least, most| Param::new(name, Type::Int).within(least, most);
    let text = |action: &str, name: &str| Action::new(action).param(Param::new(name, Type::Text));
    let offset = |name| number(name, -1.0, 1.0);
    game.add_action(Action::new("move").param(offset("dx")).param(offset("dz")));
    game.add_action(text("step", "toward"));
    game.add_action(text("attack", "toward"));
    game.add_action(Action::new("search").param(number("turns", 1.0, 200.0)));
    game.add_action(Action::new("up"));
    game.add_action(Action::new("down"));
    ANSWERED.iter().for_each(|(name, _)| game.add_action(text(name, "answers")));
    game.add_action(text("command", "name_and_answers"));
    game.add_action(text("type", "keys_and_answers"));
    game.add_action(Action::new("press").param(number("key", 1.0, 255.0)));
}

/// How to carry out one command.
pub enum Script {
    /// Press these keys, then answer the game until it wants the next command.
    Dialogue { keys: Vec<u8>, answers: Answers },
    /// Press this key, whatever the game is asking, and nothing more.
    Raw(u8),
}

/// The key for a step by this offset.
pub fn direction_key(dx: i64, dz: i64) -> u8 {
    b"ykuh.lbjn"[(3 * (dz.signum() + 1) + dx.signum() + 1) as usize]
}

/// The script of a command that fits the description. None waits a turn.
pub fn script(command: Option<&Command>, scene: &Scene) -> Result<Script, String> {
    let plain = |keys: &[u8]| Script::Dialogue { keys: keys.into(), answers: Answers::default() };
    let Some(command) = command else { return Ok(plain(b".")) };
    let number = |at: usize| command.args[at].as_i64().unwrap_or(0);
    let text = command.args.first().and_then(|it| it.as_str()).unwrap_or("");
    if !text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return Err(format!("only printable ASCII can be typed, and not {text:?}"));
    }
    let (first, rest) = text.split_once('|').unwrap_or((text, ""));
    let answered = |keys: &[u8], answers: &str| Script::Dialogue {
        keys: keys.into(),
        answers: Answers::parse(answers),
    };
    Ok(match command.action.as_str() {
        "move" => plain(&[direction_key(number(0), number(1))]),
        "step" => answered(&[scene.direction_key(first)?], rest),
        "attack" => answered(&[b'F', scene.direction_key(first)?], rest),
        "search" if number(0) == 1 => plain(b"s"),
        "search" => plain(format!("{}s", number(0)).as_bytes()),
        "up" => plain(b"<"),
        "down" => plain(b">"),
        "command" => answered(format!("#{first}\r").as_bytes(), rest),
        "type" => answered(first.as_bytes(), rest),
        // A wish that leaves it open is blessed or cursed by chance, which no test wants.
        "wish" if !["blessed", "cursed", "holy"].iter().any(|it| text.contains(it)) => {
            answered(&[control(b'w')], &format!("uncursed {text}"))
        }
        "press" => Script::Raw(number(0) as u8),
        other => match ANSWERED.iter().find(|(name, _)| *name == other) {
            Some((_, key)) => answered(&[*key], text),
            None => return Err(format!("there is no action `{other}`")),
        },
    })
}

/// The event that says what the hero set out to do.
pub fn intent(command: Option<&Command>) -> Option<&'static str> {
    match command.map(|command| command.action.as_str()) {
        None | Some("move" | "step" | "attack" | "search") => Some("walked"),
        Some("down") => Some("went_down"),
        Some("up") => Some("went_up"),
        Some(_) => None,
    }
}
