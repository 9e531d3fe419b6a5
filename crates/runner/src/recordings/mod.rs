//! Making recordings, and all that is done with them afterwards.

pub mod capture;
pub mod compare;
pub mod origin;
pub mod paths;
pub mod playback;
pub mod regression;
pub mod replay;
pub mod spelling;
