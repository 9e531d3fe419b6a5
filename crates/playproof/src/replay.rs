use std::path::Path;

use playproof_mas::post::{PostOffice, needs_office};
use playproof_protocol::Game;
use playproof_recording::Recording;

use crate::{InputError, Results};

/// Sends a recording's commands to `game`, as `playproof replay` does.
///
/// The one result has the recorded verdict if every frame is the same, and is `diverged` if not.
///
/// # Errors
/// If the file is missing, corrupt or from a newer version.
pub fn replay(recording: impl AsRef<Path>, game: &mut dyn Game) -> Result<Results, InputError> {
    if needs_office(game.describe()) {
        return replay(recording, &mut PostOffice::new(game));
    }
    let recording = Recording::open(recording.as_ref())?;
    Ok(Results(vec![playproof_runner::recordings::replay::replay(&recording, game)?]))
}
