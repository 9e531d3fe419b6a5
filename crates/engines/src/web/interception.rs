//! For a game on a server of its own: puts the shim on its origin, and prepares its scripts.

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::devtools::Outcome;
use super::page::{NO_LIMIT, Page, SHIM_PATH};
use super::server::Content;

/// Headers that would keep a page out of the shim's frame, or that no longer fit a changed body.
const DROPPED_HEADERS: [&str; 4] =
    ["x-frame-options", "content-security-policy", "content-length", "content-encoding"];

/// Has the browser pause the requests that [`resume`] is for.
pub fn enable(page: &Page, origin: &str) -> Outcome {
    let answered = |kind| json!({"urlPattern": format!("{origin}/*"), "resourceType": kind, "requestStage": "Response"});
    let shim = json!({"urlPattern": format!("{origin}{SHIM_PATH}*")});
    let patterns = [shim, answered("Document"), answered("Script")];
    page.command("Fetch.enable", json!({"patterns": patterns}), NO_LIMIT)
}

pub fn resume(page: &Page, shim: &Path, origin: &str, paused: &Value) -> Outcome {
    let (id, url) = (&paused["requestId"], paused["request"]["url"].as_str().unwrap_or_default());
    let path = url.strip_prefix(origin).unwrap_or(url).split('?').next().unwrap_or_default();
    let replacement = match Content::of_shim(shim, path) {
        Some(it) => Some((vec![json!({"name": "Content-Type", "value": it.media_type})], it.bytes)),
        None if paused["responseStatusCode"] == 200 => prepared(page, path, paused),
        None => None,
    };
    let Some((headers, body)) = replacement else {
        return page.command("Fetch.continueRequest", json!({"requestId": id}), NO_LIMIT);
    };
    let body = BASE64_STANDARD.encode(body);
    let response =
        json!({"requestId": id, "responseCode": 200, "responseHeaders": headers, "body": body});
    page.command("Fetch.fulfillRequest", response, NO_LIMIT)
}

fn prepared(page: &Page, path: &str, paused: &Value) -> Option<(Vec<Value>, Vec<u8>)> {
    let request = json!({"requestId": paused["requestId"]});
    let response = page.command("Fetch.getResponseBody", request, NO_LIMIT).ok()?;
    let body = response["body"].as_str()?;
    let body = match response["base64Encoded"] == true {
        true => BASE64_STANDARD.decode(body).ok()?,
        false => body.into(),
    };
    let is_kept = |header: &&Value| {
        let name = header["name"].as_str().unwrap_or_default();
        !DROPPED_HEADERS.iter().any(|dropped| name.eq_ignore_ascii_case(dropped))
    };
    let headers = paused["responseHeaders"].as_array()?.iter().filter(is_kept).cloned().collect();
    Some((headers, page.prepare(path, paused["resourceType"] == "Document", &body)?))
}
