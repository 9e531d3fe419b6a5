//! Judges cases from standard input, for `conformance/monitor_vs_flloat.py`.
//!
//! A line is a formula in prefix notation, a tab, and a trace of one word a step and one digit an
//! atom: `always 0 inf implies 0 next 1`, then `10 01`. The answer is the verdict and its step.

use std::error::Error;
use std::io::{BufRead, BufWriter, Write};

use playproof_monitor::{Bounds, Formula, Monitor, Truth};

type Words<'a> = std::str::SplitWhitespace<'a>;
type Parsed<T> = Result<T, Box<dyn Error>>;

fn word<'a>(words: &mut Words<'a>) -> Parsed<&'a str> {
    Ok(words.next().ok_or("the formula ends early")?)
}

fn bounds(words: &mut Words) -> Parsed<Bounds> {
    let (from, to) = (word(words)?.parse()?, word(words)?);
    Ok(Bounds::Steps { from, to: (to != "inf").then(|| to.parse()).transpose()? })
}

fn formula(words: &mut Words) -> Parsed<Box<Formula>> {
    Ok(Box::new(match word(words)? {
        "not" => Formula::Not(formula(words)?),
        "and" => Formula::And(formula(words)?, formula(words)?),
        "or" => Formula::Or(formula(words)?, formula(words)?),
        "implies" => Formula::Implies(formula(words)?, formula(words)?),
        "next" => Formula::Next(formula(words)?),
        "weak_next" => Formula::WeakNext(formula(words)?),
        "always" => Formula::Always(bounds(words)?, formula(words)?),
        "eventually" => Formula::Eventually(bounds(words)?, formula(words)?),
        "until" => Formula::Until(bounds(words)?, formula(words)?, formula(words)?),
        "weak_until" => Formula::WeakUntil(formula(words)?, formula(words)?),
        "release" => Formula::Release(formula(words)?, formula(words)?),
        "strong_release" => Formula::StrongRelease(formula(words)?, formula(words)?),
        atom => Formula::Atom(atom.parse()?),
    }))
}

fn main() -> Parsed<()> {
    let mut out = BufWriter::new(std::io::stdout().lock());
    for line in std::io::stdin().lock().lines() {
        let line = line?;
        let (text, trace) = line.split_once('\t').ok_or("a line needs a tab")?;
        let mut monitor = Monitor::new(&*formula(&mut text.split_whitespace())?)?;
        for step in trace.split_whitespace() {
            let atoms: Vec<Truth> = step.bytes().map(|digit| (digit == b'1').into()).collect();
            monitor.step(0, &atoms, || ());
        }
        let judgement = monitor.finish();
        writeln!(out, "{:?} {}", judgement.verdict, judgement.at.map_or(0, |at| at.step))?;
    }
    Ok(out.flush()?)
}
