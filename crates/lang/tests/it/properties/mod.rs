//! Properties from their text to their verdict.

mod aggregates;
mod agreement;
mod entities;
mod harness;
mod syntax;

#[allow(dead_code)]
#[path = "../../../../monitor/tests/it"]
mod oracle {
    pub mod naive;
    pub mod random;
}
