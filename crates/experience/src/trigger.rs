use playproof_core::expr::{Context, Expr, ModelFault};
use playproof_protocol::{Text, Value};

use crate::clock::Clock;

/// What sets off a rule: a condition, or how many times something happened at this step. A computed
/// amount is read in the same way.
#[derive(Clone, Debug)]
pub struct Trigger {
    /// How it is written.
    pub text: Text,
    /// How to read it.
    pub expr: Expr,
}

impl Trigger {
    pub(crate) fn number(&self, context: &Context<'_>, clock: &Clock) -> Result<f64, ModelFault> {
        let (text, step) = (&self.text, clock.step);
        let value = self.expr.value(context);
        value.as_f64().filter(|it| it.is_finite()).ok_or_else(|| match value.is_missing() {
            true => clock.fault(format!("the amount `{text}` has no value at step {step}; put `known(...)` in the rule's condition"), false),
            false => clock.fault(format!("the amount `{text}` is {value} at step {step}, but a rule needs a finite number"), true),
        })
    }

    pub(crate) fn times(&self, context: &Context<'_>, clock: &Clock) -> Result<u32, ModelFault> {
        let (text, step) = (&self.text, clock.step);
        let value = self.expr.value(context);
        match (&value, value.as_f64()) {
            (Value::Bool(holds), _) => Ok((*holds).into()),
            (_, Some(count)) if count >= 0.0 && count.fract() == 0.0 => Ok(count as u32),
            _ if value.is_missing() => {
                let cure = "guard it with `known(...) and`";
                Err(clock.fault(format!("`{text}` has no value at step {step}; {cure}"), false))
            }
            _ => Err(clock.fault(
                format!(
                    "`{text}` is {value} at step {step}, but a rule needs a condition or a count"
                ),
                true,
            )),
        }
    }
}
