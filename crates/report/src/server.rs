//! A small web server for one report, on the loopback address only.
//!
//! No part of a request ever names a file: it serves the page, and what its caller answers.

use std::borrow::Cow;
use std::io;
use std::net::{Ipv4Addr, TcpListener};

use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Response, StatusCode};

use crate::page::json_text;

const THREADS: usize = 8;
const HEADERS: [(&str, &str); 4] = [
    ("Cache-Control", "no-store"),
    ("X-Content-Type-Options", "nosniff"),
    ("X-Frame-Options", "DENY"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
];

/// Answers the query of a request for `/step`, or says why not.
pub type Answer<'a> = dyn Fn(&[(String, String)]) -> Result<Value, String> + Sync + 'a;

/// A server that has its port.
pub struct Server {
    http: tiny_http::Server,
    port: u16,
    page: String,
}

impl Server {
    /// Port 0 stands for any free one. The page gets `served` to learn what it can ask for.
    pub fn bind(port: u16, html: &str, served: &Value) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let port = listener.local_addr()?.port();
        let http = tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?;
        let data = json_text(served);
        let page =
            format!("{html}<script type=\"application/json\" id=\"served\">{data}</script>\n");
        Ok(Self { http, port, page })
    }

    /// Where to point a browser.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Serves until the process ends.
    pub fn run(&self, answer: &Answer) {
        std::thread::scope(|scope| {
            for _ in 0..THREADS {
                scope.spawn(|| self.http.incoming_requests().for_each(|it| self.reply(it, answer)));
            }
        });
    }

    fn reply(&self, request: Request, answer: &Answer) {
        let (status, kind, body) = match self.content(&request, answer) {
            Ok((kind, body)) => (StatusCode(200), kind, body),
            Err(status) => (status, "text/plain", status.default_reason_phrase().into()),
        };
        let kind = format!("{kind}; charset=utf-8");
        let headers = HEADERS.into_iter().chain([("Content-Type", &*kind)]);
        let headers = headers.filter_map(|(name, value)| Header::from_bytes(name, value).ok());
        let response =
            Response::new(status, headers.collect(), body.as_bytes(), Some(body.len()), None);
        // A browser that has gone away is nobody's problem.
        _ = request.respond(response.with_chunked_threshold(usize::MAX));
    }

    /// The media type and the body.
    fn content(
        &self,
        request: &Request,
        answer: &Answer,
    ) -> Result<(&'static str, Cow<'_, str>), StatusCode> {
        let hosts: Vec<_> = request.headers().iter().filter(|it| it.field.equiv("Host")).collect();
        // Another site can point its own name at this address, and its pages would then read ours.
        if !matches!(hosts[..], [host] if is_loopback(host.value.as_str().trim())) {
            return Err(StatusCode(403));
        }
        if !matches!(request.method(), Method::Get | Method::Head) {
            return Err(StatusCode(405));
        }
        match request.url().split_once('?').unwrap_or((request.url(), "")) {
            ("/" | "/report.html", _) => Ok(("text/html", self.page.as_str().into())),
            ("/step", query) => {
                let query: Vec<_> = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
                let body = answer(&query).unwrap_or_else(|error| json!({"error": error}));
                Ok(("application/json", body.to_string().into()))
            }
            _ => Err(StatusCode(404)),
        }
    }
}

/// Any port will do, since an SSH tunnel may change it.
fn is_loopback(host: &str) -> bool {
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && port.parse::<u16>().is_ok()
}
