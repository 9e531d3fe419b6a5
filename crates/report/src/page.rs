//! Putting the page, its script and its data into one file.

use std::fmt::Write;

use playproof_runner::earlier::REPORT_SIGNATURE;
use serde::Serialize;

/// The page's modules, each after those that it imports.
const MODULES: &[&str] = &[
    include_str!("../page/dom.js"),
    include_str!("../page/address.js"),
    include_str!("../page/track.js"),
    include_str!("../page/plot.js"),
    include_str!("../page/heat.js"),
    include_str!("../page/layout.js"),
    include_str!("../page/poses.js"),
    include_str!("../page/marks.js"),
    include_str!("../page/map.js"),
    include_str!("../page/space.js"),
    include_str!("../page/world.js"),
    include_str!("../page/graph.js"),
    include_str!("../page/film.js"),
    include_str!("../page/inspector.js"),
    include_str!("../page/sequence.js"),
    include_str!("../page/viewer.js"),
    include_str!("../page/agent.js"),
    include_str!("../page/code.js"),
    include_str!("../page/source.js"),
    include_str!("../page/explored.js"),
    include_str!("../page/stories.js"),
    include_str!("../page/model.js"),
    include_str!("../page/affect.js"),
    include_str!("../page/excerpt.js"),
    include_str!("../page/fitted.js"),
    include_str!("../page/measures.js"),
    include_str!("../page/goals.js"),
    include_str!("../page/sections.js"),
    include_str!("../page/account.js"),
    include_str!("../page/detail.js"),
    include_str!("../page/main.js"),
];

/// JSON that can't end or confuse the `<script>` element that it is in.
pub fn json_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_else(|_| "null".into()).replace('<', "\\u003c")
}

/// Timelines get an element each, so that the browser parses only those that are opened.
pub fn assemble(
    about: &impl Serialize,
    source: &impl Serialize,
    rows: &[String],
    timelines: &[String],
) -> String {
    let (head, body) = include_str!("../page/index.html").split_once("</head>").unwrap_or_default();
    let mut html =
        format!("{head}<style>\n{}</style>\n</head>{body}", include_str!("../page/style.css"));
    let mut data = |id: &str, text: &str| {
        _ = writeln!(html, r#"<script type="application/json" id="{id}">{text}</script>"#);
    };
    data("about", &json_text(about));
    data("source", &json_text(source));
    data("results", &format!("[{}]", rows.join(",\n")));
    timelines.iter().enumerate().for_each(|(index, text)| data(&format!("timeline-{index}"), text));
    // The files are modules so that the linter can check their names. Here they share one scope.
    html += "<script type=\"module\">\n";
    for line in
        MODULES.iter().flat_map(|module| module.lines()).filter(|it| !it.starts_with("import "))
    {
        _ = writeln!(html, "{}", line.strip_prefix("export ").unwrap_or(line));
    }
    html + "</script>\n"
}

/// What a report says about the whole run, if `html` is a report of ours.
pub fn about_of(html: &str) -> Option<serde_json::Value> {
    let (head, rest) = html.split_once(r#"<script type="application/json" id="about">"#)?;
    serde_json::from_str(rest.split_once("</script>")?.0)
        .ok()
        .filter(|_| head.contains(REPORT_SIGNATURE))
}
