//! Tests of the format, through a game that makes frames up.

mod damage;
mod noise;
mod writing;
