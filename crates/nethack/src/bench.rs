//! `playproof-nethack bench`: the tester's CPU time for each turn, beside the game's own.

use std::num::NonZeroUsize;
use std::time::Duration;

use cpu_time::ProcessTime;
use playproof::{InputError, Results};

use crate::adapter::NetHack;
use crate::play::Games;

fn turns(results: &Results) -> i64 {
    results.iter().filter_map(|result| result.measured("turns").as_i64()).sum()
}

/// Plays each game twice: with NetHack in this process, to time its library, and then as `play`
/// does, to time all that is not in the game's process.
pub fn execute(games: &Games) -> Result<u8, InputError> {
    let (test, program) = (games.test()?, games.program()?);
    let folder = tempfile::tempdir().map_err(|why| InputError::error(why.to_string()))?;
    let start = ProcessTime::now();
    let supervised =
        test.clone().record_all(folder.path()).run_program(&program, Some(NonZeroUsize::MIN))?;
    let tester = start.elapsed();
    if turns(&supervised) == 0 {
        eprint!("{supervised}");
        return Ok(supervised.exit_code());
    }

    let game = NetHack::new(&games.settings());
    let mut game = game.map_err(|why| InputError::error(why.message))?.timed();
    let (mut library, mut same_turns) = (Duration::ZERO, 0);
    for seed in games.seeds.clone() {
        same_turns += turns(&test.clone().seeds(seed..=seed).run(&mut game)?);
        library += game.time_in_library();
    }
    if same_turns != turns(&supervised) {
        return Err(InputError::error("the same seeds gave other games the second time"));
    }
    let per_turn = |time: Duration| time.as_secs_f64() * 1e6 / same_turns as f64;
    println!("{same_turns} turns");
    println!("{:.1} µs a turn in NetHack's library", per_turn(library));
    println!(
        "{:.1} µs a turn in the agent, the monitors, the protocol and the recorder",
        per_turn(tester)
    );
    println!("{:.2} times the game's own", tester.as_secs_f64() / library.as_secs_f64());
    Ok(0)
}
