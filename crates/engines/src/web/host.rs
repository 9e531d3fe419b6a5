//! The process that stands for a web game: it hands each request to the shim, and prints its reply.

use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use playproof_protocol::wire::SCRATCH_VARIABLE;
use serde::Deserialize;
use serde_json::{Value, json};
use tiny_http::Server;

use super::browser::Browser;
use super::devtools::{Failure, Outcome};
use super::line::{Door, Line};
use super::page::{NO_LIMIT, Page, left};
use super::server::Files;
use super::{Game, Setup, interception};

const TIME_TO_EXPLAIN: Duration = Duration::from_secs(1);
/// What begins a message of the shim's that is no reply.
const OUTPUT: char = '>';
const COMMAND: char = '!';

/// What the host itself reads of a request.
#[derive(Deserialize)]
struct Request {
    id: u64,
    op: String,
    #[serde(default)]
    parameters: Value,
}

struct Host {
    page: Arc<Page>,
    line: Line,
    _browser: Browser,
}

/// Speaks the protocol on the standard streams until the input ends.
pub fn serve(setup: &str) -> io::Result<()> {
    let setup: Setup = serde_json::from_str(setup)?;
    let mut host = None;
    for line in io::stdin().lock().lines() {
        let line = line?;
        let Request { id, op, parameters } = serde_json::from_str(&line)?;
        let deadline = Instant::now()
            + match op.as_str() {
                "step" => Duration::from_secs_f64(setup.step_seconds),
                "hello" | "reset" => Duration::from_secs_f64(setup.start_seconds),
                _ => NO_LIMIT,
            };
        let started = match host.take() {
            Some(host) => Ok(host),
            None => Host::start(&setup, parameters["allow_network"] == true, deadline),
        };
        let reply = started.and_then(|started| host.insert(started).answer(line, deadline));
        let mut reply = reply.unwrap_or_else(|failure| {
            let fault = match failure {
                _ if op == "hello" => "start",
                Failure::TimedOut => "hang",
                Failure::Gone => "crash",
                Failure::Other(_) => "protocol",
            };
            json!({"id": id, "error": failure.to_string(), "fault": fault}).to_string()
        });
        reply.push('\n');
        io::stdout().write_all(reply.as_bytes())?;
    }
    Ok(())
}

/// The scheme, host and port of an address as a browser spells them, and the rest.
fn split_origin(url: &str) -> (String, &str) {
    let start = url.find("://").map_or(0, |at| at + 3);
    let end = url[start..].find(['/', '?', '#']).map_or(url.len(), |at| start + at);
    let origin = url[..end].to_lowercase();
    let usual_port = if origin.starts_with("https") { ":443" } else { ":80" };
    (origin.strip_suffix(usual_port).unwrap_or(&origin).into(), &url[end..])
}

/// Sends all but the game's own server and the shim's `door` to our proxy, which refuses it, and
/// resolves no other name.
fn offline_flags(origin: &str, proxy: &str, door: &str) -> [String; 3] {
    let (scheme, own) = origin.split_once("://").unwrap_or_default();
    let port = own.rsplit_once(':').filter(|(_, port)| !port.ends_with(']'));
    let (name, port) = port.unwrap_or((own, if scheme == "https" { "443" } else { "80" }));
    let bare_name = name.trim_matches(['[', ']']);
    [
        format!("--proxy-server=http://{proxy}"),
        format!("--proxy-bypass-list=<-loopback>;{door};{name}:{port}"),
        format!("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE {bare_name}"),
    ]
}

fn usual_flags(shim: &Path) -> io::Result<Vec<String>> {
    let text = fs::read_to_string(shim.join("flags.txt"))?;
    Ok(text.lines().filter(|line| line.starts_with("--")).map(str::to_owned).collect())
}

impl Host {
    fn start(setup: &Setup, allows_network: bool, deadline: Instant) -> Outcome<Self> {
        let server = Server::http("127.0.0.1:0").map_err(io::Error::other)?;
        let address = server.server_addr().to_string();
        let (origin, path, site) = match &setup.game {
            Game::Local(site) => (format!("http://{address}"), site.address(), Some(site.clone())),
            Game::Url(url) => {
                let (origin, rest) = split_origin(url);
                (origin, rest.to_owned(), None)
            }
        };
        let door = Door::open()?;
        let mut flags = usual_flags(&setup.shim)?;
        if !allows_network {
            flags.extend(offline_flags(&origin, &address, &door.address()?));
        }
        let home = env::var_os(SCRATCH_VARIABLE).map(PathBuf::from);
        let home = home.ok_or_else(|| io::Error::other("the browser needs a temporary folder"))?;
        let (browser, devtools, paused) = Browser::start(&home, &flags)?;
        let page = Arc::new(Page::attach(devtools, deadline).map_err(|why| {
            Failure::Other(format!("the browser didn't start: {why}\n{}", browser.last_words()))
        })?);

        let is_local = site.is_some();
        let files = Files { shim: setup.shim.clone(), site, page: Arc::clone(&page) };
        thread::spawn(move || files.serve(&server));
        if !is_local {
            interception::enable(&page, &origin)?;
            let (page, shim, origin) = (Arc::clone(&page), setup.shim.clone(), origin.clone());
            thread::spawn(move || {
                for request in paused {
                    // The page that asked may be gone by now.
                    _ = interception::resume(&page, &shim, &origin, &request);
                }
            });
        }
        page.load_shim(&origin, deadline)?;
        let game = json!({"url": origin + &path, "version": setup.version, "isLocal": is_local});
        page.ask("open", &[game, door.url()?.into()], left(deadline))?;
        Ok(Self { page, line: door.admit(deadline)?, _browser: browser })
    }

    /// The shim's reply. Before that it may print, and ask for the results of commands for the browser.
    fn answer(&mut self, request: String, mut deadline: Instant) -> Outcome<String> {
        self.line.send(request)?;
        let mut is_interrupted = false;
        loop {
            let said = match self.line.receive(deadline) {
                Err(Failure::TimedOut) if !is_interrupted => {
                    self.interrupt()?;
                    (is_interrupted, deadline) = (true, Instant::now() + TIME_TO_EXPLAIN);
                    continue;
                }
                other => other?,
            };
            if let Some(output) = said.strip_prefix(OUTPUT) {
                eprint!("{output}");
            } else if let Some(command) = said.strip_prefix(COMMAND) {
                let (method, params): (String, Value) =
                    serde_json::from_str(command).map_err(io::Error::from)?;
                let result = self.page.command(&method, params, left(deadline))?;
                self.line.send(format!("{COMMAND}{result}"))?;
            } else {
                return Ok(said.as_str().into());
            }
        }
    }

    /// Stops a game that is stuck, so that the shim can say where.
    fn interrupt(&self) -> Outcome {
        _ = self.page.command("Runtime.terminateExecution", json!({}), TIME_TO_EXPLAIN);
        self.page.ask("explainHang", &[], TIME_TO_EXPLAIN).map_err(|_| Failure::TimedOut)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_games_own_port_is_let_past_the_proxy() {
        let bypassed = |url| offline_flags(&split_origin(url).0, "proxy", "door")[1].clone();
        assert!(bypassed("http://LocalHost:8080/a?b").ends_with(";localhost:8080"));
        assert!(bypassed("https://game.test:443").ends_with(";game.test:443"));
        assert!(bypassed("http://[::1]/").ends_with(";[::1]:80"));
    }
}
