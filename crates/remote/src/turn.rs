//! A fixed address has room for one game at a time, however many threads play.

use std::collections::BTreeSet;
use std::sync::{Condvar, Mutex, PoisonError};

use playproof_protocol::wire::Access;

use crate::Target;

static IN_USE: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
static FREED: Condvar = Condvar::new();

/// The sole use of an address, until it is dropped.
pub struct Turn(String);

impl Turn {
    /// Waits until no other thread uses the target's address, if it has a fixed one.
    pub fn wait_for(target: &Target, access: &Access) -> Option<Self> {
        let address = match target {
            Target::Attach(address) => address,
            Target::Exec(exec) => exec.listen.as_ref()?,
        };
        let address = access.admit(address).ok().filter(|it| !it.ends_with(":0"))?;
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        while !in_use.insert(address.clone()) {
            in_use = FREED.wait(in_use).unwrap_or_else(PoisonError::into_inner);
        }
        Some(Self(address))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        IN_USE.lock().unwrap_or_else(PoisonError::into_inner).remove(&self.0);
        FREED.notify_all();
    }
}
