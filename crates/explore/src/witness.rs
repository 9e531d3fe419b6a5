//! Playing the moves that show a failure as an ordinary episode.

use playproof_core::episode::Plan;
use playproof_core::finding::Finding;
use playproof_core::goal::success;

use crate::checks::inspector_for;

/// The plan, with no goal yet, that holds only the check that `finding` is about. Others may
/// break on the way, and have results of their own.
pub fn witness_plan(checks: &Plan, finding: &Finding) -> Plan {
    let mut plan = checks.clone();
    plan.parts[0].goal = success();
    plan.properties.retain(|property| Some(&property.site) == finding.site.as_ref());
    Plan { inspector: inspector_for(finding), budget: u64::MAX, ..plan }
}
