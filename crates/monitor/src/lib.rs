//! A streaming monitor for three-valued metric temporal logic on finite traces.
//!
//! ```
//! use playproof_monitor::{Bounds, Formula, Monitor, Verdict};
//!
//! // always (hit implies eventually[0, 2] healed)
//! let (hit, healed) = (Box::new(Formula::Atom(0)), Box::new(Formula::Atom(1)));
//! let soon = Formula::Eventually(Bounds::Steps { from: 0, to: Some(2) }, healed);
//! let formula = Formula::Always(Bounds::NONE, Box::new(Formula::Implies(hit, Box::new(soon))));
//!
//! let mut monitor = Monitor::new(&formula)?;
//! for (line, hit) in [(2, false), (3, true), (4, false), (5, false)] {
//!     monitor.step(0, &[hit.into(), false.into()], || line);
//! }
//! assert!(monitor.violated());
//! let judgement = monitor.finish();
//! assert_eq!(judgement.verdict, Verdict::Violated);
//! assert_eq!(judgement.at.and_then(|at| at.evidence), Some(3));
//! # Ok::<(), playproof_monitor::TooLarge>(())
//! ```
//!
//! # How it works
//!
//! A [`Monitor`] splits its formula into `clause`s. Each is reduced to a `program` of a few
//! operators, which a `machine` runs once a step. A value that depends on later steps is a gate in
//! a `circuit`, and becomes known as soon as those steps decide it. From time to time a `sweep`
//! drops the gates that nothing reads and `merge`s those that are equivalent. A clause's `reading`
//! keeps the steps that may have to be reported, as `instances` or, for the commonest shape of
//! property, as a `response`.
//!
//! # Cost
//!
//! A step takes amortised time in proportion to the formula, whatever its bounds. Memory depends on
//! the formula and not on the length of the trace, with two exceptions.
//!
//! - A bounded operator may keep an entry for each step within its bounds. A response such as
//!   `always (p implies eventually[a, b] q)`, and a past operator with no future one inside, need
//!   that only for the steps within `a`.
//! - Undecided values are compared through normal forms of up to 32 terms over 32 values. A formula
//!   that keeps larger combinations undecided may keep an entry a step until they are decided.

mod ahead;
mod behind;
mod circuit;
mod clause;
mod evidence;
mod formula;
mod gaps;
mod instances;
mod judgement;
mod machine;
mod merge;
mod monitor;
mod obligation;
mod program;
mod reading;
mod response;
mod span;
mod sweep;
mod table;
mod tally;
mod truth;

pub use formula::{Bounds, Formula};
pub use judgement::{Judgement, Verdict, Witness};
pub use monitor::{MAX_PARTS, Monitor, TooLarge};
pub use obligation::{Duty, Obligation};
pub use truth::Truth;
