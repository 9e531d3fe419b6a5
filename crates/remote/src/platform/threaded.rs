//! Pipes behind threads, for a system whose pipes can't be polled.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;

use crate::stream::{SLICE, Stream};

struct Pipes {
    from_game: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
    to_game: Option<Sender<Vec<u8>>>,
}

pub fn over_pipes(mut reader: PipeReader, mut writer: PipeWriter) -> io::Result<Box<dyn Stream>> {
    let (chunks, from_game) = mpsc::sync_channel(1);
    thread::Builder::new().spawn(move || {
        let mut chunk = vec![0; 1 << 16];
        while let Ok(length @ 1..) = reader.read(&mut chunk)
            && chunks.send(chunk[..length].to_vec()).is_ok()
        {}
    })?;
    let (to_game, requests) = mpsc::channel::<Vec<u8>>();
    thread::Builder::new()
        .spawn(move || requests.iter().try_for_each(|request| writer.write_all(&request)))?;
    Ok(Box::new(Pipes { from_game, unread: VecDeque::new(), to_game: Some(to_game) }))
}

impl Read for Pipes {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            match self.from_game.recv_timeout(SLICE) {
                Ok(chunk) => self.unread = chunk.into(),
                Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::WouldBlock.into()),
                Err(RecvTimeoutError::Disconnected) => {}
            }
        }
        self.unread.read(buffer)
    }
}

impl Write for Pipes {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sent = self.to_game.as_ref().and_then(|queue| queue.send(bytes.to_vec()).ok());
        sent.map(|()| bytes.len()).ok_or_else(|| ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Pipes {
    fn end_input(&mut self) {
        self.to_game = None;
    }
}

#[test]
fn a_looped_pipe_lulls_then_echoes_then_ends() {
    let (reader, writer) = io::pipe().unwrap();
    let mut pipes = over_pipes(reader, writer).unwrap();
    assert_eq!(pipes.read(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);
    pipes.write_all(b"hello").unwrap();
    pipes.end_input();
    let mut echo = Vec::new();
    while pipes.read_to_end(&mut echo).is_err() {}
    assert_eq!(echo, b"hello");
}
