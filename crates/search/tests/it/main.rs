//! The pilot, on platformers whose winnability an independent search decides.

mod pilot;
mod platformer;
