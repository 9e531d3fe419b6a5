//! Serves the shim and a local game on loopback. As the browser's proxy, it refuses all other hosts.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, thread};

use tiny_http::{Method, Request, Server};

use super::page::{Page, SHIM_PATH};
use super::site::Site;

/// Browsers insist on these types, and tell the others by their content.
const TYPES: [(&str, &str); 9] = [
    ("html", "text/html; charset=utf-8"),
    ("htm", "text/html; charset=utf-8"),
    ("js", "text/javascript; charset=utf-8"),
    ("mjs", "text/javascript; charset=utf-8"),
    ("css", "text/css"),
    ("json", "application/json"),
    ("svg", "image/svg+xml"),
    ("xml", "application/xml"),
    ("wasm", "application/wasm"),
];

pub struct Content {
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

impl Content {
    fn of(file: &Path) -> Option<Self> {
        let extension = file.extension().unwrap_or_default();
        let known = TYPES.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
        let media_type = known.map_or("application/octet-stream", |(_, it)| it);
        Some(Self { media_type, bytes: fs::read(file).ok()? })
    }

    /// The shim's file at this path of an address.
    pub fn of_shim(shim: &Path, path: &str) -> Option<Self> {
        let name = path.strip_prefix(SHIM_PATH)?;
        let is_plain = name.split('/').all(|part| !part.is_empty() && !part.starts_with('.'));
        is_plain.then(|| Self::of(&shim.join(name)))?
    }
}

pub struct Files {
    pub shim: PathBuf,
    pub site: Option<Site>,
    pub page: Arc<Page>,
}

impl Files {
    /// Answers requests for as long as the process lives.
    pub fn serve(&self, server: &Server) {
        let own_host = &server.server_addr().to_string();
        thread::scope(|scope| {
            // While the shim prepares a script, it asks for that script's source map.
            for request in server.incoming_requests() {
                scope.spawn(move || self.answer(request, own_host));
            }
        });
    }

    fn answer(&self, request: Request, own_host: &str) {
        let is_own = header(&request, "Host") == own_host && request.url().starts_with('/');
        match (is_own, request.method()) {
            (true, Method::Get | Method::Head)
                if let Some(to) = self.redirection(request.url()) =>
            {
                respond(request, &format!("302 Found\r\nLocation: {to}"), None)
            }
            (true, Method::Get | Method::Head) => match self.content(&request) {
                Some(content) => respond(request, "200 OK", Some(content)),
                None => respond(request, "404 Not Found", None),
            },
            (true, _) => respond(request, "405 Method Not Allowed", None),
            (false, _) => respond(request, "403 Forbidden", None),
        }
    }

    /// Where any web server would send a browser that asks for a folder without its last `/`.
    fn redirection(&self, url: &str) -> Option<String> {
        let (path, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let folder = path.rsplit('/').next()?;
        self.site.as_ref()?.lacks_slash(path).then(|| format!("./{folder}/{query}"))
    }

    fn content(&self, request: &Request) -> Option<Content> {
        let path = request.url().split('?').next()?;
        if path.starts_with(SHIM_PATH) {
            return Content::of_shim(&self.shim, path);
        }
        let mut content = Content::of(&self.site.as_ref()?.file(path)?)?;
        let purpose = header(request, "Sec-Fetch-Dest");
        let is_page = purpose == "iframe" && content.media_type.starts_with("text/html");
        if is_page || purpose == "script" {
            content.bytes =
                self.page.prepare(path, is_page, &content.bytes).unwrap_or(content.bytes);
        }
        Some(content)
    }
}

fn header<'a>(request: &'a Request, name: &'static str) -> &'a str {
    request.headers().iter().find(|it| it.field.equiv(name)).map_or("", |it| it.value.as_str())
}

/// The head is written here since `tiny_http` won't close a connection, and those that are kept open
/// can leave a new one without a thread. The browser keeps each file, which makes a reset quick.
fn respond(request: Request, status: &str, content: Option<Content>) {
    let keeping = if content.is_some() { "max-age=31536000, immutable" } else { "no-store" };
    let Content { media_type, bytes } =
        content.unwrap_or(Content { media_type: "text/plain", bytes: status.into() });
    let mut response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {media_type}\r\nContent-Length: {}\r\n\
         Cache-Control: {keeping}\r\nConnection: close\r\n\r\n",
        bytes.len()
    )
    .into_bytes();
    if *request.method() != Method::Head {
        response.extend(bytes);
    }
    let mut writer = request.into_writer();
    _ = writer.write_all(&response).and_then(|()| writer.flush());
}
