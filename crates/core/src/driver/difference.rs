use playproof_protocol::Frame;

/// The first part of a frame that differs. Ground is left out: it tells what is new, not what is.
pub fn difference(again: &Frame, first: &Frame) -> Option<&'static str> {
    let pairs = || again.observations.iter().zip(&first.observations);
    let ending = |frame: &Frame| (frame.step, frame.over, frame.won);
    let parts = [
        (ending(again) != ending(first), "when or how the game ends"),
        (pairs().any(|(a, b)| a.position != b.position), "an agent's position"),
        (pairs().any(|(a, b)| a.fields != b.fields), "an agent's fields"),
        (pairs().any(|(a, b)| a.entities != b.entities), "the entities in sight"),
        (again.fields != first.fields, "the game's fields"),
        (again.truth != first.truth, "the entities' real state"),
        (again.events != first.events, "the events"),
        (again.time != first.time, "the game's time"),
    ];
    parts.into_iter().find_map(|(differs, part)| differs.then_some(part))
}
