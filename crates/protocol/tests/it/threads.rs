//! `serve` hooks the panics of its whole process, so the game runs in one of its own.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Stdio;

use playproof_protocol::{Command, Description, Frame, Game, GameError, serve, wire};

struct Careless(Description);

impl Game for Careless {
    fn describe(&self) -> &Description {
        &self.0
    }

    fn reset(&mut self, _: u64, _: &mut Frame) -> Result<(), GameError> {
        Ok(())
    }

    fn step(&mut self, _: &[Option<Command>], _: &mut Frame) -> Result<(), GameError> {
        Ok(())
    }

    fn end(&mut self) -> Result<(), GameError> {
        _ = std::thread::spawn(|| panic!("the save is lost")).join();
        Ok(())
    }
}

#[test]
fn a_panic_of_another_thread_is_the_answer_to_end() {
    if std::env::var_os(wire::CONNECT_VARIABLE).is_some() {
        let mut game = Description::new("careless");
        game.add_agent("p");
        return serve(|_| Ok(Box::new(Careless(game.clone())))).unwrap();
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut game = std::process::Command::new(std::env::current_exe().unwrap())
        .arg("a_panic_of_another_thread")
        .env(wire::CONNECT_VARIABLE, listener.local_addr().unwrap().to_string())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let (mut stream, _) = listener.accept().unwrap();
    for request in [r#""op":"hello""#, r#""op":"reset","seed":1"#, r#""op":"end""#] {
        writeln!(stream, r#"{{"id":1,{request}}}"#).unwrap();
    }
    let replies: Vec<_> = BufReader::new(stream).lines().take(3).map(Result::unwrap).collect();
    game.wait().unwrap();
    assert!(replies[0].contains(r#""ends":true"#), "{replies:?}");
    assert!(replies[2].contains("the save is lost") && replies[2].contains("crash"), "{replies:?}");
}
