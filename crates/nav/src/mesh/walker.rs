//! Following a route, and noticing when the game doesn't go along with it.

use playproof_protocol::{Command, Point};

use super::geometry::{Flat, apart, nearest_on_segment};
use super::{Route, Settings, Stick};

/// What to do next on a route.
#[derive(Clone, Debug, PartialEq)]
pub enum Stride {
    /// Push the joystick this way.
    Push(Flat),
    /// Send a link's command.
    Send(Command),
    /// The route has ended.
    Arrived,
    /// The agent is no longer on the route, or a leg is taking far too long.
    Astray,
}

#[derive(Clone, Debug)]
struct Leg {
    end: Point,
    /// Whether it is part of a link, so that there may be no ground under it.
    is_leap: bool,
    command: Option<Command>,
}

/// An agent's progress along one route.
#[derive(Clone, Debug)]
pub struct Walker {
    /// The last is the current one.
    legs: Vec<Leg>,
    start: Point,
    steps: u32,
    was_close: bool,
    settings: Settings,
}

impl Walker {
    /// Begins a route, for an agent at `position`.
    pub fn new(route: Route, position: Point, settings: Settings) -> Self {
        let mut legs = Vec::new();
        let start =
            route.waypoints.first().map_or(position, |it| Point { y: it.point.y, ..position });
        for waypoint in route.waypoints {
            let mut leg = Leg { end: waypoint.point, is_leap: false, command: None };
            if let Some(link) = waypoint.link {
                legs.push(Leg { end: link.from, is_leap: true, command: None });
                (leg.is_leap, leg.command) = (true, link.command);
            }
            legs.push(leg);
        }
        legs.reverse();
        // An agent that is a little off the mesh needn't get back on it before it sets out.
        if legs.len() > 1 {
            legs.pop_if(|first| apart(first.end, position) < settings.girth() / 4.0);
        }
        Self { legs, start, steps: 0, was_close: false, settings }
    }

    /// Where the link began, if the agent is in the middle of one. No new route can begin there.
    pub fn leap(&self) -> Option<Point> {
        self.legs.last().filter(|leg| leg.is_leap).map(|_| self.start)
    }

    /// The direction from `position` to the end of the current leg.
    pub fn heading(&self, position: Point) -> Flat {
        self.legs.last().map_or_else(Flat::default, |leg| Flat::between(position, leg.end).unit())
    }

    /// The next thing to do for an agent at `position`.
    pub fn stride(&mut self, position: Point, stick: &mut Stick) -> Stride {
        let (speed, girth) = (stick.speed(), self.settings.girth());
        let close = (speed * 0.55).max(girth / 4.0);
        loop {
            let Some(leg) = self.legs.last_mut() else { return Stride::Arrived };
            if let Some(command) = leg.command.take() {
                stick.rest();
                return Stride::Send(command);
            }
            let (end, is_leap) = (leg.end, leg.is_leap);
            let way = Flat::between(position, end);
            let distance = way.length();
            let is_level = (position.y - end.y).abs() <= self.settings.height();
            // One more step lands on the corner exactly, where the engine allows that. A link may
            // start in a wall or on a teleporter, where no agent can stand.
            let is_there = distance <= girth / 100.0 || (distance <= close && self.was_close);
            let next = self.legs.iter().rev().nth(1);
            let is_past = is_leap
                && next.is_some_and(|next| next.is_leap)
                && (apart(position, self.start) > apart(self.start, end) + speed
                    || (self.steps > 3 + stick.lag() + (girth / speed) as u32 * 2
                        && distance <= girth * 1.5));
            if (is_there && is_level) || is_past {
                self.legs.pop();
                (self.start, self.steps, self.was_close) = (end, 0, false);
                continue;
            }
            self.was_close = distance <= speed.max(close);
            self.steps += 1;
            let off = apart(nearest_on_segment(self.start, end, position), position);
            let leeway = girth * 3.0 + speed * f64::from(2 + stick.lag());
            let allowed = 300.0 + 10.0 * self.start.distance(end) / speed;
            if (!is_leap && (off > leeway || is_there)) || f64::from(self.steps) > allowed {
                return Stride::Astray;
            }
            let onward =
                next.map_or(0.0, |next| way.unit().dot(Flat::between(end, next.end).unit()));
            return Stride::Push(stick.push(way, onward.max(0.0).powi(2)));
        }
    }
}
