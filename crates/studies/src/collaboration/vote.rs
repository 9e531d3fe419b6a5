//! The rank vote of Carreira, Lopes and Prada, and what is made of it.

/// The rank of one of `values`, from 1 for the best. Those within `tie` of it don't count as better.
pub fn rank(values: &[f32], place: usize, tie: f32) -> usize {
    1 + values.iter().filter(|value| **value > values[place] + tie).count()
}

/// The vote for one step. It takes each deciding learner's rank for its move, among so many moves: one
/// for a centralised policy (their equation 4), and two for individual ones (equation 2).
pub fn vote(ranks: &[usize], moves: usize) -> f64 {
    (-ranks.iter().map(|rank| *rank as f64 / moves as f64).product::<f64>()).exp()
}

/// The mean of some votes, scaled so that the best move at every step gives 1 and the worst gives 0.
pub fn similarity(votes: &[f64], best_vote: f64) -> f64 {
    let worst = vote(&[1], 1);
    votes.iter().map(|vote| (vote - worst) / (best_vote - worst)).sum::<f64>() / votes.len() as f64
}

/// How well a level tells two behaviours apart (equations 5 to 10). A row is a policy, and a column
/// the similarity of one behaviour's best play to each.
pub fn distinction([first, second]: [[f64; 2]; 2]) -> f64 {
    ((first[0] - second[0]).abs() + (first[1] - second[1]).abs()) / 2.0
}
