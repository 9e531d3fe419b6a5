//! The textbook definitions, over a whole trace in memory. It shares no logic with the monitor.

use playproof_monitor::Truth::{False, True, Unknown};
use playproof_monitor::{Bounds, Formula, Truth, Verdict};

#[derive(Clone, Debug)]
pub struct Step {
    pub nanos: i64,
    pub atoms: Vec<Truth>,
}

/// The formula's value at every step. With `beyond`, the trace may go on, and whatever depends on
/// that has this value.
pub fn values(formula: &Formula, trace: &[Step], beyond: Option<Truth>) -> Vec<Truth> {
    let n = trace.len();
    let of = |operand: &Formula| values(operand, trace, beyond);
    let of_not = |operand: &Formula| not(values(operand, trace, beyond.map(|value| !value)));
    let each = |value: &dyn Fn(usize) -> Truth| (0..n).map(value).collect::<Vec<_>>();
    let until =
        |bounds, p: &[Truth], q: &[Truth], beyond| each(&|i| until(trace, bounds, p, q, i, beyond));
    let since = |bounds, p: &[Truth], q: &[Truth]| each(&|i| since(trace, bounds, p, q, i));
    let (always, against) = (vec![True; n], beyond.map(|value| !value));
    let globally = |bounds, p: Vec<Truth>| not(until(bounds, &always, &not(p), against));
    let release = |p, q| not(until(Bounds::NONE, &not(of(p)), &not(of(q)), against));
    let next =
        |p: Vec<Truth>, at_end| each(&|i| p.get(i + 1).copied().or(beyond).unwrap_or(at_end));
    match formula {
        Formula::Atom(atom) => each(&|i| trace[i].atoms[*atom]),
        Formula::Not(p) => of_not(p),
        Formula::And(p, q) => and(of(p), of(q)),
        Formula::Or(p, q) => or(of(p), of(q)),
        Formula::Implies(p, q) => or(of_not(p), of(q)),
        Formula::Next(p) => next(of(p), False),
        Formula::WeakNext(p) => next(of(p), True),
        Formula::Previously(p) => [False].into_iter().chain(of(p)).take(n).collect(),
        Formula::Always(bounds, p) => globally(*bounds, of(p)),
        Formula::Eventually(bounds, p) => until(*bounds, &always, &of(p), beyond),
        Formula::Historically(bounds, p) => not(since(*bounds, &always, &not(of(p)))),
        Formula::Once(bounds, p) => since(*bounds, &always, &of(p)),
        Formula::Until(bounds, p, q) => until(*bounds, &of(p), &of(q), beyond),
        Formula::Since(bounds, p, q) => since(*bounds, &of(p), &of(q)),
        Formula::WeakUntil(p, q) => {
            or(until(Bounds::NONE, &of(p), &of(q), beyond), globally(Bounds::NONE, of(p)))
        }
        Formula::Release(p, q) => release(p, q),
        Formula::StrongRelease(p, q) => {
            and(release(p, q), until(Bounds::NONE, &always, &of(p), beyond))
        }
    }
}

fn not(p: Vec<Truth>) -> Vec<Truth> {
    p.into_iter().map(|value| !value).collect()
}

fn and(p: Vec<Truth>, q: Vec<Truth>) -> Vec<Truth> {
    p.into_iter().zip(q).map(|(p, q)| p & q).collect()
}

fn or(p: Vec<Truth>, q: Vec<Truth>) -> Vec<Truth> {
    p.into_iter().zip(q).map(|(p, q)| p | q).collect()
}

fn within(trace: &[Step], bounds: Bounds, early: usize, late: usize) -> bool {
    let (distance, from, to) = match bounds {
        Bounds::Steps { from, to } => ((late - early) as u64, from, to),
        Bounds::Nanos { from, to } => (trace[late].nanos.abs_diff(trace[early].nanos), from, to),
    };
    from <= distance && to.is_none_or(|to| distance <= to)
}

/// Whether a step after the last could lie within the bounds, seen from `i`.
fn still_open(trace: &[Step], bounds: Bounds, i: usize) -> bool {
    let (nearest, from, to) = match bounds {
        Bounds::Steps { from, to } => ((trace.len() - i) as u64, from, to),
        Bounds::Nanos { from, to } => {
            (trace[trace.len() - 1].nanos.abs_diff(trace[i].nanos), from, to)
        }
    };
    to.is_none_or(|to| nearest.max(from) <= to)
}

fn until(
    trace: &[Step],
    bounds: Bounds,
    p: &[Truth],
    q: &[Truth],
    i: usize,
    beyond: Option<Truth>,
) -> Truth {
    let (mut value, mut so_far) = (False, True);
    for j in i..trace.len() {
        if within(trace, bounds, i, j) {
            value = value | (so_far & q[j]);
        }
        so_far = so_far & p[j];
        if value >= so_far {
            break;
        }
    }
    value | (so_far & beyond.filter(|_| still_open(trace, bounds, i)).unwrap_or(False))
}

fn since(trace: &[Step], bounds: Bounds, p: &[Truth], q: &[Truth], i: usize) -> Truth {
    let (mut value, mut so_far) = (False, True);
    for j in (0..=i).rev() {
        if within(trace, bounds, j, i) {
            value = value | (so_far & q[j]);
        }
        so_far = so_far & p[j];
        if value >= so_far {
            break;
        }
    }
    value
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expected {
    pub verdict: Verdict,
    /// Not given for a missing value.
    pub at: Option<u64>,
    pub decided: Option<u64>,
    /// Not given for a violation.
    pub triggers: Option<u64>,
}

/// The first step after which the formula is `value`, however the trace goes on.
fn certain_at(formula: &Formula, trace: &[Step], value: Truth) -> Option<u64> {
    let steps: Vec<usize> = (0..trace.len()).collect();
    let open = |&last: &usize| values(formula, &trace[..=last], Some(!value))[0] != value;
    steps.get(steps.partition_point(open)).map(|&step| step as u64)
}

/// At each step, whether the left sides that lead to some demand all hold, if each demand has one.
fn asks(formula: &Formula, trace: &[Step]) -> Option<Vec<bool>> {
    let steps = 0..trace.len();
    match formula {
        Formula::Implies(p, q) => {
            let (p, q) = (values(p, trace, None), asks(q, trace));
            Some(steps.map(|i| p[i] == True && q.as_ref().is_none_or(|q| q[i])).collect())
        }
        Formula::And(p, q) => {
            let (p, q) = (asks(p, trace)?, asks(q, trace)?);
            Some(steps.map(|i| p[i] || q[i]).collect())
        }
        Formula::Always(bounds, p) => {
            let p = asks(p, trace)?;
            let later = |i| (i..trace.len()).any(|j| within(trace, *bounds, i, j) && p[j]);
            Some(steps.map(later).collect())
        }
        _ => None,
    }
}

/// The judgement on a trace that has at least one step.
pub fn judge(formula: &Formula, trace: &[Step]) -> Expected {
    if let Formula::And(p, q) = formula {
        return judge_both(judge(p, trace), judge(q, trace));
    }
    let steps_where = |bounds, operand: &Formula, value| {
        let values = values(operand, trace, None);
        (0..trace.len()).filter(move |&i| within(trace, bounds, 0, i) && values[i] == value)
    };
    let (mut first_false, mut fired) = (None, None);
    if let Formula::Always(bounds, body) = formula {
        first_false = steps_where(*bounds, body, False).next().map(|step| step as u64);
        fired = asks(body, trace).map(|asks| {
            (0..trace.len()).filter(|&i| within(trace, *bounds, 0, i) && asks[i]).count() as u64
        });
    }
    let (last, triggers) = (trace.len() as u64 - 1, fired.or(Some(0)));
    match values(formula, trace, None)[0] {
        False => {
            let certain = certain_at(formula, trace, False);
            let decided = certain.or(Some(last));
            let verdict = if certain.is_some() { Verdict::Violated } else { Verdict::Unfinished };
            let triggers = triggers.filter(|_| certain.is_none());
            Expected { verdict, at: first_false.or(decided), decided, triggers }
        }
        Unknown => Expected { verdict: Verdict::MissingValue, at: None, decided: None, triggers },
        True => {
            let verdict = if fired == Some(0) { Verdict::NoTrigger } else { Verdict::Pass };
            let at = certain_at(formula, trace, True).or(Some(last));
            Expected { verdict, at, decided: None, triggers }
        }
    }
}

fn judge_both(p: Expected, q: Expected) -> Expected {
    use Verdict::{MissingValue, NoTrigger, Pass, Unfinished, Violated};
    let triggers = p.triggers.zip(q.triggers).map(|(p, q)| p + q);
    if (p.verdict, q.verdict) == (Pass, Pass) {
        return Expected { at: p.at.max(q.at), triggers, ..p };
    }
    let order = [Violated, Unfinished, MissingValue, NoTrigger, Pass];
    let key = |e: &Expected| (order.iter().position(|v| *v == e.verdict), e.decided, e.at);
    Expected { triggers, ..std::cmp::min_by_key(p, q, key) }
}
