//! The browser's one tab, which holds the shim.

use std::sync::OnceLock;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::devtools::{Devtools, Failure, Outcome};

/// Where the shim's files are, on the game's own origin.
pub const SHIM_PATH: &str = "/__playproof__/";
/// For calls that the tester's own time limits cover.
pub const NO_LIMIT: Duration = Duration::from_secs(24 * 3600);
const POLL: Duration = Duration::from_millis(10);

pub struct Page {
    devtools: Devtools,
    session: String,
    /// The id of the shim's object, once that has loaded.
    shim: OnceLock<Value>,
}

impl Page {
    pub fn attach(devtools: Devtools, deadline: Instant) -> Outcome<Self> {
        let call = |method, params| devtools.call(None, method, params, left(deadline));
        let target = poll(deadline, || {
            let all = call("Target.getTargets", json!({}))?;
            let mut all = all["targetInfos"].as_array().into_iter().flatten();
            Ok(all.find(|it| it["type"] == "page").map(|it| it["targetId"].clone()))
        })?;
        let attached = call("Target.attachToTarget", json!({"targetId": target, "flatten": true}))?;
        let session = attached["sessionId"].as_str().unwrap_or_default().to_owned();
        Ok(Self { devtools, session, shim: OnceLock::new() })
    }

    /// Calls a method of the debugging protocol.
    pub fn command(&self, method: &str, params: Value, patience: Duration) -> Outcome {
        self.devtools.call(Some(&self.session), method, params, patience)
    }

    pub fn load_shim(&self, origin: &str, deadline: Instant) -> Outcome<()> {
        let url = format!("{origin}{SHIM_PATH}index.html");
        let went = self.command("Page.navigate", json!({"url": url}), left(deadline))?;
        if let Some(why) = went["errorText"].as_str() {
            return Err(Failure::Other(format!("the browser can't open {origin}: {why}")));
        }
        let shim = poll(deadline, || {
            let lookup = json!({"expression": "globalThis.playproof"});
            match self.command("Runtime.evaluate", lookup, left(deadline)) {
                Ok(found) => Ok(found["result"].get("objectId").cloned()),
                // The blank page may be just going.
                Err(Failure::Other(_)) => Ok(None),
                Err(failure) => Err(failure),
            }
        })?;
        self.shim.get_or_init(|| shim);
        Ok(())
    }

    /// Calls a function of the shim, and waits for what it promises.
    pub fn ask(&self, function: &str, args: &[Value], patience: Duration) -> Outcome {
        let params = json!({
            "objectId": self.shim.get(),
            "functionDeclaration": format!("function (...all) {{ return this.{function}(...all) }}"),
            "arguments": args.iter().map(|value| json!({"value": value})).collect::<Vec<_>>(),
            "awaitPromise": true,
            "returnByValue": true,
        });
        let mut reply = self.command("Runtime.callFunctionOn", params, patience)?;
        match reply["exceptionDetails"]["exception"]["description"].as_str() {
            Some(why) => Err(Failure::Other(why.into())),
            None => Ok(reply["result"]["value"].take()),
        }
    }

    /// A page or a script of the game as the shim wants it run, unless that is as it stands.
    pub fn prepare(&self, address: &str, is_page: bool, content: &[u8]) -> Option<Vec<u8>> {
        let args = [address.into(), is_page.into(), String::from_utf8_lossy(content).into()];
        let prepared = self.ask("prepare", &args, NO_LIMIT);
        let prepared = prepared.inspect_err(|why| eprintln!("can't prepare {address}: {why}"));
        Some(prepared.ok()?.as_str()?.into())
    }
}

pub fn left(deadline: Instant) -> Duration {
    deadline.saturating_duration_since(Instant::now())
}

fn poll(deadline: Instant, mut look: impl FnMut() -> Outcome<Option<Value>>) -> Outcome {
    while Instant::now() < deadline {
        match look()? {
            Some(found) => return Ok(found),
            None => sleep(POLL),
        }
    }
    Err(Failure::TimedOut)
}
