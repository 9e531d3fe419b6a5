mod blockers;
mod crowded;
mod goals;
mod odd_games;
mod traffic;

use playproof_core::belief::Belief;
use playproof_core::episode::{Outcome, Part, Plan, Step, play};
use playproof_core::finding::Reason;
use playproof_core::goal::Goal;
use playproof_lab::{Lab, Level};
use playproof_protocol::{Cell, Game};

/// A lab level from a link table and a picture.
///
/// `#` is a wall, `.` floor, a space air, `*` fire, `T` a table, `F` the finish, `g` a flag, `m` a
/// monster and `n` a walker. `@` and `&` are the agents `one` and `two`. `a` to `c` are buttons,
/// `A` to `C` closed doors, `O` an open one, and digits waypoints. A symbol is its entity's id.
fn lab(links: &str, rows: &[&str]) -> Lab {
    let cell = |symbol: char| match symbol {
        '#' => "w".to_owned(),
        '.' => "f".to_owned(),
        ' ' => String::new(),
        '*' => "f:dhf".to_owned(),
        'F' => "f:g^Finish".to_owned(),
        '@' => "f:a^one".to_owned(),
        '&' => "f:a^two".to_owned(),
        'T' => "f:t^T".to_owned(),
        'O' => "f:od^O".to_owned(),
        'g' => "f:g^g".to_owned(),
        'm' => "f:m^m".to_owned(),
        'n' => "f:npc^n".to_owned(),
        '0'..='9' => format!("f:ng^{symbol}"),
        'a'..='c' => format!("f:b^{symbol}"),
        _ => format!("f:d^{symbol}"),
    };
    let layer = |draw: &dyn Fn(char) -> String| {
        let row = |row: &&str| row.chars().map(draw).collect::<Vec<_>>().join(",") + ",\n";
        format!("|{}", rows.iter().map(row).collect::<String>())
    };
    let walls = layer(&|symbol| if symbol == '#' { "w".to_owned() } else { String::new() });
    let text = format!("{links}\n{}{walls}{walls}", layer(&cell));
    Lab::new(Level::from_text("level", text.trim_start()).unwrap())
}

struct Played {
    outcome: Outcome,
    /// Where each agent stood at each step.
    trails: Vec<Vec<Cell>>,
    /// What the first agent believed at the end.
    belief: Belief,
}

impl Played {
    #[track_caller]
    fn passed(self) -> Self {
        assert_eq!(self.outcome.finding.as_ref().map(|it| it.message.as_str()), None);
        self
    }

    #[track_caller]
    fn unreachable(&self) -> &str {
        let finding = self.outcome.finding.as_ref().expect("it passed");
        assert_eq!(finding.reason, Reason::Unreachable, "{}", finding.message);
        &finding.message
    }

    /// The message's first line. The next says what was left untried.
    #[track_caller]
    fn no_way_found(&self) -> &str {
        let finding = self.outcome.finding.as_ref().expect("it passed");
        assert_eq!(finding.reason, Reason::NoWayFound, "{}", finding.message);
        finding.message.lines().next().unwrap()
    }

    fn end(&self) -> (i32, i32) {
        let cell = self.trails[0].last().unwrap();
        (cell.x, cell.z)
    }

    fn stood_on(&self, x: i32, z: i32) -> bool {
        self.trails[0].iter().any(|cell| (cell.x, cell.z) == (x, z))
    }
}

fn run(game: impl Game, goal: Goal) -> Played {
    run_all(game, vec![goal], 1)
}

fn run_all(mut game: impl Game, goals: Vec<Goal>, seed: u64) -> Played {
    let (mut trails, mut belief) = (vec![Vec::new(); goals.len()], None);
    let parts = goals.into_iter().enumerate().map(|(agent, goal)| Part { agent, role: None, goal });
    let mut plan = Plan::new(parts.collect());
    plan.budget = 5000;
    let outcome = play(&mut game, &plan, seed, &mut |step: &Step<'_>| {
        for (trail, agent) in trails.iter_mut().zip(step.agents) {
            trail.push(agent.belief().position().cell());
        }
        belief = Some(step.agents[0].belief().clone());
    });
    Played { outcome, trails, belief: belief.unwrap() }
}

fn at(x: i32, z: i32) -> Cell {
    Cell::new(x, 0, z)
}
