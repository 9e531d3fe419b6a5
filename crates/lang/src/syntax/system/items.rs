//! Oracles, the goal model, and cases in plain text, at the top level of a file.

use std::sync::Arc;

use playproof_mas::goals::coverage::ManualCase;
use playproof_mas::interaction::{DEFAULT_WITHIN, Role, Written};
use playproof_monitor::Bounds;

use super::super::ast::{
    Item, Name, Prefix, Property, Statement, StatementKind, Term, TermKind, TermNode, Test,
};
use super::super::parser::Parser;
use super::SystemItem;
use crate::script::{count, text_literal};
use crate::{Result, error_at};

pub const SYSTEM_ITEMS: [&str; 6] =
    ["ontology", "protocol", "forbid", "constraint", "goals", "manual"];

impl Parser<'_> {
    pub fn system_item(&mut self) -> Result<Item> {
        let start = self.here();
        Ok(Item::System(match self.one_of(&SYSTEM_ITEMS)? {
            "ontology" => SystemItem::Ontology(self.string("a path")?),
            "goals" => SystemItem::Goals(self.string("a path")?),
            "protocol" => SystemItem::Protocol(self.protocol()?, self.since(&start)),
            "forbid" => SystemItem::Forbid(self.call("`deadlock`, `livelock` or `flood`")?),
            "constraint" => self.constraint()?,
            _ => return self.manual(),
        }))
    }

    fn protocol(&mut self) -> Result<Written> {
        let name = self.string("the protocol's name")?;
        let (moves, ends, limits, contents, same) = Default::default();
        let mut it = Written { name, within: DEFAULT_WITHIN, moves, ends, limits, contents, same };
        for (key, term) in self.options()? {
            if key.text != "within" {
                return Err(error_at(&key.site, "the only option of a protocol is `within`"));
            }
            it.within = count(&term)?;
        }
        self.continue_before(|word| word == "{");
        if self.peek() == "{" {
            self.members(|parser| parser.protocol_line(&mut it))?;
        }
        Ok(it)
    }

    fn protocol_line(&mut self, it: &mut Written) -> Result<()> {
        if self.peek_at(1) == ":" {
            let from = self.name("a state")?;
            self.advance();
            let is_initiator = self.one_of(&["initiator", "participant"])? == "initiator";
            let role = if is_initiator { Role::Initiator } else { Role::Participant };
            let said = self.several(Self::performative)?;
            self.expect("to")?;
            let to = self.name("a state")?;
            it.moves
                .extend(said.into_iter().map(|said| (from.clone(), role, said.text, to.clone())));
            return Ok(());
        }
        let hint = "a move is written `STATE: initiator request to STATE`";
        match self.one_of(&["end", "within", "content", "same"]).map_err(|it| it.help(hint))? {
            "end" => it.ends.extend(self.several(|it| it.name("a state"))?),
            "same" => it.same.extend(self.several(|it| it.name("a field"))?),
            "within" => {
                let state = self.name("a state")?;
                self.expect(":")?;
                it.limits.push((state, count(&self.term()?)?));
            }
            _ => {
                let said = self.performative()?;
                if it.contents.iter().any(|(other, _)| other.text == said.text) {
                    return Err(error_at(
                        &said.site,
                        format!("the content of `{}` is given twice", said.text),
                    ));
                }
                self.expect(":")?;
                it.contents.push((said, self.several(|it| it.name("a concept"))?));
            }
        }
        Ok(())
    }

    /// Each clause becomes a property, about the first step of the activity, every step of it, or
    /// the first step after it.
    fn constraint(&mut self) -> Result<SystemItem> {
        let name = self.string("the constraint's name")?;
        let each = self.eat("for").then(|| self.each()).transpose()?;
        self.expect("during")?;
        let (during, head) = (self.term()?, self.since(&name.site));
        let mut clauses = Vec::new();
        self.members(|parser| {
            let (start, word) = (parser.here(), parser.one_of(&["pre", "invariant", "post"])?);
            let (condition, site) = (parser.term()?, parser.since(&start));
            let node = |kind| -> Term { Arc::new(TermNode { kind, site: condition.site.clone() }) };
            let prefixed = |prefix, term: Term| node(TermKind::Prefix(prefix, Bounds::NONE, term));
            let (now, before) = (during.clone(), prefixed(Prefix::Previously, during.clone()));
            let trigger = match word {
                "pre" => node(TermKind::And(vec![now, node(TermKind::Not(before))])),
                "post" => node(TermKind::And(vec![before, node(TermKind::Not(now))])),
                _ => now,
            };
            let property = Property {
                name: Name { text: format!("{}: {word}", name.text).into(), site: start },
                each: each.clone(),
                formula: prefixed(
                    Prefix::Always,
                    node(TermKind::Implies(trigger, condition.clone())),
                ),
            };
            clauses.push((property, format!("constraint {} {{ {} }}", head.text(), site.text())));
            Ok(())
        })?;
        if clauses.is_empty() {
            return Err(error_at(
                &name.site,
                "this constraint has no `pre`, `invariant` or `post`",
            ));
        }
        Ok(SystemItem::Constraint(clauses))
    }

    /// Once a person has given their verdict, the case is a test with that result.
    fn manual(&mut self) -> Result<Item> {
        let (name, mut options, mut steps) =
            (self.string("the case's name")?, self.options()?, Vec::new());
        self.members(|parser| {
            parser.string("what to do or see").map(|step| steps.push(step.text))
        })?;
        let known = ["goal", "plan", "level", "negative", "verdict"];
        if let Some((key, _)) = options.iter().find(|(key, _)| !known.contains(&key.text.as_str()))
        {
            return Err(error_at(&key.site, format!("a manual case has no option `{}`", key.text))
                .help(playproof_input::suggestion(&key.text, known)));
        }
        let Some((_, verdict)) = options.extract_if(.., |(key, _)| key.text == "verdict").last()
        else {
            let goal = options.iter().find(|(key, _)| key.text == "goal");
            let goal = goal.map(|(_, term)| text_literal(term, "a goal's name")).transpose()?;
            let case = ManualCase {
                name: name.text,
                goal: goal.as_ref().map(|it| it.text.clone()),
                steps,
            };
            return Ok(Item::System(SystemItem::Manual(case, goal)));
        };
        let kind = match text_literal(&verdict, "a verdict")?.text.as_str() {
            "pass" => StatementKind::Assert(Arc::new(TermNode {
                kind: TermKind::Literal(true.into()),
                site: verdict.site.clone(),
            })),
            "fail" => StatementKind::Fail(Some("a person ran this case, and it failed".into())),
            _ => return Err(error_at(&verdict.site, "the verdict is \"pass\" or \"fail\"")),
        };
        let body = vec![Statement { kind, site: verdict.site.clone() }];
        Ok(Item::Test(Test {
            whole: self.since(&name.site),
            name,
            options,
            personas: Vec::new(),
            body,
        }))
    }
}
