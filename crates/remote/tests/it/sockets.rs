use std::io::{BufRead, BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::thread;

use playproof_protocol::{Fault, Frame, Game, GameError};
use playproof_remote::{Options, RemoteGame, Target};

use crate::HELLO;

/// The error from attaching to a game that greets well, and answers `reset` with `misdeed`.
fn outcome(misdeed: fn(TcpStream)) -> GameError {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let peer = thread::spawn(move || {
        let (socket, _) = listener.accept().unwrap();
        let mut requests = BufReader::new(&socket).lines();
        requests.next();
        writeln!(&socket, "{HELLO}").unwrap();
        requests.next();
        misdeed(socket);
    });
    let mut game = RemoteGame::open(Target::Attach(address), Options::default()).unwrap();
    let error = game.reset(1, &mut Frame::default()).unwrap_err();
    peer.join().unwrap();
    error
}

#[test]
fn an_attached_game_that_vanishes_has_crashed() {
    let error = outcome(drop);
    assert_eq!(error.fault, Fault::Crash, "{error}");
}

#[test]
fn a_half_closed_socket_is_a_protocol_error() {
    let error = outcome(|socket| {
        socket.shutdown(Shutdown::Write).unwrap();
        std::io::copy(&mut &socket, &mut std::io::sink()).unwrap();
    });
    assert_eq!(error.fault, Fault::Protocol, "{error}");
    assert!(error.message.contains("request 2 (`reset`)"), "{error}");
}
