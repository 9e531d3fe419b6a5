//! Games that misbehave, played by shell scripts and by sockets on loopback.
#![cfg(unix)]

mod doctor;
mod pipes;
mod sockets;

const HELLO: &str =
    r#"{"id":1,"protocol":1,"description":{"name":"g","agents":["p"],"game_fields":{"n":"int"}}}"#;
