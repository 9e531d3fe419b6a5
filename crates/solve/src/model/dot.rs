//! The Graphviz form.

use playproof_input::printable;

use super::{Approach, Model};

/// `text` as a DOT string that shows it as it is.
pub fn quoted(text: &str) -> String {
    let plain = printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{plain}\"")
}

impl Model {
    /// The model in Graphviz's DOT language. Solid lines are ways, and dashed arrows are flips.
    pub fn to_dot(&self) -> String {
        let node = |sort: &str, id: &str| quoted(&format!("{sort} {id}"));
        let mut lines = vec!["rankdir=LR".to_owned()];
        let mut draw = |sort: &str, id: &str, style: &str, zones: &[String], edge: &str| {
            lines.push(format!("{} [label={}, {style}]", node(sort, id), quoted(id)));
            lines.extend(
                zones
                    .iter()
                    .map(|zone| format!("{} -> {} [{edge}]", node("zone", zone), node(sort, id))),
            );
        };
        for zone in &self.zones {
            let style = if zone.id == self.start { "shape=doublecircle" } else { "shape=circle" };
            draw("zone", &zone.id, style, &[], "");
        }
        for blocker in &self.blockers {
            let style = if blocker.starts_open { "shape=box" } else { "shape=box, style=filled" };
            draw("blocker", &blocker.id, style, &blocker.zones, "dir=none, penwidth=2, weight=4");
        }
        for switch in &self.switches {
            let zones: Vec<_> = switch.stands.iter().map(|it| it.zone.clone()).collect();
            draw("switch", &switch.id, "shape=diamond", &zones, "dir=none, style=dotted");
        }
        for ending in &self.endings {
            draw("ending", &ending.id, "shape=doubleoctagon", &[], "");
        }
        for ending in &self.endings {
            for Approach { zone, blockers } in &ending.approaches {
                let last = blockers.last().map_or(node("zone", zone), |it| node("blocker", it));
                lines.push(format!("{last} -> {} [penwidth=2]", node("ending", &ending.id)));
            }
        }
        for passage in &self.passages {
            let [from, to] = [&passage.from, &passage.to].map(|zone| node("zone", zone));
            lines.extend(
                passage.blockers.is_empty().then(|| format!("{from} -> {to} [penwidth=2]")),
            );
            for pair in passage.blockers.windows(2).filter(|pair| pair[0] < pair[1]) {
                let [first, second] = [0, 1].map(|it| node("blocker", &pair[it]));
                lines.push(format!("{first} -> {second} [dir=none, penwidth=2]"));
            }
        }
        for (switch, blocker) in
            self.switches.iter().flat_map(|it| it.flips.iter().map(move |flip| (it, flip)))
        {
            let (from, to) = (node("switch", &switch.id), node("blocker", blocker));
            lines.push(format!("{from} -> {to} [style=dashed, color=blue, constraint=false]"));
        }
        format!("strict digraph {} {{\n  {}\n}}\n", quoted(&self.game), lines.join("\n  "))
    }
}
