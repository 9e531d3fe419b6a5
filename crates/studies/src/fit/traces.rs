//! People's traces, as the steps that a persona would have taken.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use playproof_experience::seconds;
use playproof_input::Diagnostic;
use playproof_protocol::{Description, Movement, Point, Type};
use playproof_traces::{Column, Encoding, Lines, Options, Reader, Want};

use super::habits::{Lens, Moment};
use super::{Play, Plays};
use crate::Result;
use crate::columns::names_in;
use crate::statistics::brief;

const MOST_STEPS: usize = 2_000_000;
/// Players who usually move this many times as far as an agent can are on another scale.
const MOST_STRIDES: f64 = 2.0;

/// How to read traces of people.
pub struct Reading {
    /// How to read each trace. Its `by` is the player.
    pub options: Options,
    /// The traces' encoding.
    pub encoding: Option<Encoding>,
    /// How many of the traces' units of length are one of the game's.
    pub unit: f64,
    /// How many seconds a step of the game takes a person.
    pub step_length: Option<f64>,
}

/// One player's rows of one trace.
#[derive(Default)]
struct Walk {
    file: PathBuf,
    player: String,
    /// Whether the times are seconds, and not steps.
    is_timed: bool,
    rows: Vec<(f64, Moment)>,
}

/// The column for a part of `me`, in any letter case.
fn column<'a>(names: &'a BTreeSet<String>, name: &str) -> Option<&'a String> {
    let find = |start| names.iter().find(|it| it.eq_ignore_ascii_case(&format!("{start}{name}")));
    ["", "me.", "pos.", "position."].into_iter().find_map(find)
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

/// How many steps of an agent at full speed lie between two points.
fn strides(game: &Description, a: Point, b: Point) -> f64 {
    let (across, along) = ((a.x - b.x).abs(), (a.z - b.z).abs());
    match game.movement {
        Movement::Mesh { speed, .. } | Movement::Free { speed, .. } => across.hypot(along) / speed,
        _ => across.max(along),
    }
}

impl Reading {
    /// The habits of each player in each of `files`.
    pub fn read(&self, files: &[PathBuf], game: &Description) -> Result<Plays> {
        let keys = ["x", "me.x", "step", "player"];
        let names = files.iter().map(|it| names_in(it, &keys, &self.options, self.encoding));
        let names = names.collect::<Result<Vec<_>>>()?;
        let is_shared = |place: &usize| {
            let field = &game.agent_fields[*place];
            matches!(field.ty, Type::Int | Type::Float)
                && names.iter().all(|names| column(names, &field.name).is_some())
        };
        let fields = (0..game.agent_fields.len()).filter(is_shared).collect();
        let lens = Lens { sees_entities: false, fields };
        let (mut walks, mut levels, mut warnings) = (Vec::new(), BTreeSet::new(), Vec::new());
        for (file, names) in files.iter().zip(&names) {
            let mut reader = self.open(file, names, game, &lens)?;
            walks.extend(self.walks(file, &mut reader, game, &mut levels)?);
            warnings.extend(reader.0.warnings());
        }
        let step_length = self.step_length.or_else(|| usual_step_length(&walks, game));
        if let (None, Some(length)) = (self.step_length, step_length) {
            let guess =
                format!("a step is taken to last {} s, from the players' pace", brief(length));
            warnings.push(Diagnostic::warning(guess).help("`--step-length` sets it"));
        }
        let (mut plays, mut moves, count) = (Vec::new(), Vec::new(), walks.len());
        for walk in walks {
            let steps = walk.steps(step_length.filter(|_| walk.is_timed).unwrap_or(1.0))?;
            let own = steps.windows(2).map(|it| strides(game, it[0].at, it[1].at));
            if let Some(usual) = median(own.filter(|it| *it > 0.0).collect()) {
                moves.push(usual);
                plays.push(Play { player: walk.player, habits: lens.habits(&steps) });
            }
        }
        let usual =
            median(moves).ok_or_else(|| Diagnostic::error("nobody moves in these traces"))?;
        if usual > MOST_STRIDES {
            let cause =
                format!("players move {} times as far in a step as an agent can", brief(usual));
            return Err(Diagnostic::error(cause)
                .help("if the traces have another unit of length, such as pixels, give `--unit`")
                .help("they need a row for each step in which the player moves"));
        }
        let still = count - plays.len();
        let left_out = format!("left out: {still} of {count} plays, in which nobody moves");
        warnings.extend((still > 0).then(|| Diagnostic::warning(left_out)));
        Ok(Plays { plays, lens, warnings })
    }

    fn open(
        &self,
        file: &Path,
        names: &BTreeSet<String>,
        game: &Description,
        lens: &Lens,
    ) -> Result<(Reader, Layout)> {
        let [x, y, z, step, level] = ["x", "y", "z", "step", "level"].map(|it| column(names, it));
        let Some((x, along)) = x.zip(z.or(y)) else {
            return Err(Diagnostic::error("the trace has no rows with the player's position")
                .in_path(file)
                .help("it needs the columns `x`, and `z` or `y`"));
        };
        // With a step's length given, the trace's own steps may be another engine's frames.
        let (height, step) =
            (y.filter(|_| z.is_some()), step.filter(|_| self.step_length.is_none()));
        let fields = lens.fields.iter().map(|it| column(names, &game.agent_fields[*it].name));
        let mut columns = Vec::new();
        let mut place = |name: Option<&String>, want| {
            columns.push(Column::new(name?, want));
            Some(columns.len() - 1)
        };
        let level = place(level, Want::Text);
        let [x, along, height, step] =
            [Some(x), Some(along), height, step].map(|it| place(it, Want::Number));
        let fields = fields.map(|it| place(it, Want::Number)).collect();
        let by = self.options.by.as_ref().or(column(names, "player")).cloned();
        let (needs_time, splits_own_traces) = (self.step_length.is_some(), true);
        let is_named = by.is_some();
        let options = Options { by, needs_time, splits_own_traces, ..self.options.clone() };
        let reader = Reader::new(Lines::open(file, self.encoding)?, &columns, &options)?;
        Ok((reader, Layout { axes: [x, height, along], step, level, fields, is_named }))
    }

    fn walks(
        &self,
        file: &Path,
        (reader, layout): &mut (Reader, Layout),
        game: &Description,
        levels: &mut BTreeSet<String>,
    ) -> Result<Vec<Walk>> {
        let mut walks: Vec<Walk> = Vec::new();
        while let Some(row) = reader.next_row()? {
            let refuse = |cause: String| Diagnostic::error(cause).in_path(file).at_line(row.line);
            let level = layout.level.map(|it| &row.values[it]).filter(|it| !it.is_missing());
            levels.extend(level.map(ToString::to_string));
            if let [first, second] = Vec::from_iter(&*levels)[..] {
                return Err(refuse(format!("the traces are of two levels, {first} and {second}"))
                    .help("fit each level on its own, with a test of that level"));
            }
            let number =
                |place: Option<usize>| row.values[place?].as_f64().filter(|it| it.is_finite());
            walks.resize_with(walks.len().max(row.group + 1), Walk::default);
            let walk = &mut walks[row.group];
            // As in a menu, or after dying.
            let [Some(x), y, Some(z)] = layout.axes.map(number) else { continue };
            let time = match (layout.step, row.time) {
                (Some(_), _) => {
                    number(layout.step).ok_or_else(|| refuse("it has no step".into()))?
                }
                (None, Some(time)) => seconds(time),
                (None, None) => walk.rows.len() as f64,
            };
            if let Some((before, _)) = walk.rows.last().filter(|it| it.0 > time) {
                return Err(refuse(format!("this play goes back from {before} to {time}"))
                    .help("name the column of players with `--by`, and give each play a file"));
            }
            walk.is_timed = layout.step.is_none() && row.time.is_some();
            let is_grid = matches!(game.movement, Movement::Grid { .. });
            let scaled = |it: f64| if is_grid { (it / self.unit).round() } else { it / self.unit };
            let at = Point::new(scaled(x), scaled(y.unwrap_or(0.0)), scaled(z));
            let fields = layout.fields.iter().map(|it| number(*it)).collect();
            walk.rows.push((time, Moment { at, fields, ..Moment::default() }));
        }
        for (group, walk) in walks.iter_mut().enumerate() {
            walk.file = file.into();
            walk.player = match reader.group_name(group) {
                name if layout.is_named => name.to_owned(),
                name if reader.groups() > 1 => format!("{name} in {}", file.display()),
                _ => file.display().to_string(),
            };
        }
        Ok(walks)
    }
}

/// Places among the columns that are read.
struct Layout {
    axes: [Option<usize>; 3],
    step: Option<usize>,
    level: Option<usize>,
    fields: Vec<Option<usize>>,
    is_named: bool,
}

/// People usually move at full speed when they move at all.
fn usual_step_length(walks: &[Walk], game: &Description) -> Option<f64> {
    let mut lengths = Vec::new();
    for walk in walks.iter().filter(|it| it.is_timed) {
        let mut arrivals: Vec<_> = walk.rows.iter().map(|(time, it)| (*time, it.at)).collect();
        arrivals.dedup_by_key(|it| it.1);
        let length = |it: &[(f64, Point)]| (it[1].0 - it[0].0) / strides(game, it[0].1, it[1].1);
        lengths.extend(arrivals.windows(2).map(length).filter(|it| it.is_normal()));
    }
    median(lengths)
}

impl Walk {
    /// The latest row at each step.
    fn steps(&self, length: f64) -> Result<Vec<Moment>> {
        let mut steps: Vec<Moment> = Vec::new();
        for (time, moment) in &self.rows {
            // A row that is only a little late is still its step's.
            let step = ((time - self.rows[0].0) / length - 0.25).ceil() as usize;
            if step > MOST_STEPS {
                let cause = format!("a play is longer than the limit of {MOST_STEPS} steps");
                let help = "see that `--unit` and `--step-length` are right";
                return Err(Diagnostic::error(cause).in_path(&self.file).help(help));
            }
            steps.resize(step, steps.last().unwrap_or(moment).clone());
            steps.push(moment.clone());
        }
        Ok(steps)
    }
}
