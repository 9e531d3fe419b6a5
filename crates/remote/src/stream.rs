//! Byte streams that never block for long, so that one thread can also watch the clock and the game.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

/// The longest that a read or a write waits.
pub const SLICE: Duration = Duration::from_millis(50);

/// A two-way stream whose reads and writes give up after a [`SLICE`].
pub trait Stream: Read + Write + Send {
    /// Tells the game that nothing more will come.
    fn end_input(&mut self);

    /// Whether a peer that has stopped sending still holds its end.
    fn is_half_closed(&mut self) -> bool {
        false
    }
}

/// Whether `error` only says that nothing has happened yet.
pub fn is_lull(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}

pub fn over_tcp(socket: TcpStream) -> io::Result<Box<dyn Stream>> {
    socket.set_nonblocking(false)?;
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(SLICE))?;
    socket.set_write_timeout(Some(SLICE))?;
    Ok(Box::new(socket))
}

impl Stream for TcpStream {
    fn end_input(&mut self) {
        _ = self.shutdown(Shutdown::Write);
    }

    /// A closed socket answers a blank line with a reset, which fails the next write.
    fn is_half_closed(&mut self) -> bool {
        (0..6).all(|_| {
            std::thread::sleep(SLICE);
            self.write(b"\n").map_or_else(|error| is_lull(&error), |_| true)
        })
    }
}
