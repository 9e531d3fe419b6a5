//! A belief's value as the steps that read it need it, whichever way the log spells it.

use std::borrow::Cow;

use playproof_input::Diagnostic;
use playproof_traces::{Marks, means_no_value};

use crate::Result;
use crate::log::Record;
use crate::spec::Slot;
use crate::spec::test::{flag, number};

/// `text` with a decimal point. It is an error if it is a figure that the steps would misread.
pub(super) fn plain<'a>(
    text: &'a str,
    slot: &Slot,
    record: &Record,
    marks: &mut Marks,
) -> Result<Cow<'a, str>> {
    let refuse = |wanted: &str| {
        Err(Diagnostic::error(format!(
            "the belief `{}` is `{text}`, which is not {wanted}",
            slot.name
        )))
    };
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return Ok(text.into());
    }
    if !slot.uses.number {
        let is_other_number = number(text).is_some() && flag(text).is_none();
        return if is_other_number { refuse("true or false") } else { Ok(text.into()) };
    }
    let is_settled = record.has_plain_numbers || marks.byte() == Some(b'.');
    if (is_settled || !text.contains('.')) && number(text).is_some() {
        return Ok(text.into());
    }
    let plain = marks.plain(text, record.line)?;
    if slot.uses.size && number(&plain).is_none() && !means_no_value(text) {
        let is_too_large = plain.parse::<f64>().is_ok();
        return refuse(if is_too_large { "small enough to hold exactly" } else { "a number" });
    }
    Ok(plain)
}
