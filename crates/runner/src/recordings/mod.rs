//! Making recordings, and all that is done with them afterwards.

pub mod capture;
pub mod check;
pub mod compare;
pub mod origin;
pub mod paths;
pub mod playback;
pub mod regression;
pub mod replay;
pub mod sending;
pub mod spelling;
pub mod start;
