//! The language from the outside.

mod properties;
