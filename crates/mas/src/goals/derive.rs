//! The test cases that a goal model calls for, as skeletons to fill in.

use std::fmt::Write;

use playproof_protocol::Value;

use super::{Conditions, Dependency, Goal, GoalModel, LEVELS, Plan, Sort, Use};
use crate::Name;

/// One test that is still to be written.
#[derive(Clone, Debug, Default)]
pub struct Skeleton {
    /// Its place in [`LEVELS`].
    pub level: usize,
    /// Its name, which also tells it from the others when deriving again.
    pub name: String,
    goal: Option<String>,
    plan: Option<String>,
    is_negative: bool,
    /// What to set up, and what to do.
    tasks: [String; 2],
    pre: Option<String>,
    post: Option<String>,
    /// The soft goal that a search should try to defeat.
    challenge: Option<String>,
}

const UNIT: usize = 0;
const AGENT: usize = 1;
const INTEGRATION: usize = 2;
const SYSTEM: usize = 3;
const ACCEPTANCE: usize = 4;

fn listed<'a>(names: impl IntoIterator<Item = &'a Name>, joint: &str) -> String {
    names.into_iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(joint)
}

impl Skeleton {
    fn new(level: usize, name: String, setup: String, task: String) -> Self {
        Self { level, name, tasks: [setup, task], ..Self::default() }
    }

    fn of_goal(self, goal: &Name) -> Self {
        Self { goal: Some(goal.text.to_string()), ..self }
    }

    fn of_plan(self, plan: &Name) -> Self {
        Self { plan: Some(plan.text.to_string()), ..self }
    }

    fn under(self, Conditions { pre, post }: &Conditions) -> Self {
        let [pre, post] = [pre, post].map(|it| it.as_ref().map(|site| site.text().to_owned()));
        Self { pre, post, ..self }
    }

    /// The case in which the thing can't be done: its postcondition must then stay false.
    fn negative(self, conditions: &Conditions) -> Self {
        let post = conditions.post.as_ref().map(|post| format!("not ({})", post.text()));
        Self { is_negative: true, post, ..self }
    }

    /// The test, as a file has it.
    pub fn text(&self) -> String {
        let quoted = |text: &str| Value::from(text);
        let mut options = format!("level = {}", quoted(LEVELS[self.level]));
        for (key, name) in [("goal", &self.goal), ("plan", &self.plan)] {
            name.iter().for_each(|name| _ = write!(options, ", {key} = {}", quoted(name)));
        }
        options += if self.is_negative { ", negative = true" } else { "" };
        let [setup, task] = [0, 1].map(|place| quoted(&self.tasks[place]));
        let search = self.challenge.as_ref().map(|goal| {
            format!(
                "todo \"name the parameters to search with `vary(...)`\"\n  challenge {}",
                quoted(goal)
            )
        });
        let lines = [
            search,
            Some(format!("setup {{ todo {setup} }}")),
            self.pre.as_ref().map(|pre| format!("require {pre}")),
            Some(format!("todo {task}")),
            self.post.as_ref().map(|post| format!("ensure {post}")),
            Some("teardown { }".into()),
        ];
        let body: String = lines.into_iter().flatten().map(|line| format!("  {line}\n")).collect();
        format!("test {} ({options}) {{\n{body}}}\n", quoted(&self.name))
    }
}

/// Every case of every level, in the order of the model.
pub fn skeletons(model: &GoalModel) -> Vec<Skeleton> {
    let mut all = Vec::new();
    all.extend(model.plans.iter().flat_map(|plan| of_plan(model, plan)));
    for goal in &model.goals {
        all.extend(of_goal(model, goal));
        all.extend(of_conflicts(model, goal));
    }
    all.extend(model.dependencies.iter().flat_map(|it| of_dependency(model, it)));
    all.extend(of_environment(model));
    let mut seen = std::collections::BTreeSet::new();
    all.retain(|it| seen.insert(it.name.clone()));
    all
}

fn of_plan(model: &GoalModel, plan: &Plan) -> Vec<Skeleton> {
    let (name, actor) = (&plan.name.text, &model.actors[plan.actor].name.text);
    let trigger = match listed(&plan.triggers, " or ") {
        events if events.is_empty() => format!("trigger {name}"),
        events => format!("trigger {name} with the event {events}"),
    };
    let case = |ending, setup, task| {
        Skeleton::new(UNIT, format!("plan {name} {ending}"), setup, task).of_plan(&plan.name)
    };
    let mut cases = vec![
        case(
            "works",
            format!("put {actor} where {name} applies"),
            format!("{trigger}, and wait for its end"),
        )
        .under(&plan.conditions),
        case(
            "can't work",
            format!("put {actor} where {name} can't succeed"),
            format!("{trigger}, and check that it gives up properly"),
        )
        .negative(&plan.conditions),
    ];
    for (goal, helps) in &plan.contributions {
        let (soft, verb, claim) = (
            &goal.text,
            if *helps { "helps" } else { "hurts" },
            if *helps { "gains" } else { "suffers no more than it may" },
        );
        let setup = format!("put {actor} where {name} bears on {soft}");
        let case = Skeleton::new(
            AGENT,
            format!("plan {name} {verb} {soft}"),
            setup,
            format!("{trigger}, and check that {soft} {claim}"),
        );
        cases.push(case.of_goal(goal).of_plan(&plan.name));
    }
    cases
}

/// A goal that is split up follows from its parts, except that a stakeholder accepts each whole.
fn of_goal(model: &GoalModel, goal: &Goal) -> Vec<Skeleton> {
    let (name, actor) = (&goal.name.text, &model.actors[goal.actor]);
    let is_own = |part: &Name| model.goal(&part.text).is_some_and(|it| it.actor == goal.actor);
    let level = match actor.sort {
        Sort::Stakeholder if !goal.parts.iter().any(is_own) => ACCEPTANCE,
        _ if !goal.parts.is_empty() => return Vec::new(),
        Sort::Agent => AGENT,
        _ => SYSTEM,
    };
    let case = |ending: &str, setup: &str, task| {
        let setup = format!("make a world in which {name} {setup}");
        Skeleton::new(level, format!("goal {name} {ending}"), setup, task).of_goal(&goal.name)
    };
    if goal.is_soft {
        let case = case(
            "is met",
            "is at stake",
            format!("let the agents work, and check the degree of {name}"),
        );
        return vec![Skeleton {
            challenge: goal.quality.as_ref().map(|_| name.to_string()),
            ..case.under(&goal.conditions)
        }];
    }
    let means: Vec<_> =
        model.plans.iter().filter(|plan| plan.achieves.iter().any(|it| it.text == *name)).collect();
    let actor = &actor.name.text;
    let mut cases = Vec::new();
    for plan in &means {
        let (ending, task) = (
            format!("is met by {}", plan.name.text),
            format!("let {actor} pursue {name} through {}", plan.name.text),
        );
        cases.push(case(&ending, "can be met", task).of_plan(&plan.name).under(&goal.conditions));
    }
    if means.is_empty() {
        cases.push(
            case("is met", "can be met", format!("let the agents work until {name} is met"))
                .under(&goal.conditions),
        );
    }
    let task = "let the agents try, and check that they behave well".to_owned();
    cases.push(case("can't be met", "can't be met", task).negative(&goal.conditions));
    cases
}

fn of_conflicts(model: &GoalModel, goal: &Goal) -> Vec<Skeleton> {
    let (name, actor) = (&goal.name.text, &model.actors[goal.actor].name.text);
    let case = |verb: &str, other: &Name, setup, task| {
        Skeleton::new(AGENT, format!("goal {name} {verb} {}", other.text), setup, task)
            .of_goal(&goal.name)
    };
    let priorities = goal.outranks.iter().map(|other| {
        let task = format!(
            "bring up {name}, and check that {} gives way and is taken up again",
            other.text
        );
        case("outranks", other, format!("let {actor} pursue {}", other.text), task)
    });
    let inhibitions = goal.inhibits.iter().map(|other| {
        let task = format!("bring up {}, and check that it doesn't start", other.text);
        case("inhibits", other, format!("let {actor} pursue {name}"), task)
    });
    priorities.chain(inhibitions).collect()
}

fn of_dependency(model: &GoalModel, it: &Dependency) -> [Skeleton; 2] {
    let (depender, dependee, dependum) =
        (&model.actors[it.depender].name.text, &it.dependee.text, &it.dependum.text);
    let by =
        it.protocol.as_ref().map_or(String::new(), |protocol| format!(" by {}", protocol.text));
    let level =
        if model.actors[it.depender].sort == Sort::Stakeholder { ACCEPTANCE } else { INTEGRATION };
    let case = |name, setup, task| Skeleton {
        goal: model.goal(dependum).map(|_| dependum.to_string()),
        ..Skeleton::new(level, name, setup, task)
    };
    [
        case(
            format!("{depender} gets {dependum} from {dependee}"),
            format!("start {depender}, and {dependee} or a mock of it"),
            format!("let them talk{by}, and expect each message"),
        ),
        case(
            format!("{depender} doesn't get {dependum} from {dependee}"),
            format!("mock a {dependee} that refuses or stays silent"),
            format!("check that {depender} copes"),
        )
        .negative(&Conditions::default()),
    ]
}

fn of_environment(model: &GoalModel) -> impl Iterator<Item = Skeleton> {
    model
        .actors
        .iter()
        .flat_map(|actor| actor.uses.iter().map(move |it| (&actor.name.text, it)))
        .map(|(actor, (usage, thing))| {
            let thing = &thing.text;
            let (verb, setup, task) = match usage {
                Use::Perceives => (
                    "perceives",
                    format!("put {actor} near {thing}"),
                    format!("change {thing}, and check that {actor} comes to know"),
                ),
                Use::Changes => (
                    "changes",
                    format!("put {actor} near {thing}"),
                    format!("let {actor} act, and check the effect on {thing}"),
                ),
                Use::Shares => (
                    "shares",
                    format!("make several agents want {thing} at once"),
                    "check that each gets its turn, and keeps to the rules of access".into(),
                ),
            };
            Skeleton::new(INTEGRATION, format!("{actor} {verb} {thing}"), setup, task)
        })
}
