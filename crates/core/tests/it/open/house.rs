//! A small 3D game, with physics of its own that knows nothing of the mesh it exports.
//!
//! ```text
//!  x 0        10 10.2  12   18     24
//!  0 +---------+-------------------+      The balcony is 3 up, with ground under it and a rail
//!    |  hall   B       ramp >| bal |      along x = 18. Its south edge is open: a drop.
//!  2 |         |      -------+ cony|
//!  4 |         D             |  F  |      B button, on the hall's side of the wall
//!  6 |  S      |   yard      +-----+      D door, from z = 4 to 6
//! 10 +---------+-------------------+      F flag, S start
//! ```

use playproof_protocol::{
    Action, Command, Description, Frame, Game, GameError, Kind, KindId, Link, Movement, Param,
    Point, Polygon, Type, When,
};

pub const RADIUS: f64 = 0.4;
const SIGHT: f64 = 6.0;
const REACH: f64 = 1.6;
const DOOR: Block = Block([10.0, 4.0, 10.2, 6.0], 0.0, 2.5);
const WALLS: [Block; 8] = [
    Block([-1.0, -1.0, 25.0, 0.0], 0.0, 9.0),
    Block([-1.0, 10.0, 25.0, 11.0], 0.0, 9.0),
    Block([-1.0, 0.0, 0.0, 10.0], 0.0, 9.0),
    Block([24.0, 0.0, 25.0, 10.0], 0.0, 9.0),
    Block([10.0, 0.0, 10.2, 4.0], 0.0, 9.0),
    Block([10.0, 6.0, 10.2, 10.0], 0.0, 9.0),
    Block([12.0, 2.0, 18.0, 2.2], 0.0, 9.0),
    Block([17.8, 2.0, 18.0, 6.0], 2.9, 9.0),
];
/// The end of the ramp, as met from under the balcony.
const ABUTMENT: Block = Block([17.9, 0.0, 18.0, 2.2], 0.0, 2.0);

/// A box: its x and z from and to, its bottom and its top.
#[derive(Clone, Copy, Debug)]
pub struct Block(pub [f64; 4], pub f64, pub f64);

impl Block {
    fn nearest(&self, at: Point) -> Point {
        let Block([x0, z0, x1, z1], bottom, top) = *self;
        Point::new(at.x.clamp(x0, x1), at.y.clamp(bottom, top), at.z.clamp(z0, z1))
    }

    fn centre_and_size(&self) -> (Point, Point) {
        let Block([x0, z0, x1, z1], bottom, top) = *self;
        (
            Point::new((x0 + x1) / 2.0, (bottom + top) / 2.0, (z0 + z1) / 2.0),
            Point::new(x1 - x0, top - bottom, z1 - z0),
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Map {
    /// Right up to the walls, all at once.
    Exact,
    /// Short of the walls and floating, all at once, as Recast bakes it.
    Baked,
    /// Each polygon when the agent comes near it.
    Streamed,
    None,
}

#[derive(Clone, Copy, Debug)]
pub struct Engine {
    pub map: Map,
    pub speed: f64,
    /// The share of velocity kept each step.
    pub inertia: f64,
    /// Whether the agent slides along what it hits, or stops dead.
    pub slides: bool,
    /// Whether any push past a dead zone gives full speed.
    pub is_digital: bool,
    /// How far above its feet the agent's position is.
    pub lift: f64,
}

pub struct House {
    description: Description,
    engine: Engine,
    pub start: Point,
    pub button: Point,
    pub is_wired: bool,
    pub has_drop_link: bool,
    /// A pad's two ends, and whether it works. It is taken by `jump` if that is its command.
    pub teleport: Option<(Link, bool)>,
    /// How far the first prop moves east in each step, turning back at the hall's walls.
    pub drift: f64,
    /// Solid things that the game doesn't tell of.
    pub clutter: Vec<Block>,
    /// More entities: id, kind and box.
    pub props: Vec<(&'static str, &'static str, Block)>,
    pub extra_polygons: Vec<Polygon>,
    pub feet: Point,
    pub is_open: bool,
    pub path: Vec<Point>,
    velocity: (f64, f64),
    sent: Vec<usize>,
}

impl House {
    pub fn new(engine: Engine) -> Self {
        let mut game = Description::new("house");
        game.add_agent("me");
        let axis = |name| Param::new(name, Type::Float).within(-1.0, 1.0);
        game.add_action(Action::new("move").param(axis("dx")).param(axis("dz")));
        game.add_action(Action::new("use").param(Param::new("id", Type::Entity)));
        game.add_action(Action::new("jump"));
        game.add_kind(
            Kind::new("door").field("open", Type::Bool).blocks(When::Unless("open".into())),
        );
        game.add_kind(Kind::new("button").operated_by("use"));
        game.add_kind(Kind::new("flag"));
        game.add_kind(Kind::new("cat").moves());
        game.add_kind(Kind::new("fire").hurts(50.0, 0.0));
        game.add_kind(Kind::new("exit").ends_game(When::Always));
        game.add_kind(Kind::new("chest").blocks(When::Always));
        game.add_kind(Kind::new("guard").blocks(When::Always).moves());
        let (action, speed, radius) = ("move".into(), engine.speed, RADIUS);
        game.reach = REACH;
        game.movement = match engine.map {
            Map::None => Movement::Free { action, speed, radius, sight: SIGHT },
            Map::Streamed => Movement::Mesh { action, speed, radius, shrunk: false, sight: None },
            map => Movement::Mesh {
                action,
                speed,
                radius,
                shrunk: map == Map::Baked,
                sight: Some(SIGHT),
            },
        };
        Self {
            description: game,
            engine,
            start: Point::new(2.0, 0.0, 7.0),
            button: Point::new(10.0, 1.1, 1.0),
            is_wired: true,
            has_drop_link: true,
            teleport: None,
            drift: 0.0,
            clutter: Vec::new(),
            props: vec![("flag", "flag", Block([21.0, 4.0, 21.0, 4.0], 3.0, 3.0))],
            extra_polygons: Vec::new(),
            feet: Point::default(),
            is_open: false,
            path: Vec::new(),
            velocity: (0.0, 0.0),
            sent: Vec::new(),
        }
    }

    fn polygons(&self) -> Vec<Polygon> {
        let (r, float) = if self.engine.map == Map::Baked { (RADIUS, 0.3) } else { (0.0, 0.0) };
        let slope = |[x0, z0, x1, z1]: [f64; 4], west: f64, east: f64| {
            let corners = [(x0, west, z0), (x1, east, z0), (x1, east, z1), (x0, west, z1)];
            Polygon::new(corners.map(|(x, y, z)| Point::new(x, y + float, z)))
        };
        let mut polygons = vec![
            slope([r, r, 10.0 - r, 10.0 - r], 0.0, 0.0),
            slope([10.0 - r, 4.0 + r, 10.2 + r, 6.0 - r], 0.0, 0.0),
            slope([10.2 + r, r, 12.0 - r, 10.0 - r], 0.0, 0.0),
            slope([12.0 - r, 2.2 + r, 18.0 + r, 10.0 - r], 0.0, 0.0),
            slope([18.0 + r, r, 24.0 - r, 10.0 - r], 0.0, 0.0),
            slope([12.0 - r, r, 18.0 + r, 2.0 - r], 0.0, 3.0),
            slope([18.0 + r, r, 24.0 - r, 6.0 - r], 3.0, 3.0),
        ];
        polygons.extend(self.extra_polygons.clone());
        polygons
    }

    fn solids(&self) -> impl Iterator<Item = Block> + '_ {
        let props =
            self.props.iter().filter(|it| ["chest", "guard"].contains(&it.1)).map(|it| it.2);
        WALLS
            .into_iter()
            .chain([ABUTMENT])
            .chain((!self.is_open).then_some(DOOR))
            .chain(self.clutter.clone())
            .chain(props)
    }

    fn floor_under(at: Point) -> f64 {
        match at {
            Point { x, z, .. } if (12.0..18.0).contains(&x) && z < 2.0 => (x - 12.0) / 2.0,
            Point { x, y, z } if x >= 18.0 && z <= 6.0 && y > 2.5 => 3.0,
            _ => 0.0,
        }
    }

    fn walk(&mut self, (mut dx, mut dz): (f64, f64)) {
        let Engine { speed, inertia, slides, is_digital, .. } = self.engine;
        let length = dx.hypot(dz);
        assert!(length <= 1.0, "the stick is pushed {length} far");
        if is_digital {
            (dx, dz) = if length < 0.2 { (0.0, 0.0) } else { (dx / length, dz / length) };
        }
        let blend = |had: f64, push: f64| had * inertia + push * speed * (1.0 - inertia);
        let (vx, vz) = (blend(self.velocity.0, dx), blend(self.velocity.1, dz));
        let mut to = self.feet;
        for _ in 0..4 {
            let before = to;
            (to.x, to.z) = (to.x + vx / 4.0, to.z + vz / 4.0);
            for solid in self.solids().filter(|it| it.1 < before.y + 1.6 && it.2 > before.y + 0.3) {
                let touch = solid.nearest(to);
                let gap = (to.x - touch.x).hypot(to.z - touch.z);
                if gap < RADIUS - 1e-9 && slides {
                    to.x = touch.x + (to.x - touch.x) * RADIUS / gap;
                    to.z = touch.z + (to.z - touch.z) * RADIUS / gap;
                } else if gap < RADIUS - 1e-9 {
                    to = before;
                }
            }
        }
        to.y = Self::floor_under(to).max(to.y - 0.4);
        (self.velocity, self.feet) = ((to.x - self.feet.x, to.z - self.feet.z), to);
    }

    fn sees(&self, target: Point) -> bool {
        let eye = Point { y: self.feet.y + 1.5, ..self.feet };
        let is_hidden = (1..50).map(|n| f64::from(n) / 50.0).any(|t| {
            let mix = |from: f64, to: f64| from + (to - from) * t;
            let at = Point::new(mix(eye.x, target.x), mix(eye.y, target.y), mix(eye.z, target.z));
            let slab = Block([18.0, 0.0, 24.0, 6.0], 2.8, 2.99);
            let door = (!self.is_open && target != DOOR.centre_and_size().0).then_some(DOOR);
            WALLS.iter().chain(&[slab]).chain(&door).any(|it| it.nearest(at) == at)
        });
        !is_hidden
    }

    fn position(&self) -> Point {
        Point { y: self.feet.y + self.engine.lift, ..self.feet }
    }

    fn show(&mut self, frame: &mut Frame) {
        self.path.push(self.feet);
        let seen = &mut frame.observations[0];
        seen.position = self.position();
        let is_visible = |at: Point| at.distance(self.feet) <= SIGHT + 0.5 && self.sees(at);
        let (door, size) = DOOR.centre_and_size();
        if is_visible(door) {
            seen.entities.push_sized("door", KindId(0), door, size, [self.is_open.into()]);
        }
        if is_visible(self.button) {
            seen.entities.push("button", KindId(1), self.button, []);
        }
        for (id, kind, block) in &self.props {
            let (at, size) = block.centre_and_size();
            if is_visible(at) {
                seen.entities.push_sized(
                    *id,
                    self.description.kind_id(kind).unwrap(),
                    at,
                    size,
                    [],
                );
            }
            frame.over |=
                *kind == "exit" && block.nearest(self.feet).distance(self.feet) < RADIUS / 2.0;
        }
        for (index, polygon) in
            self.polygons().into_iter().enumerate().filter(|_| self.engine.map != Map::None)
        {
            let (a, b) = (polygon.corners[0], polygon.corners[2]);
            let is_due = self.engine.map != Map::Streamed
                || Block([a.x, a.z, b.x, b.z], a.y, b.y).nearest(self.feet).distance(self.feet)
                    < 4.0;
            if is_due && !self.sent.contains(&index) {
                self.sent.push(index);
                seen.polygons.push(polygon);
            }
        }
        seen.links.extend(self.teleport.iter().map(|(link, _)| link.clone()));
        if self.has_drop_link {
            seen.links.push(Link::new(Point::new(21.0, 3.0, 6.0), Point::new(21.0, 0.0, 7.5)));
        }
    }
}

impl Game for House {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, _: u64, frame: &mut Frame) -> Result<(), GameError> {
        (self.feet, self.velocity, self.sent, self.path) =
            (self.start, (0.0, 0.0), Vec::new(), Vec::new());
        self.show(frame);
        Ok(())
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        let mut push = (0.0, 0.0);
        match &commands[0] {
            Some(it) if it.action == "move" => {
                push = (it.args[0].as_f64().unwrap(), it.args[1].as_f64().unwrap())
            }
            Some(_) => {
                self.is_open |= self.is_wired && self.position().distance(self.button) <= REACH
            }
            None => {}
        }
        self.walk(push);
        if let Some((link, true)) = &self.teleport
            && self.feet.distance(link.from) < 0.3
            && (link.command.is_none() || link.command == commands[0])
        {
            self.feet = link.to;
        }
        let Block([west, _, east, _], ..) = &mut self.props[0].2;
        (*west, *east) = (*west + self.drift, *east + self.drift);
        if *west < 1.0 || *east > 9.0 {
            self.drift = -self.drift;
        }
        self.show(frame);
        Ok(())
    }
}
