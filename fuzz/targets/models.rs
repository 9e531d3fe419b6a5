//! Learnt models, written machines and goal models, and the tests that are made from them.
#![no_main]

use playproof_fuzz::{accepted, self_contained};
use playproof_lang::{GoalFile, Script};
use playproof_machines::{Cover, Criterion, Graph, Machine};
use playproof_mas::goals::{derive, update::update};
use playproof_solve::model::Model;

fn run(bytes: &[u8]) -> Option<()> {
    let source = self_contained(bytes)?;
    if let Some(model) = accepted(Model::parse(&source)) {
        model.to_dot();
        let machine = Machine::learnt(&model, &[]);
        Cover::of(&accepted(Graph::of(&machine))?, Criterion::Pairs, 20);
    } else if let Some(goals) = accepted(GoalFile::parse(source.clone())) {
        let skeletons = derive::skeletons(&goals.model);
        update(&source.text, &skeletons.iter().collect::<Vec<_>>(), &Default::default());
    } else {
        let script = accepted(Script::parse(source, "".as_ref()))?;
        accepted(Machine::written_in(&script))??.to_dot();
    }
    None
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(bytes);
});
