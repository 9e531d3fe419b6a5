//! Ontologies in Turtle or JSON Schema, and the cases that are made from them.
#![no_main]

use playproof_fuzz::{accepted, source};
use playproof_lang::{Compiler, Script};
use playproof_mas::generate::content::cases;
use playproof_mas::ontology::Ontology;

fn run(bytes: &[u8]) -> Option<()> {
    let source = source(if bytes.starts_with(b"{") { "o.json" } else { "o.ttl" }, bytes)?;
    let ontology = accepted(Ontology::parse(&source, &|rule| {
        let nothing = Script::default();
        let mut compiler = Compiler::for_traces(&nothing);
        let condition = compiler.condition(rule)?;
        if !compiler.trackers().is_empty() {
            return Err(playproof_input::Diagnostic::error("there are no earlier steps"));
        }
        Ok((condition.expr, compiler.columns().iter().map(|it| it.name.clone()).collect()))
    }))?;
    ontology.concepts().take(3).for_each(|concept| _ = cases(&ontology, concept));
    None
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(bytes);
});
