//! Saying what a fruitless search tried.

use playproof_core::finding::{Finding, Reason};
use playproof_input::nearest;
use playproof_search::claim::{Claim, Gaps};

use crate::bits::Bits;
use crate::guided::Guided;
use crate::survey::Scene;

const MOST_LISTED: usize = 12;

pub fn too_large(scene: &Scene<'_>) -> Box<Finding> {
    let condition = &scene.survey.condition.text;
    let message =
        format!("no way to `{condition}` was found, and the level has too many states to plan on");
    Finding::new(Reason::NoWayFound, message)
}

/// The guided stage has exhausted a wired game.
pub fn by_wiring(scene: &Scene<'_>, guided: &Guided) -> Box<Finding> {
    let extent = match guided.fears_death() {
        true => "in any state that the agent can reach alive",
        false => "in any state that the level's wiring allows",
    };
    let model = guided.model(scene, true);
    let is_flipped = |id: &String| model.switches.iter().any(|switch| switch.flips.contains(id));
    let shut = model.blockers.iter().filter(|it| !it.starts_open && !is_flipped(&it.id));
    let shut = list(shut.map(|it| it.id.clone()).collect());
    let claim = Claim::with(Gaps::of_company(scene.branch));
    with_details(
        claim.finding(&scene.survey.condition.text, extent),
        scene,
        guided.operated().collect(),
        shut,
    )
}

/// The later stages have played so many `states`.
pub fn by_play(
    scene: &Scene<'_>,
    guided: &Guided,
    operated: &Bits,
    states: usize,
    gaps: Gaps,
) -> Box<Finding> {
    let extent = match states {
        1 => "in the one state that was played".to_owned(),
        _ => format!("in any of the {states} states that were played"),
    };
    let finding = Claim::with(gaps).finding(&scene.survey.condition.text, &extent);
    with_details(finding, scene, guided.operated().chain(operated.iter()).collect(), None)
}

fn with_details(
    mut finding: Box<Finding>,
    scene: &Scene<'_>,
    operated: Bits,
    shut: Option<String>,
) -> Box<Finding> {
    let mut lines = vec![std::mem::take(&mut finding.message)];
    let ids = |entities: &mut dyn Iterator<Item = usize>| {
        list(entities.map(|it| scene.id(it).to_string()).collect())
    };
    if scene.branch.description().kinds.iter().any(|kind| kind.operated_by.is_some()) {
        let operated = ids(&mut operated.iter());
        lines.push(format!("operated: {}", operated.as_deref().unwrap_or("nothing")));
    }
    let all = 0..scene.recalled.known().len();
    let mut beyond = all.filter(|it| scene.kind(*it).operated_by.is_some() && !operated.has(*it));
    lines.extend(ids(&mut beyond).map(|ids| format!("seen, but out of reach: {ids}")));
    lines.extend(shut.map(|ids| format!("opened by nothing within reach: {ids}")));
    for id in
        scene.survey.subjects.ids().into_iter().filter(|id| scene.recalled.place_of(id).is_none())
    {
        let similar = nearest(id, scene.recalled.known().iter().map(|known| known.id().as_str()));
        let hint =
            similar.map(|similar| format!("; did you mean `{similar}`?")).unwrap_or_default();
        lines.push(format!("`{id}` was never seen{hint}"));
    }
    if scene.survey.dead_ends > 0 {
        lines.push(format!("branches on which the game ended: {}", scene.survey.dead_ends));
    }
    finding.message = lines.join("\n");
    finding
}

fn list(names: Vec<String>) -> Option<String> {
    let mut items: Vec<String> =
        names.iter().take(MOST_LISTED).map(|name| format!("`{name}`")).collect();
    items.extend(
        (names.len() > MOST_LISTED).then(|| format!("and {} more", names.len() - MOST_LISTED)),
    );
    (!items.is_empty()).then(|| items.join(", "))
}
