//! A learnt model as a machine: zones and endings are its states, and blockers its variables.

use std::collections::BTreeMap;
use std::slice::from_ref;

use playproof_core::check::Probe;
use playproof_core::expr::Expr;
use playproof_lang::Column;
use playproof_protocol::Value;
use playproof_runner::recordings::spelling;
use playproof_solve::model::{Approach, Model, Passage, Switch};

use crate::machine::{Line, Machine, Slot, State, Transition, Variable};

const WON: &str = "game.won";
const OVER: &str = "game.over";

struct Builder<'a> {
    model: &'a Model,
    machine: Machine,
    zones: BTreeMap<&'a str, usize>,
    /// The variable of each blocker that has a field, and its value when the blocker is open.
    latches: BTreeMap<&'a str, (usize, bool)>,
    /// The variable for `near(id)`, of each entity that a property asks it of.
    nears: BTreeMap<&'a str, usize>,
}

fn quoted(id: &str) -> Value {
    Value::from(id)
}

fn walk([x, y, z]: [f64; 3]) -> Line {
    let [x, y, z] = [x, y, z].map(Value::from);
    Line::Plain(format!("reach({x}, {y}, {z})"))
}

fn probe(expr: Expr) -> Probe {
    Probe { name: Default::default(), site: None, expr }
}

fn is(variable: usize, value: bool) -> Expr {
    if value { Expr::Column(variable) } else { Expr::Not(Expr::Column(variable).into()) }
}

impl Machine {
    /// The machine of a learnt model, whose names have been checked. Of `near(id)`, `game.won` and
    /// `game.over` it follows those among `read`.
    pub fn learnt(model: &Model, read: &[Column]) -> Self {
        let zones = model.zones.iter().enumerate().map(|(place, it)| (&*it.id, place)).collect();
        let machine = Self { is_partial: !model.complete, ..Self::default() };
        let (latches, nears) = Default::default();
        let mut builder = Builder { model, machine, zones, latches, nears };
        let is_read = |name: &str| read.iter().any(|column| column.name == name);
        builder.add_zones();
        builder.add_nears(is_read);
        model.passages.iter().for_each(|passage| builder.add_passage(passage));
        model.switches.iter().for_each(|switch| builder.add_switch(switch));
        builder.add_visits();
        builder.add_endings(is_read);
        builder.machine.blind_spot = match () {
            () if is_read(OVER) => Some("the learnt model knows nothing of dying"),
            () if builder.nears.len() > 1 => {
                Some("the learnt model can't tell what is near at once")
            }
            () => None,
        };
        let slots = (0..builder.machine.variables.len()).map(Slot::Variable).collect();
        Self { slots, start: builder.zones[&*model.start], ..builder.machine }
    }
}

impl<'a> Builder<'a> {
    fn add_variable(&mut self, name: String, first: bool, truth: Option<String>) -> usize {
        let variable = Variable {
            name: name.into(),
            first: first.into(),
            truth: truth.map(Into::into),
            is_guess: false,
        };
        self.machine.variables.push(variable);
        self.machine.variables.len() - 1
    }

    /// A zone checks the blockers that border on it, since only those can always be seen from it.
    fn add_zones(&mut self) {
        let state = |id: &str| State { name: id.into(), lines: Vec::new() };
        self.machine.states = self.model.zones.iter().map(|zone| state(&zone.id)).collect();
        for blocker in &self.model.blockers {
            let Some(field) = &blocker.field else { continue };
            let [name, truth] = ["entity", "truth"]
                .map(|it| format!("{it}({}).{}", quoted(&blocker.id), spelling::name(field)));
            let first = blocker.starts_open == blocker.open_when;
            let variable = self.add_variable(name, first, Some(truth));
            self.machine.variables[variable].is_guess = !blocker.certain;
            self.latches.insert(&blocker.id, (variable, blocker.open_when));
            for zone in &blocker.zones {
                let look = Line::Look(quoted(&blocker.id), variable);
                self.machine.states[self.zones[&**zone]].lines.push(look);
            }
        }
    }

    fn add_nears(&mut self, is_read: impl Fn(&str) -> bool) {
        let Model { zones, blockers, switches, endings, .. } = self.model;
        let ids = (zones.iter().flat_map(|it| &it.entities).map(|it| &it.id))
            .chain(blockers.iter().map(|it| &it.id))
            .chain(switches.iter().map(|it| &it.id))
            .chain(endings.iter().map(|it| &it.id));
        for id in ids {
            let name = format!("near({})", quoted(id));
            if is_read(&name) && !self.nears.contains_key(&**id) {
                let variable = self.add_variable(name, false, None);
                self.nears.insert(id, variable);
            }
        }
    }

    /// Adds a transition that leaves the agent near these entities and no others.
    fn add(
        &mut self,
        name: String,
        (from, to): (usize, usize),
        near: &[String],
        lines: Vec<Line>,
    ) -> &mut Transition {
        let update = |(id, variable): (&&str, &usize)| {
            (*variable, probe(Expr::Constant(near.iter().any(|it| it == id).into())))
        };
        let updates = self.nears.iter().map(update).collect();
        let transition = Transition { name: name.into(), from, to, guard: None, updates, lines };
        self.machine.transitions.push_mut(transition)
    }

    /// The guard of a way past these blockers, unless one of them never opens.
    fn all_open(&self, blockers: &[String]) -> Option<Probe> {
        let is_open =
            |id: &String| self.latches.get(&**id).map(|&(variable, open)| is(variable, open));
        Some(probe(Expr::And(blockers.iter().map(is_open).collect::<Option<_>>()?)))
    }

    fn add_passage(&mut self, Passage { from, to, blockers, via }: &Passage) {
        let Some(guard) = self.all_open(blockers) else { return };
        let name = match blockers.is_empty() {
            true => format!("go to {to}"),
            false => format!("pass {}", blockers.join(" and ")),
        };
        let ends = (self.zones[&**from], self.zones[&**to]);
        self.add(name, ends, blockers, via.map(walk).into()).guard = Some(guard);
    }

    fn add_switch(&mut self, Switch { id, action, stands, flips, .. }: &Switch) {
        let variables: Vec<usize> =
            flips.iter().filter_map(|id| Some(self.latches.get(&**id)?.0)).collect();
        for stand in stands {
            let lines = match stand.at {
                None => vec![Line::Plain(format!("interact({})", quoted(id)))],
                Some(at) => {
                    vec![
                        walk(at),
                        Line::Plain(format!("do {}({})", spelling::name(action), quoted(id))),
                    ]
                }
            };
            let zone = self.zones[&*stand.zone];
            let transition = self.add(format!("operate {id}"), (zone, zone), from_ref(id), lines);
            transition.updates.extend(variables.iter().map(|it| (*it, probe(is(*it, false)))));
        }
    }

    fn add_visits(&mut self) {
        let Model { zones, blockers, endings, .. } = self.model;
        let held =
            zones.iter().flat_map(|zone| zone.entities.iter().map(move |it| (&it.id, &zone.id)));
        let bordering =
            blockers.iter().flat_map(|it| it.zones.iter().map(move |zone| (&it.id, zone)));
        for (id, zone) in held.chain(bordering) {
            if self.nears.contains_key(&**id) && endings.iter().all(|it| it.id != *id) {
                let lines =
                    [format!("reach({})", quoted(id)), format!("assert near({})", quoted(id))];
                let zone = self.zones[&**zone];
                self.add(
                    format!("reach {id}"),
                    (zone, zone),
                    from_ref(id),
                    lines.map(Line::Plain).into(),
                );
            }
        }
    }

    /// A model doesn't tell a win from a loss, so `game.won` is for the game to confirm.
    fn add_endings(&mut self, is_read: impl Fn(&str) -> bool) {
        let followed: Vec<_> = [OVER, WON].into_iter().filter(|it| is_read(it)).collect();
        let variables: Vec<_> =
            followed.into_iter().map(|it| self.add_variable(it.into(), false, None)).collect();
        let check = Line::Plain(format!("assert {}", if is_read(WON) { WON } else { OVER }));
        for ending in &self.model.endings {
            let (id, state) = (&ending.id, self.machine.states.len());
            self.machine.states.push(State { name: id.into(), lines: vec![check.clone()] });
            for Approach { zone, blockers } in &ending.approaches {
                let Some(guard) = self.all_open(blockers) else { continue };
                let lines = vec![Line::Plain(format!("reach({})", quoted(id)))];
                let transition = self.add(
                    format!("reach {id}"),
                    (self.zones[&**zone], state),
                    from_ref(id),
                    lines,
                );
                transition.guard = Some(guard);
                let done = |it: &usize| (*it, probe(Expr::Constant(true.into())));
                transition.updates.extend(variables.iter().map(done));
            }
        }
    }
}
