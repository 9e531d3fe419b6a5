//! A small web server for one report, on the loopback address only.
//!
//! No part of a request ever names a file: it serves the page, and what its caller answers.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::page::json_text;
use crate::request::Request;

const LONGEST_HEAD: u64 = 32 << 10;
const MOST_CONNECTIONS: usize = 64;
const PATIENCE: Duration = Duration::from_secs(10);

/// Answers the query of a request for `/step`, or says why not.
pub type Answer<'a> = dyn Fn(&[(String, String)]) -> Result<Value, String> + Sync + 'a;

/// A server that has its port.
pub struct Server {
    listener: TcpListener,
    port: u16,
    page: String,
}

struct Response<'a>(&'static str, &'static str, std::borrow::Cow<'a, str>);

impl Server {
    /// Port 0 stands for any free one. The page gets `served` to learn what it can ask for.
    pub fn bind(port: u16, html: &str, served: &Value) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let data = json_text(served);
        let page =
            format!("{html}<script type=\"application/json\" id=\"served\">{data}</script>\n");
        Ok(Self { port: listener.local_addr()?.port(), listener, page })
    }

    /// Where to point a browser.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Serves until the process ends. Browsers keep idle connections, so each gets a thread.
    pub fn run(&self, answer: &Answer) {
        let open = &AtomicUsize::new(0);
        std::thread::scope(|scope| {
            for stream in self.listener.incoming() {
                match stream {
                    Ok(stream) if open.load(Ordering::Relaxed) < MOST_CONNECTIONS => {
                        open.fetch_add(1, Ordering::Relaxed);
                        scope.spawn(move || {
                            // A browser that has gone away is nobody's problem.
                            _ = self.converse(&stream, answer);
                            open.fetch_sub(1, Ordering::Relaxed);
                        });
                    }
                    _ => std::thread::sleep(Duration::from_millis(10)),
                }
            }
        });
    }

    fn converse(&self, mut stream: &TcpStream, answer: &Answer) -> io::Result<()> {
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let (mut reader, mut head) = (BufReader::new(stream.take(LONGEST_HEAD)), Vec::new());
        let is_whole = |head: &[u8]| head.ends_with(b"\n\r\n") || head.ends_with(b"\n\n");
        while !is_whole(&head) && reader.read_until(b'\n', &mut head)? > 0 {}
        let Response(status, kind, body) = match str::from_utf8(&head) {
            Ok(text) if is_whole(&head) => self.respond(text, answer),
            _ => refusal("400 Bad Request"),
        };
        let length = body.len();
        let start = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\nContent-Length: {length}\r\n\
             Connection: close\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n\
             X-Frame-Options: DENY\r\nCross-Origin-Resource-Policy: same-origin\r\n\r\n"
        );
        stream.write_all(start.as_bytes())?;
        stream.write_all(if head.starts_with(b"HEAD ") { b"" } else { body.as_bytes() })
    }

    fn respond(&self, head: &str, answer: &Answer) -> Response<'_> {
        match Request::parse(head) {
            Ok(Request::Page) => Response("200 OK", "text/html", self.page.as_str().into()),
            Ok(Request::Step(query)) => {
                let body = answer(&query).unwrap_or_else(|error| json!({"error": error}));
                Response("200 OK", "application/json", body.to_string().into())
            }
            Err(status) => refusal(status),
        }
    }
}

fn refusal(status: &'static str) -> Response<'static> {
    Response(status, "text/plain", status.into())
}
