//! The pilot, on platformers whose winnability an independent search decides.

mod genres;
mod pilot;
mod platformer;
mod scouts;
