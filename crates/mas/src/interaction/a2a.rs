//! The life of a task in the Agent2Agent protocol, and what its JSON-RPC responses say about one.
//!
//! A task is a conversation in which only the agent speaks: it reports states, and artifacts.

use playproof_protocol::AgentMessage;

use super::{Role, Written};
use crate::{Json, Name};

/// What the built-in protocol is called.
pub const NAME: &str = "a2a";
const LIVE: [&str; 5] = ["submitted", "working", "input-required", "auth-required", "unknown"];
const FINISHED: [&str; 4] = ["completed", "failed", "canceled", "rejected"];
const ARTIFACT: &str = "artifact";

/// A live task may go to any state. A finished one may only be reported again, as it is to a poll.
pub(super) fn fill_in(written: &mut Written) {
    let site = written.name.site.clone();
    let name = |text: &str| Name { text: text.into(), site: site.clone() };
    let live = LIVE.iter().chain(&[ARTIFACT]).map(|said| ("live", *said, "live"));
    let ends = FINISHED.iter().flat_map(|end| [("live", *end, *end), (*end, *end, *end)]);
    let moves = live
        .chain(ends)
        .map(|(from, said, to)| (name(from), Role::Initiator, said.into(), name(to)));
    written.moves.extend(moves);
    written.ends.extend(FINISHED.into_iter().chain(["live"]).map(name));
}

/// What a JSON-RPC object reports of tasks, in the form of version 0.3 or 1. `None` if it isn't one.
pub fn reports(traffic: &Json) -> Option<Vec<AgentMessage>> {
    traffic.get("jsonrpc")?;
    let result = &traffic["result"];
    let wrapped =
        ["task", "statusUpdate", "artifactUpdate"].into_iter().filter_map(|key| result.get(key));
    let listed = result["tasks"].as_array().into_iter().flatten();
    Some([result].into_iter().chain(wrapped).chain(listed).filter_map(report).collect())
}

fn report(item: &Json) -> Option<AgentMessage> {
    let said = match (item.get("status"), item.get(ARTIFACT)) {
        (Some(status), _) => state(&status["state"]),
        (None, Some(_)) => ARTIFACT.into(),
        (None, None) => return None,
    };
    let mut message = AgentMessage::new("agent", "client", said);
    message.conversation = item.get("taskId").or(item.get("id"))?.as_str()?.into();
    message.protocol = NAME.into();
    Some(message)
}

/// Version 1 writes `TASK_STATE_INPUT_REQUIRED` for `input-required`, and leaves out `unknown`.
fn state(written: &Json) -> String {
    match written {
        Json::Null => "unknown".into(),
        Json::String(word) => {
            match word.to_lowercase().replace('_', "-").trim_start_matches("task-state-") {
                "unspecified" => "unknown".into(),
                "cancelled" => "canceled".into(),
                word => word.into(),
            }
        }
        other => other.to_string(),
    }
}
