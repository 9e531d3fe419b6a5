//! Saying what a fruitless search tried.

use playproof_core::finding::{Finding, Reason};
use playproof_input::nearest;

use crate::bits::Bits;
use crate::exhaustive::Exhaustive;
use crate::guided::Guided;
use crate::survey::Scene;

const MOST_LISTED: usize = 12;

pub fn too_large(scene: &Scene<'_>, purpose: &str) -> Box<Finding> {
    let wish = &scene.survey.wish.text;
    Finding::new(
        Reason::Budget,
        format!("no way to `{wish}` was found, and the level has too many states {purpose}"),
    )
}

pub fn fruitless(scene: &Scene<'_>, guided: &Guided, played: Option<&Exhaustive>) -> Box<Finding> {
    let extent = match played {
        Some(played) => format!("in any of the {} states that were played", played.states()),
        None if guided.fears_death() => "in any state that the agent can reach alive".to_owned(),
        None => "in any state that the level's wiring allows".to_owned(),
    };
    // In a wired game only switches matter. In any other, an action that wasn't tried may be the way.
    let is_exhausted =
        scene.branch.description().wired || played.is_none_or(|it| it.untried.is_empty());
    let (reason, claim) = match is_exhausted {
        true => (Reason::Unreachable, "can't be made true"),
        false => (Reason::Budget, "wasn't true"),
    };
    let mut lines = vec![format!("`{}` {claim} {extent}", scene.survey.wish.text)];
    let also = played.into_iter().flat_map(|played| played.operated.iter());
    let operated: Bits = guided.operated().chain(also).collect();
    let ids = |entities: &mut dyn Iterator<Item = usize>| {
        list(entities.map(|it| scene.id(it).to_string()).collect())
    };
    lines.push(format!("operated: {}", ids(&mut operated.iter()).as_deref().unwrap_or("nothing")));
    let all = 0..scene.mind.known().len();
    let mut beyond = all.filter(|it| scene.kind(*it).operated_by.is_some() && !operated.has(*it));
    lines.extend(ids(&mut beyond).map(|ids| format!("seen, but out of reach: {ids}")));
    if played.is_none() {
        let model = guided.model(scene, true);
        let is_flipped =
            |id: &String| model.switches.iter().any(|switch| switch.flips.contains(id));
        let shut = model.blockers.iter().filter(|it| !it.starts_open && !is_flipped(&it.id));
        lines.extend(
            list(shut.map(|it| it.id.clone()).collect())
                .map(|ids| format!("opened by nothing within reach: {ids}")),
        );
    }
    let untried = played.and_then(|played| list(played.untried.clone()));
    lines.extend(
        untried.map(|names| format!("not tried, since their arguments can't be listed: {names}")),
    );
    for id in scene.survey.subjects.ids().into_iter().filter(|id| scene.mind.place_of(id).is_none())
    {
        let similar = nearest(id, scene.mind.known().iter().map(|known| known.id().as_str()));
        let hint =
            similar.map(|similar| format!("; did you mean `{similar}`?")).unwrap_or_default();
        lines.push(format!("`{id}` was never seen{hint}"));
    }
    if scene.survey.dead_ends > 0 {
        lines.push(format!("branches on which the game ended: {}", scene.survey.dead_ends));
    }
    Finding::new(reason, lines.join("\n"))
}

fn list(names: Vec<String>) -> Option<String> {
    let mut items: Vec<String> =
        names.iter().take(MOST_LISTED).map(|name| format!("`{name}`")).collect();
    items.extend(
        (names.len() > MOST_LISTED).then(|| format!("and {} more", names.len() - MOST_LISTED)),
    );
    (!items.is_empty()).then(|| items.join(", "))
}
