use crate::{Text, Value};

/// The action that holds some keys for one step, as in `keys("right space")`.
pub const KEYS_ACTION: &str = "keys";
/// The agent field that says whether there is a body, in a game that declares that it comes and goes.
pub const PRESENT_FIELD: &str = "present";
/// The agent fields that give the body's size, in a game with [`Controls`].
pub const SIZE_FIELDS: [&str; 3] = ["width", "height", "depth"];
/// The parts of an XR player. Each has agent fields such as `head.x` and `head.yaw`.
pub const POSES: [&str; 3] = ["head", "left", "right"];

/// Says that a game is played by its inputs, which the pilot searches over. One step is one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Controls {
    /// How its positions are to be read.
    pub view: View,
    /// Whether it can tell when it is won.
    pub wins: bool,
    /// Whether the player has a headset and two controllers, whose [`POSES`] are agent fields.
    pub xr: bool,
}

impl Controls {
    /// The controls of a game that can tell when it is won.
    pub fn new(view: View) -> Self {
        Self { view, wins: true, xr: false }
    }
}

/// How a game's positions are to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// As x and y on a screen, with y down.
    Flat,
    /// In three dimensions, with y up.
    Spatial,
}

/// What a game tells a search about itself. No check reads it, and no recording keeps it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Insight {
    /// The keys that it listens to.
    pub keys: Vec<Text>,
    /// The labels that `press` takes now.
    pub buttons: Vec<Text>,
    /// The width and height of its screen, if it reads the mouse.
    pub screen: Option<[f64; 2]>,
    /// Places on the screen that are worth a click.
    pub spots: Vec<[f64; 2]>,
    /// Whether it may take typed text.
    pub takes_text: bool,
    /// Its own variables, each named by an expression that works as a watch.
    pub values: Vec<(Text, Value)>,
    /// The lines that could run, in each file that it hasn't listed before.
    pub code: Vec<(Text, Vec<u32>)>,
    /// The lines that have run. Those that it has listed before may be left out.
    pub lines: Vec<(Text, Vec<u32>)>,
    /// The pieces of its code that ran in this very step, by any numbers that stay the same.
    pub running: Vec<u32>,
}
