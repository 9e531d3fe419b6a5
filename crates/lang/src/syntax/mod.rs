//! From text to a syntax tree. Nothing here knows what a name means.

pub mod ast;
mod formulas;
mod items;
mod lexer;
pub mod machine;
mod models;
mod parser;
mod statements;
pub mod system;
mod terms;

pub use formulas::PREFIXES;
pub use items::{parse_file, parse_statements, parse_term, parse_term_at};
pub use statements::STATEMENT_WORDS;
