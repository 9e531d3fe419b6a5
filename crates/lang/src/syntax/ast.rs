use std::sync::Arc;

use playproof_core::expr::{Arithmetic, Comparison};
use playproof_core::finding::Site;
use playproof_monitor::Bounds;
use playproof_protocol::{Text, Value};

use super::system::{SystemItem, SystemStatement};
pub use playproof_mas::Name;

/// Shared, because definitions and their arguments are written out at each use.
pub type Term = Arc<TermNode>;

#[derive(Debug)]
pub struct TermNode {
    pub kind: TermKind,
    pub site: Site,
}

#[derive(Debug)]
pub enum TermKind {
    Literal(Value),
    Name(Text),
    Field(Term, Name),
    Call(Call),
    Group(Term),
    Negate(Term),
    Arithmetic(Arithmetic, Term, Term),
    Compare(Comparison, Term, Term),
    Not(Term),
    And(Vec<Term>),
    Or(Vec<Term>),
    Implies(Term, Term),
    Prefix(Prefix, Bounds, Term),
    Infix(Infix, Bounds, Term, Term),
    /// `x where condition`, as an argument.
    Where(Term, Term),
    /// `name in entities(kind): condition`, as an argument.
    Each(Name, Term, Term),
    /// `first..last`, as an argument.
    Range(Term, Term),
}

#[derive(Debug)]
pub struct Call {
    pub name: Name,
    pub args: Vec<Term>,
    pub options: Vec<(Name, Term)>,
    pub site: Site,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefix {
    Always,
    Eventually,
    Next,
    WeakNext,
    Historically,
    Once,
    Previously,
    Sometimes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infix {
    Until,
    WeakUntil,
    Release,
    StrongRelease,
    Since,
}

pub type Block = Vec<Statement>;

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// The statement without its blocks.
    pub site: Site,
}

#[derive(Debug)]
pub enum StatementKind {
    /// A built-in goal, or one of the tester's.
    Call(Call),
    Do(Call),
    Wait(Option<Term>),
    WaitUntil(Term),
    Assert(Term),
    Solve(Term),
    Let(Name, Term),
    Succeed,
    Fail(Option<Text>),
    Block(Block),
    Setup(Block),
    FirstOf(Block),
    Repeat(Option<Term>, Block),
    /// Each condition with its block, then what `else` does.
    If(Vec<(Term, Block)>, Block),
    While(Term, Block),
    For(Name, Term, Block),
    Within(Term, Block),
    Interrupt(Guard, Block),
    Achieve(Term, Vec<Rule>),
    Send(Name, Option<Term>, Addressee),
    Agent(Name, Vec<(Name, Term)>, Block),
    System(SystemStatement),
}

/// `when condition`, or `when name = value`, which hands the value on if there is one.
#[derive(Debug)]
pub struct Guard {
    pub finds: Option<Name>,
    pub term: Term,
}

#[derive(Debug)]
pub enum Rule {
    When(Guard, Vec<Rule>),
    FirstOf(Vec<Rule>),
    AnyOf(Vec<Rule>),
    Sequence(Vec<Rule>),
    Once(Vec<Rule>),
    After(Statement),
    Abort,
    Statement(Statement),
}

#[derive(Debug)]
pub enum Addressee {
    Agent(Name),
    Role(Name),
    All,
}

#[derive(Debug)]
pub struct Definition<T> {
    pub name: Name,
    pub params: Vec<Name>,
    pub body: T,
}

#[derive(Debug)]
pub struct Property {
    pub name: Name,
    /// `for name in entities(kind)`.
    pub each: Option<(Name, Term)>,
    pub formula: Term,
}

#[derive(Debug)]
pub struct Test {
    pub name: Name,
    pub options: Vec<(Name, Term)>,
    /// The kinds of player that it is played as.
    pub personas: Vec<Name>,
    pub body: Block,
    /// From its name to its end.
    pub whole: Site,
}

/// `affect { ... }` or `load { ... }`.
#[derive(Debug)]
pub struct ModelBlock<T> {
    /// The word that it starts with.
    pub name: Name,
    pub site: Site,
    pub lines: Vec<T>,
}

#[derive(Debug)]
pub enum AffectLine {
    Defaults,
    /// With each dimension that it moves, and by how much.
    Rule(AffectCause, Vec<(Name, Term)>),
}

#[derive(Debug)]
pub enum AffectCause {
    /// With the time after `over`.
    When(Term, Option<i64>),
    EachSecond(Option<Term>),
    Every(i64),
    Idle(i64),
}

#[derive(Debug)]
pub enum LoadLine {
    Window(Site, i64),
    Event(Name, Grabbing),
}

#[derive(Debug)]
pub enum Grabbing {
    While(Term),
    For(Term, i64),
    Between(Term, Term),
}

#[derive(Debug)]
pub enum Item {
    Game(Call),
    Watch(Name, Name),
    Import(Name),
    Let(Definition<Term>),
    Goal(Definition<Block>),
    Property(Property),
    Affect(ModelBlock<AffectLine>),
    Load(ModelBlock<LoadLine>),
    Persona(Call),
    /// A `setup` or an `interrupt` that every test of the file starts with.
    Prelude(Statement),
    Test(Test),
    Machine(super::machine::Machine),
    System(SystemItem),
}
