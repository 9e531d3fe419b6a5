//! Learning to win: the best policy for a player who knows how unsteady their hand is, and what it
//! takes a newcomer to win at all.

use super::Noise;
use crate::Progress;
use crate::learning::{Dice, End, Graph};

/// A win a step later is worth this much, which keeps the player from dawdling.
const DISCOUNT: f64 = 0.999;
const MOST_SWEEPS: usize = 10_000;
/// Planning stops once no value grows by this share of itself.
const SETTLED: f64 = 1e-7;
/// A newcomer who hasn't won after so many steps has no effort to report.
const MOST_EFFORT: u64 = 20_000_000;

/// The move to aim for in each state, by value iteration over states and the move being held.
pub fn best_moves(graph: &Graph, noise: Noise, progress: Progress<'_>) -> Vec<usize> {
    let (width, late) = (graph.width, noise.lateness());
    let won = |node: usize| if graph.nodes[node].end == End::Won { 1.0 } else { 0.0 };
    let mut values: Vec<f64> =
        (0..graph.nodes.len() * width).map(|pair| won(pair / width)).collect();
    let (mut policy, mut worth) = (vec![0; graph.nodes.len()], vec![0.0; width]);
    for sweep in 0..MOST_SWEEPS {
        progress(format_args!("planning, sweep {sweep}"));
        let mut is_settled = true;
        for state in (0..graph.nodes.len()).rev().filter(|state| graph.is_open(*state)) {
            for (choice, worth) in worth.iter_mut().enumerate() {
                *worth = DISCOUNT * values[graph.edge(state, choice).0 * width + choice];
            }
            let best = (0..width)
                .fold(0, |best, choice| if worth[choice] > worth[best] { choice } else { best });
            let slipped = noise.slips * worth.iter().sum::<f64>() / width as f64;
            for (held, value) in values[state * width..][..width].iter_mut().enumerate() {
                let now = (1.0 - noise.slips) * ((1.0 - late) * worth[best] + late * worth[held])
                    + slipped;
                is_settled &= now - *value <= SETTLED * now;
                *value = now;
            }
            policy[state] = best;
        }
        if is_settled {
            break;
        }
    }
    policy
}

/// The steps until a Q-learner who knows nothing first wins. Each step costs it 1 and it expects no
/// cost of what it hasn't tried, so it seeks out the new, and never repeats a move that lost.
pub fn effort(graph: &Graph, patience: u64, dice: &mut Dice) -> Option<u64> {
    let (width, mut state, mut began) = (graph.width, 0, 0);
    let mut values = vec![0.0f32; graph.nodes.len() * width];
    for step in 1..=MOST_EFFORT {
        let choice = dice.best(&values[state * width..][..width]);
        let next = graph.edge(state, choice).0;
        values[state * width + choice] = match graph.nodes[next].end {
            End::Won => return Some(step),
            End::Lost => f32::MIN,
            End::Open => {
                values[next * width..][..width].iter().copied().fold(f32::MIN, f32::max) - 1.0
            }
        };
        (state, began) =
            if graph.is_open(next) && step - began < patience { (next, began) } else { (0, step) };
    }
    None
}
