use playproof_lab::Lab;
use playproof_protocol::{Cell, Command, Description, Frame, Game, GameError, When};

/// `lab`, except that whatever moves is solid. Two agents that go for one cell both stay put.
pub struct Crowded {
    lab: Lab,
    description: Description,
    agents: Vec<Cell>,
    taken: Vec<Cell>,
}

pub fn crowded(links: &str, rows: &[&str]) -> Crowded {
    let lab = super::lab(links, rows);
    let mut description = lab.describe().clone();
    for kind in description.kinds.iter_mut().filter(|kind| kind.moves) {
        kind.blocks = When::Always;
    }
    Crowded { lab, description, agents: Vec::new(), taken: Vec::new() }
}

impl Crowded {
    fn note(&mut self, frame: &Frame) {
        self.agents = frame.observations.iter().map(|seen| seen.position.cell()).collect();
        let entities = frame.observations.iter().flat_map(|seen| seen.entities.iter());
        let movers = entities.filter(|entity| self.description.kinds[entity.kind.0].moves);
        self.taken = movers.map(|entity| entity.position.cell()).collect();
    }
}

impl Game for Crowded {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.lab.reset(seed, frame).map(|()| self.note(frame))
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        let end = |(command, from): (&Option<Command>, &Cell)| {
            let offset = |axis: usize| Some(command.as_ref()?.args.get(axis)?.as_i64()? as i32);
            Some(Cell::new(from.x + offset(0)?, from.y, from.z + offset(1)?))
        };
        let ends: Vec<Option<Cell>> = commands.iter().zip(&self.agents).map(end).collect();
        let is_free = |end: Cell| {
            !self.taken.contains(&end) && ends.iter().filter(|it| **it == Some(end)).count() == 1
        };
        let allowed = commands
            .iter()
            .zip(&ends)
            .map(|(it, end)| it.clone().filter(|_| end.is_none_or(is_free)));
        self.lab.step(&allowed.collect::<Vec<_>>(), frame).map(|()| self.note(frame))
    }
}
