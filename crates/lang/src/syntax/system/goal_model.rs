//! A `.goals` file.

use std::sync::Arc;

use playproof_core::finding::Site;
use playproof_input::Source;
use playproof_mas::goals::{Actor, Conditions, Dependency, Goal, GoalModel, Plan, Sort, Use};

use super::super::ast::{Call, Name};
use super::super::lexer::Kind;
use super::super::parser::Parser;
use crate::{Result, error_at};

/// A model, and the lines that its suites start with.
#[derive(Default)]
pub struct ModelSyntax {
    pub model: GoalModel,
    pub game: Option<Call>,
    pub imports: Vec<Name>,
}

pub fn parse_goal_model(source: &Arc<Source>) -> Result<ModelSyntax> {
    let (mut parser, mut file) = (Parser::new(source)?, ModelSyntax::default());
    parser.skip_separators();
    while *parser.kind() != Kind::End {
        let start = parser.here();
        match parser.one_of(&["stakeholder", "system", "actor", "resource", "game", "import"])? {
            "game" => once(&mut file.game, parser.call("a game's name")?, &start)?,
            "import" => file.imports.push(parser.string("a path")?),
            "resource" => file.model.resources.extend(parser.names()?),
            "stakeholder" => parser.actor(Sort::Stakeholder, &mut file.model)?,
            "system" => parser.actor(Sort::System, &mut file.model)?,
            _ => parser.actor(Sort::Agent, &mut file.model)?,
        }
        parser.end_statement()?;
        parser.skip_separators();
    }
    if file.model.goals.is_empty() {
        return Err(error_at(&parser.here(), "this model has no goal")
            .help("write `actor \"Robot\" { goal \"Stay charged\" }`"));
    }
    file.model.check().map(|()| file)
}

fn once<T>(slot: &mut Option<T>, value: T, word: &Site) -> Result<()> {
    slot.replace(value)
        .map_or(Ok(()), |_| Err(error_at(word, format!("`{}` is given twice", word.text()))))
}

impl Parser<'_> {
    fn names(&mut self) -> Result<Vec<Name>> {
        self.several(|parser| parser.string("a name"))
    }

    fn expression(&mut self) -> Result<Site> {
        let start = self.here();
        self.term().map(|_| self.since(&start))
    }

    /// Like [`members`](Self::members), where the braces may be left out.
    fn details(&mut self, member: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.continue_before(|word| word == "{");
        if self.peek() == "{" { self.members(member) } else { Ok(()) }
    }

    fn actor(&mut self, sort: Sort, model: &mut GoalModel) -> Result<()> {
        const WORDS: [&str; 9] = [
            "goal",
            "softgoal",
            "plan",
            "event",
            "belief",
            "depends",
            "perceives",
            "changes",
            "shares",
        ];
        let (name, actor, mut uses) =
            (self.string("the actor's name")?, model.actors.len(), Vec::new());
        self.details(|parser| {
            match parser.one_of(&WORDS)? {
                word @ ("goal" | "softgoal") => {
                    model.goals.push(parser.goal(actor, word == "softgoal")?)
                }
                "plan" => model.plans.push(parser.plan(actor)?),
                word @ ("event" | "belief") => {
                    let name = parser.string("a name")?;
                    parser.expect(":")?;
                    parser.skip_newline();
                    let all = if word == "event" { &mut model.events } else { &mut model.beliefs };
                    all.push((name, parser.expression()?));
                }
                "depends" => {
                    parser.expect("on")?;
                    let dependee = parser.string("an actor's name")?;
                    parser.expect("for")?;
                    let dependum = parser.string("a goal, a plan or a resource")?;
                    let protocol =
                        parser.eat("by").then(|| parser.string("a protocol's name")).transpose()?;
                    model.dependencies.push(Dependency {
                        depender: actor,
                        dependee,
                        dependum,
                        protocol,
                    });
                }
                word => {
                    let usage = match word {
                        "perceives" => Use::Perceives,
                        "changes" => Use::Changes,
                        _ => Use::Shares,
                    };
                    uses.extend(parser.names()?.into_iter().map(|resource| (usage, resource)));
                }
            }
            Ok(())
        })?;
        model.actors.push(Actor { name, sort, uses });
        Ok(())
    }

    fn goal(&mut self, actor: usize, is_soft: bool) -> Result<Goal> {
        const WORDS: [&str; 8] =
            ["all_of", "any_of", "pre", "post", "outranks", "inhibits", "minimize", "maximize"];
        let (name, (parts, conditions, quality, outranks, inhibits)) =
            (self.string("the goal's name")?, Default::default());
        let mut goal = Goal {
            name,
            actor,
            is_soft,
            parts,
            is_any: false,
            conditions,
            quality,
            outranks,
            inhibits,
        };
        self.details(|parser| {
            let start = parser.here();
            match parser.one_of(&WORDS[..if is_soft { 8 } else { 6 }])? {
                "all_of" | "any_of" if !goal.parts.is_empty() => {
                    return Err(error_at(&start, "a goal can be split only once")
                        .help("give each group a goal of its own"));
                }
                word @ ("all_of" | "any_of") => {
                    (goal.parts, goal.is_any) = (parser.names()?, word == "any_of")
                }
                "outranks" => goal.outranks.extend(parser.names()?),
                "inhibits" => goal.inhibits.extend(parser.names()?),
                "pre" | "post" => parser.condition(&start, &mut goal.conditions)?,
                word => {
                    once(&mut goal.quality, (parser.expression()?, word == "maximize"), &start)?
                }
            }
            Ok(())
        })?;
        Ok(goal)
    }

    fn plan(&mut self, actor: usize) -> Result<Plan> {
        let (name, (achieves, contributions, triggers, active, conditions)) =
            (self.string("the plan's name")?, Default::default());
        let mut plan = Plan { name, actor, achieves, contributions, triggers, active, conditions };
        self.details(|parser| {
            let start = parser.here();
            match parser.one_of(&["achieves", "helps", "hurts", "on", "active", "pre", "post"])? {
                "achieves" => plan.achieves.extend(parser.names()?),
                "on" => plan.triggers.extend(parser.names()?),
                "active" => once(&mut plan.active, parser.expression()?, &start)?,
                "pre" | "post" => parser.condition(&start, &mut plan.conditions)?,
                word => plan
                    .contributions
                    .extend(parser.names()?.into_iter().map(|it| (it, word == "helps"))),
            }
            Ok(())
        })?;
        Ok(plan)
    }

    fn condition(&mut self, word: &Site, conditions: &mut Conditions) -> Result<()> {
        let slot = if word.text() == "pre" { &mut conditions.pre } else { &mut conditions.post };
        once(slot, self.expression()?, word)
    }
}
