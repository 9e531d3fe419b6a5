//! Shapes, being inside them, and covering them.

use std::sync::Arc;

use playproof_core::expr::{Area, Expr, Lattice, Live, Part, Tracked};

use super::Compiler;
use super::functions::arity;
use super::meaning::{Meaning, Ty};
use super::scope::Scope;
use crate::syntax::ast::{Call, Term};
use crate::{Result, error_at};

const NO_POSITION: &str = "give the position's columns after the area, as in `inside(room, x, y)`";

impl Compiler<'_> {
    pub(super) fn area(&mut self, call: &Call, scope: &Scope) -> Result<Arc<Area>> {
        let combine = match call.name.text.as_str() {
            "union" => Area::Union,
            "intersection" => Area::Intersection,
            "difference" => Area::Difference,
            _ => return self.shape(call, scope).map(Arc::new),
        };
        let areas =
            call.args.iter().map(|arg| self.as_area(arg, scope)).collect::<Result<Vec<_>>>()?;
        match &areas[..] {
            // Halving keeps a long union shallow.
            [first, rest @ ..] if !rest.is_empty() => {
                let join =
                    if call.name.text == "intersection" { Area::Intersection } else { Area::Union };
                Ok(Arc::new(combine(Arc::clone(first), joined(rest, join))))
            }
            _ => Err(error_at(&call.site, format!("`{}` takes two areas or more", call.name.text))),
        }
    }

    fn shape(&mut self, call: &Call, scope: &Scope) -> Result<Area> {
        let (count, form) = match call.name.text.as_str() {
            "rect" => (4, "`rect(x0, z0, x1, z1)` goes from the least corner up to the greatest"),
            "box" => {
                (6, "`box(x0, y0, z0, x1, y1, z1)` goes from the least corner up to the greatest")
            }
            _ => (3, "`circle(x, z, radius)` needs a radius above 0"),
        };
        arity(&call.name, &call.args, &[count]).map_err(|error| error.help(form))?;
        let numbers = call.args.iter().map(|arg| self.fixed_number(arg, scope));
        match numbers.collect::<Result<Vec<_>>>()?[..] {
            [x, z, radius] if radius > 0.0 => Ok(Area::Circle([x, z], radius)),
            [x0, z0, x1, z1] if x0 < x1 && z0 < z1 => Ok(Area::rectangle([x0, z0], [x1, z1])),
            [x0, y0, z0, x1, y1, z1] if x0 < x1 && y0 < y1 && z0 < z1 => {
                Ok(Area::Box([x0, y0, z0], [x1, y1, z1]))
            }
            _ => Err(error_at(&call.site, "this area is empty").help(form)),
        }
    }

    fn fixed_number(&mut self, term: &Term, scope: &Scope) -> Result<f64> {
        let number = self.fixed(term, scope, Ty::Number)?.as_f64().filter(|it| it.is_finite());
        number.ok_or_else(|| error_at(&term.site, "this number is too large"))
    }

    fn as_area(&mut self, term: &Term, scope: &Scope) -> Result<Arc<Area>> {
        match self.meaning(term, scope, Ty::Any)? {
            Meaning::Area(area) => Ok(area),
            _ => {
                let names = self
                    .script
                    .lets
                    .keys()
                    .map(|name| name.as_str())
                    .chain(["rect", "box", "circle"]);
                Err(error_at(&term.site, "expected an area")
                    .help(playproof_input::suggestion(term.site.text(), names)))
            }
        }
    }

    /// The area and the position of `inside` or `covered`. The position defaults to the agent's.
    fn area_and_position(&mut self, call: &Call, scope: &Scope) -> Result<(Arc<Area>, [Expr; 3])> {
        arity(&call.name, &call.args, &[1, 3, 4])?;
        let area = self.as_area(&call.args[0], scope)?;
        let ground = || Expr::Constant(0.into());
        let position = match &call.args[1..] {
            [x, y, z] => [self.number(x, scope)?, self.number(y, scope)?, self.number(z, scope)?],
            [x, z] if area.is_flat() => [self.number(x, scope)?, ground(), self.number(z, scope)?],
            [_, _] => {
                return Err(error_at(&call.site, "this area has a height, so give x, y and z"));
            }
            _ => [0, 1, 2].map(|axis| {
                let name = ["me.x", "me.y", "me.z"][axis];
                let expr = match self.game {
                    _ if axis == 1 && area.is_flat() => return ground(),
                    Some(_) => Live::Me(Part::Axis(axis)).into(),
                    None => self.column(name, Ty::Number, &call.site, Some(NO_POSITION)),
                };
                self.reads(name, None, &expr);
                expr
            }),
        };
        Ok((area, position))
    }

    pub(super) fn inside(&mut self, call: &Call, scope: &Scope) -> Result<Meaning> {
        let (area, position) = self.area_and_position(call, scope)?;
        Ok(Meaning::Value(Expr::Inside(area, position.into()), Ty::Bool))
    }

    pub(super) fn covered(&mut self, term: &Term, call: &Call, scope: &Scope) -> Result<Meaning> {
        let size =
            call.options.first().map_or(Ok(1.0), |(_, size)| self.fixed_number(size, scope))?;
        if size <= 0.0 {
            return Err(error_at(&call.site, "`cell` must be above 0"));
        }
        self.track(term, scope, |this| {
            let (area, position) = this.area_and_position(call, scope)?;
            let lattice = Lattice::new(area, size).map_err(|why| error_at(&call.site, why))?;
            Ok((Tracked::Covered(lattice.into(), position.into()), Ty::Number))
        })
    }
}

fn joined(areas: &[Arc<Area>], join: fn(Arc<Area>, Arc<Area>) -> Area) -> Arc<Area> {
    match areas.split_at(areas.len() / 2) {
        ([], only) => Arc::clone(&only[0]),
        (left, right) => Arc::new(join(joined(left, join), joined(right, join))),
    }
}
