//! The objects in a cell: `symbol [">" direction] ["#" colour] ["^" id]`, joined by `:`.

use playproof_input::{Diagnostic, suggestion};
use playproof_protocol::Direction;

use crate::things::{Colour, Sort};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Symbol {
    Wall,
    Floor,
    Ramp,
    Decoration,
    OpenDoor,
    ColourButton,
    Thing(Sort),
}

const SYMBOLS: [(&str, Symbol); 26] = [
    ("w", Symbol::Wall),
    ("f", Symbol::Floor),
    ("r", Symbol::Ramp),
    ("a", Symbol::Thing(Sort::Agent)),
    ("b", Symbol::Thing(Sort::Button)),
    ("cb", Symbol::ColourButton),
    ("d", Symbol::Thing(Sort::Door)),
    ("od", Symbol::OpenDoor),
    ("cs", Symbol::Thing(Sort::Screen)),
    ("g", Symbol::Thing(Sort::Flag)),
    ("dhf", Symbol::Thing(Sort::Fire)),
    ("m", Symbol::Thing(Sort::Monster)),
    ("npc", Symbol::Thing(Sort::Npc)),
    ("npc3", Symbol::Thing(Sort::Npc)),
    ("npc5", Symbol::Thing(Sort::Npc)),
    ("ng", Symbol::Thing(Sort::Waypoint)),
    ("t", Symbol::Thing(Sort::Table)),
    ("c", Symbol::Thing(Sort::Chair)),
    ("bc", Symbol::Thing(Sort::Bookcase)),
    ("p2", Symbol::Thing(Sort::Desk)),
    ("wf", Symbol::Wall),
    ("ce", Symbol::Wall),
    ("cl", Symbol::Wall),
    ("p", Symbol::Decoration),
    ("p3", Symbol::Decoration),
    ("dhn", Symbol::Decoration),
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Object<'a> {
    pub symbol: Symbol,
    pub direction: Direction,
    pub colour: Option<Colour>,
    pub id: Option<&'a str>,
}

/// The text of each object in a cell.
pub(super) fn parts(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(':').map(str::trim).filter(|part| !part.is_empty())
}

/// The symbol that an object's text starts with, whatever follows it.
pub(super) fn symbol(object: &str) -> Option<Symbol> {
    let name = object.split(['>', '#', '^']).next()?.trim_end();
    SYMBOLS.iter().find(|(known, _)| *known == name).map(|(_, symbol)| *symbol)
}

pub(super) fn parse(text: &str) -> Result<Object<'_>, Diagnostic> {
    let (rest, id) = cut(text, '^');
    let (rest, colour) = cut(rest, '#');
    let (name, direction) = cut(rest, '>');
    let symbol = symbol(name).ok_or_else(|| match name {
        "" => Diagnostic::error(format!("`{text}` has no symbol")).help(FORM),
        _ => Diagnostic::error(format!("unknown symbol `{name}`"))
            .help(suggestion(name, SYMBOLS.map(|(known, _)| known))),
    })?;
    Ok(Object {
        symbol,
        direction: direction.map_or(Ok(Direction::West), parse_direction)?,
        colour: colour.map(parse_colour).transpose()?,
        id: id.map(check_id).transpose()?,
    })
}

const FORM: &str = "an object is written symbol>direction#colour^id, in that order";

fn cut(text: &str, mark: char) -> (&str, Option<&str>) {
    text.split_once(mark).map_or((text, None), |(head, tail)| (head.trim(), Some(tail.trim())))
}

fn parse_direction(text: &str) -> Result<Direction, Diagnostic> {
    match text {
        "e" => Ok(Direction::East),
        "s" => Ok(Direction::South),
        "w" => Ok(Direction::West),
        "n" => Ok(Direction::North),
        _ => Err(Diagnostic::error(format!("`{text}` is not a direction"))
            .help("write `n`, `e`, `s` or `w`")),
    }
}

fn parse_colour(text: &str) -> Result<Colour, Diagnostic> {
    match u32::from_str_radix(text, 16).map(u32::to_be_bytes) {
        Ok([_, red, green, blue]) if text.len() == 6 && !text.starts_with('+') => {
            Ok(Colour([red, green, blue]))
        }
        _ => Err(Diagnostic::error(format!("`#{text}` is not a colour"))
            .help("write six hexadecimal digits, such as `#00FF00`")),
    }
}

fn check_id(id: &str) -> Result<&str, Diagnostic> {
    match id.chars().find(|c| matches!(c, '>' | '#' | '^' | '"') || c.is_control()) {
        Some(mark) => Err(Diagnostic::error(format!("the id `{id}` holds `{mark}`")).help(FORM)),
        None if id.is_empty() => Err(Diagnostic::error("there is no id after `^`")),
        None => Ok(id),
    }
}
