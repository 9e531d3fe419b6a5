//! `machine { ... }`: a state machine that a tester writes.

use playproof_core::finding::Site;
use playproof_protocol::Text;

use super::ast::{Block, Definition, Name, Property, Term};
use super::lexer::Kind;
use super::parser::Parser;
use crate::Result;

const PART_WORDS: [&str; 4] = ["var", "state", "transition", "property"];

#[derive(Debug)]
pub struct Machine {
    pub site: Site,
    pub variables: Vec<(Name, Term)>,
    pub states: Vec<Part>,
    pub transitions: Vec<Transition>,
    pub properties: Vec<Property>,
}

/// A state or a transition, with its statements.
#[derive(Debug)]
pub struct Part {
    pub name: Name,
    /// The goal that its statements become, if it has any.
    pub goal: Option<Text>,
    body: Block,
}

#[derive(Debug)]
pub struct Transition {
    pub part: Part,
    pub from: Vec<Name>,
    pub to: Option<Name>,
    pub guard: Option<Term>,
    pub updates: Vec<(Name, Term)>,
}

impl Machine {
    /// Turns each block into a goal that takes all the variables, for generated tests to call.
    pub fn take_goals(&mut self) -> Vec<Definition<Block>> {
        let params: Vec<Name> = self.variables.iter().map(|it| it.0.clone()).collect();
        let parts =
            self.states.iter_mut().chain(self.transitions.iter_mut().map(|it| &mut it.part));
        let goal = |part: &mut Part| {
            let name = Name { text: part.goal.clone()?, site: part.name.site.clone() };
            Some(Definition { name, params: params.clone(), body: std::mem::take(&mut part.body) })
        };
        parts.filter_map(goal).collect()
    }
}

impl Parser<'_> {
    /// What follows `machine`, which is at `site`.
    pub fn machine(&mut self, site: Site) -> Result<Machine> {
        let (variables, states, transitions, properties) = Default::default();
        let mut machine = Machine { site, variables, states, transitions, properties };
        self.skip_newline();
        let open = self.here();
        self.expect("{")?;
        self.skip_separators();
        while !matches!(self.peek(), "}" | "test" | "goal") && *self.kind() != Kind::End {
            if self.eat("var") {
                machine.variables.push(self.assignment()?);
            } else if self.eat("state") {
                let name = self.name("the state's name")?;
                machine.states.push(self.part(name, "in")?);
            } else if self.eat("transition") {
                machine.transitions.push(self.transition()?);
            } else if self.eat("property") {
                machine.properties.push(self.property()?);
            } else {
                return Err(
                    self.unexpected("`var`, `state`, `transition` or `property`", &PART_WORDS)
                );
            }
            self.end_statement()?;
            self.skip_separators();
        }
        self.close("}", &open).map(|()| machine)
    }

    fn part(&mut self, name: Name, verb: &str) -> Result<Part> {
        self.continue_before(|word| word == "{");
        let body = if self.peek() == "{" { self.block()? } else { Vec::new() };
        let goal = (!body.is_empty()).then(|| format!("{verb} {}", name.text).into());
        Ok(Part { name, goal, body })
    }

    fn transition(&mut self) -> Result<Transition> {
        let name = self.name("the transition's name")?;
        self.continue_before(|word| word == "from");
        self.expect("from")?;
        let from = self.list(|parser| parser.name("a state"))?;
        let to = self.clause("to", |parser| parser.name("a state"))?;
        let guard = self.clause("when", Self::term)?;
        let updates = self.clause("then", |parser| parser.list(Self::assignment))?;
        let part = self.part(name, "take")?;
        Ok(Transition { part, from, to, guard, updates: updates.unwrap_or_default() })
    }

    fn clause<T>(&mut self, word: &str, rest: fn(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.continue_before(|next| next == word);
        self.eat(word).then(|| rest(self)).transpose()
    }

    pub fn list<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            self.skip_newline();
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn assignment(&mut self) -> Result<(Name, Term)> {
        let name = self.new_name("a variable's name")?;
        self.expect("=")?;
        Ok((name, self.term()?))
    }
}
