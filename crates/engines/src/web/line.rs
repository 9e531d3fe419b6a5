//! A WebSocket between the host and the shim. A step over it costs less than one over the
//! debugging protocol, which takes each message through the browser's main thread.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::net::{TcpListener, TcpStream};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tungstenite::handshake::server::{ErrorResponse, Request, Response};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Error, Message, Utf8Bytes, WebSocket};

use super::devtools::{Failure, Outcome};
use super::page::left;

const POLL: Duration = Duration::from_millis(2);
const TIME_TO_GREET: Duration = Duration::from_secs(2);
/// It is cleared before each read.
const READ_BUFFER: usize = 8 << 10;

/// A port that takes one connection, from whoever knows its secret.
pub struct Door {
    listener: TcpListener,
    secret: String,
}

pub struct Line(WebSocket<TcpStream>);

impl Door {
    pub fn open() -> io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        listener.set_nonblocking(true)?;
        Ok(Self { listener, secret: format!("/{:016x}", RandomState::new().hash_one(0)) })
    }

    pub fn address(&self) -> io::Result<String> {
        Ok(self.listener.local_addr()?.to_string())
    }

    pub fn url(&self) -> io::Result<String> {
        Ok(format!("ws://{}{}", self.address()?, self.secret))
    }

    /// Waits for the shim, and then closes the port.
    pub fn admit(self, deadline: Instant) -> Outcome<Line> {
        let check = |request: &Request, response: Response| match request.uri().path() {
            path if path == self.secret => Ok(response),
            _ => Err(ErrorResponse::new(None)),
        };
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER).max_frame_size(None);
        while Instant::now() < deadline {
            let Ok((stream, _)) = self.listener.accept() else {
                sleep(POLL);
                continue;
            };
            stream.set_nonblocking(false)?;
            stream.set_nodelay(true)?;
            stream.set_read_timeout(Some(TIME_TO_GREET))?;
            if let Ok(socket) = tungstenite::accept_hdr_with_config(stream, check, Some(config)) {
                return Ok(Line(socket));
            }
        }
        Err(Failure::TimedOut)
    }
}

impl Line {
    pub fn send(&mut self, text: String) -> Outcome<()> {
        self.0.send(Message::text(text)).map_err(|_| Failure::Gone)
    }

    pub fn receive(&mut self, deadline: Instant) -> Outcome<Utf8Bytes> {
        loop {
            self.0.get_ref().set_read_timeout(Some(left(deadline).max(POLL)))?;
            match self.0.read() {
                Ok(Message::Text(text)) => return Ok(text),
                Ok(_) => {}
                Err(Error::Io(why)) if why.kind() == ErrorKind::Interrupted => {}
                Err(Error::Io(why))
                    if matches!(why.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) =>
                {
                    return Err(Failure::TimedOut);
                }
                Err(_) => return Err(Failure::Gone),
            }
        }
    }
}
