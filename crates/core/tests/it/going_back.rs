//! Checkpoints, on a counter whose every state can be worked out by hand.

use std::collections::VecDeque;
use std::sync::Arc;

use playproof_core::check::Property;
use playproof_core::driver::Driver;
use playproof_core::episode::{Checkpoint, Observer, Outcome, Part, Plan, Step, play};
use playproof_core::expr::{self, Comparison, Expr, Live};
use playproof_core::finding::{Reason, Site};
use playproof_core::goal::{Choice, Goal, Skill, Turn, by_skill, command, seq};
use playproof_input::Source;
use playproof_monitor::{Bounds, Formula};
use playproof_protocol::{
    Action, Command, Description, Frame, Game, GameError, Snapshot, Type, Value,
};

/// Each agent's `add` raises its own count. The game is lost when the first count reaches 3.
struct Counter {
    description: Description,
    counts: [i64; 2],
    /// What each reset adds to the next, as a game with hidden state would.
    leak: i64,
    resets: i64,
    /// Each snapshot holds a clone, so this counts those that are kept.
    token: Arc<()>,
    most_held: usize,
}

impl Counter {
    fn new(saves: bool) -> Self {
        let mut description = Description::new("counter");
        ["first", "second"].into_iter().for_each(|id| description.add_agent(id));
        description.add_agent_field("count", Type::Int);
        description.add_action(Action::new("add"));
        description.saves = saves;
        Self {
            description,
            counts: [0; 2],
            leak: 0,
            resets: 0,
            token: Arc::default(),
            most_held: 0,
        }
    }

    fn fill(&self, frame: &mut Frame) -> Result<(), GameError> {
        for (observation, count) in frame.observations.iter_mut().zip(self.counts) {
            observation.fields.push(count.into());
        }
        frame.over = self.counts[0] >= 3;
        Ok(())
    }
}

impl Game for Counter {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, _: u64, frame: &mut Frame) -> Result<(), GameError> {
        (self.counts, self.resets) = ([self.leak * self.resets, 0], self.resets + 1);
        self.fill(frame)
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        for (count, command) in self.counts.iter_mut().zip(commands) {
            *count += i64::from(command.is_some());
        }
        self.fill(frame)
    }

    fn save(&mut self) -> Result<Snapshot, GameError> {
        self.most_held = self.most_held.max(Arc::strong_count(&self.token));
        Ok(Snapshot::new((self.counts, Arc::clone(&self.token))))
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), GameError> {
        self.counts = snapshot.get::<([i64; 2], Arc<()>)>()?.0;
        Ok(())
    }
}

/// Follows a script: `+` adds, `.` waits, `s` saves, a digit goes back, `f` forgets the newest.
#[derive(Clone)]
struct Scripted(VecDeque<char>, Vec<Checkpoint>);

impl Skill for Scripted {
    fn decide(&mut self, _: &mut Turn<'_>) -> Choice {
        while self.0.pop_front_if(|letter| *letter == 'f').is_some() {
            self.1.pop();
        }
        match self.0.pop_front() {
            None => Choice::Done,
            Some('+') => Choice::Act("add".into(), Some(Command::new("add"))),
            Some('.') => Choice::Act("wait".into(), None),
            Some('s') => Choice::Save,
            Some(digit) => Choice::Restore(self.1[digit as usize - '0' as usize].clone()),
        }
    }

    fn saved(&mut self, checkpoint: Checkpoint) {
        self.1.push(checkpoint);
    }
}

fn scripted(script: &str) -> Goal {
    by_skill(Scripted(script.chars().collect(), Vec::new()))
}

/// Writes each step as `step:first count,second count`.
#[derive(Default)]
struct Log(Vec<String>);

impl Observer for Log {
    fn step(&mut self, step: &Step<'_>) {
        let count = |agent: usize| &step.frame.observations[agent].fields[0];
        self.0.push(format!("{}:{},{}", step.frame.step, count(0), count(1)));
    }

    fn saved(&mut self, id: u64) {
        self.0.push(format!("save{id}"));
    }

    fn restored(&mut self, id: u64) {
        self.0.push(format!("back{id}"));
    }

    fn forgotten(&mut self, id: u64) {
        self.0.push(format!("forget{id}"));
    }
}

fn logged(mut game: Counter, plan: &Plan) -> (Outcome, String) {
    let mut log = Log::default();
    (play(&mut game, plan, 1, &mut log), log.0.join(" "))
}

fn reason(outcome: &Outcome) -> Option<Reason> {
    outcome.finding.as_ref().map(|finding| finding.reason)
}

fn with_property(script: &str, formula: Formula, comparison: Comparison, count: i64) -> Plan {
    let sides = [Live::Me(expr::Part::Field(0)).into(), Expr::Constant(Value::from(count))];
    let property = Property {
        name: "count".into(),
        site: Site { source: Source::new("test", ""), span: 0..0 },
        formula,
        atoms: vec![Expr::Compare(comparison, Box::new(sides))],
        actual_atoms: Vec::new(),
        probes: Vec::new(),
        preconditions: Vec::new(),
        per_entity: None,
        is_sometimes: false,
    };
    Plan { properties: vec![Arc::new(property)], ..Plan::solo(0, scripted(script)) }
}

#[test]
fn restoring_and_replaying_reach_any_checkpoint_even_from_a_lost_game() {
    for saves in [true, false] {
        let (outcome, log) = logged(Counter::new(saves), &Plan::solo(0, scripted("s+s++0.1f.")));
        assert_eq!(
            log,
            "0:0,0 save0 1:1,0 save1 2:2,0 3:3,0 back0 1:0,0 back1 forget1 2:1,0 forget0"
        );
        assert_eq!((reason(&outcome), outcome.steps), (None, 5));
    }
}

#[test]
fn the_budget_counts_the_steps_of_all_branches() {
    let plan = Plan { budget: 3, ..Plan::solo(0, scripted("s++0++")) };
    assert_eq!(reason(&logged(Counter::new(true), &plan).0), Some(Reason::Budget));
}

#[test]
fn a_replay_that_ends_elsewhere_has_diverged() {
    let game = Counter { leak: 1, ..Counter::new(false) };
    assert_eq!(reason(&logged(game, &Plan::solo(0, scripted("+s+0."))).0), Some(Reason::Diverged));
}

#[test]
fn a_violation_on_a_branch_that_would_be_left_fails_the_test() {
    let always = Formula::Always(Bounds::NONE, Box::new(Formula::Atom(0)));
    let plan = with_property("s++0.", always, Comparison::Less, 2);
    let finding = logged(Counter::new(true), &plan).0.finding.unwrap();
    assert_eq!((finding.reason, finding.step), (Reason::Violated, Some(2)));
}

#[test]
fn what_happened_on_a_branch_that_was_left_meets_no_obligation() {
    let eventually = Formula::Eventually(Bounds::NONE, Box::new(Formula::Atom(0)));
    let plan = with_property("s++0.", eventually, Comparison::Equal, 2);
    assert_eq!(reason(&logged(Counter::new(false), &plan).0), Some(Reason::Unfinished));
}

#[test]
fn other_agents_stand_still_during_a_search_and_lose_no_command() {
    let adds = || seq([(); 2].map(|()| command(Command::new("add"))));
    let parts =
        [(1, adds()), (0, scripted("s+0."))].map(|(agent, goal)| Part { agent, role: None, goal });
    for parts in [parts.to_vec(), parts.into_iter().rev().collect()] {
        let (outcome, log) = logged(Counter::new(true), &Plan::new(parts));
        assert_eq!(log, "0:0,0 save0 1:1,0 back0 1:0,0 forget0 2:0,1 3:0,2");
        assert_eq!(reason(&outcome), None);
    }
}

/// The second agent adds, so that the game never ends.
fn add(driver: &mut Driver<'_>, frame: &mut Frame) -> Value {
    driver.step(&[None, Some(Command::new("add"))], frame).unwrap();
    frame.observations[1].fields[0].clone()
}

#[test]
fn a_few_snapshots_serve_thousands_of_bookmarks_with_no_reset() {
    let mut game = Counter::new(true);
    game.description.most_snapshots = Some(8);
    let description = Arc::new(game.description.clone());
    let mut frame = Frame::new(&description, false);
    let mut driver = Driver::lent(&mut game, description, 1);
    driver.reset(&mut frame).unwrap();
    let mut marks = Vec::new();
    for _ in 0..2000 {
        add(&mut driver, &mut frame);
        marks.push((driver.bookmark().unwrap(), frame.clone()));
    }
    for place in [0, 1999, 700, 705, 3] {
        let before = driver.cost().replayed;
        let (bookmark, frame) = &marks[place];
        driver.go_back(bookmark, frame).unwrap();
        assert_eq!(add(&mut driver, &mut frame.clone()), (place + 2).into());
        assert!(place != 705 || driver.cost().replayed - before == 5);
    }
    drop(driver);
    assert_eq!((game.most_held, game.resets), (8, 1));
}

#[test]
fn a_game_that_has_stopped_is_started_again_to_go_back() {
    for saves in [true, false] {
        let launch = || Ok(Box::new(Counter::new(saves)) as Box<dyn Game>);
        let description = Arc::new(Counter::new(saves).description);
        let mut frame = Frame::new(&description, false);
        let mut driver = Driver::launching(&launch, description, 1);
        driver.reset(&mut frame).unwrap();
        add(&mut driver, &mut frame);
        let bookmark = driver.bookmark().unwrap();
        driver.stop_game();
        driver.go_back(&bookmark, &frame).unwrap();
        assert_eq!(add(&mut driver, &mut frame), 2.into());
    }
}
