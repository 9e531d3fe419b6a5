//! Reading how the episode ended.

use std::sync::Arc;

use playproof_core::finding::{Finding, Reading, Site, reason_named};
use playproof_input::Source;

use super::bytes::{Cursor, Parsed};
use crate::Ending;

pub fn read(record: &[u8], agents: usize) -> Parsed<Ending> {
    let mut bytes = Cursor::new(record);
    let ending = Ending {
        steps: bytes.number()?,
        finding: bytes.optional(finding)?,
        unanswered: bytes.optional(|bytes| bytes.list(Cursor::command))?,
        screenshot: bytes.optional(Cursor::data)?.map(Vec::from),
        output: bytes.str()?.into(),
    };
    if ending.unanswered.as_ref().is_some_and(|commands| commands.len() != agents) {
        return Err("its commands don't match the agents");
    }
    bytes.finish().map(|()| ending)
}

fn finding(bytes: &mut Cursor<'_>) -> Parsed<Box<Finding>> {
    let sources = bytes.list(|bytes| Ok(Source::new(bytes.str()?, bytes.str()?)))?;
    let site = |bytes: &mut Cursor<'_>| {
        let (source, span) =
            (sources.get(bytes.narrow::<usize>()?), bytes.narrow()?..bytes.narrow()?);
        let source = source.filter(|source| source.text.get(span.clone()).is_some());
        Ok(Site { source: Arc::clone(source.ok_or("it points outside a test file")?), span })
    };
    let reason = reason_named(bytes.str()?).ok_or("its reason is unknown to this version")?;
    let mut finding = Finding::new(reason, bytes.str()?);
    finding.step = bytes.optional(Cursor::number)?;
    finding.decided_at = bytes.optional(Cursor::number)?;
    finding.check = bytes.optional(Cursor::text)?;
    finding.site = bytes.optional(site)?;
    finding.readings = bytes.list(|bytes| {
        Ok(Reading { name: bytes.text()?, site: bytes.optional(site)?, value: bytes.value()? })
    })?;
    finding.agent = bytes.optional(Cursor::text)?;
    finding.goals = bytes.list(Cursor::text)?;
    Ok(finding)
}
