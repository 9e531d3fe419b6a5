//! Finding the bodies of functions.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::syntax::{Place, walk};

/// What the grammars call a function, with or without a name of its own.
const FUNCTIONS: [&str; 7] =
    ["function", "method", "constructor", "destructor", "lambda", "closure", "accessor"];

/// Each function's name, and the bytes of its body.
pub fn definitions(tree: &Tree, text: &[u8]) -> Vec<(String, Range<usize>)> {
    let mut found = Vec::new();
    walk(tree, |Place { node, parent, .. }| {
        let is_function = || FUNCTIONS.iter().any(|it| node.kind().contains(it));
        let Some(body) = node.child_by_field_name("body").filter(|_| is_function()) else { return };
        let name = match node.kind() {
            "constructor_definition" => Some("_init".into()),
            _ => (name(node).or_else(|| holder(node, parent)))
                .map(|it| String::from_utf8_lossy(&text[it.byte_range()]).into_owned()),
        };
        found.extend(name.map(|name| (name, body.byte_range())));
    });
    found
}

/// The innermost name, without the class or the pointers around it.
fn name(node: Node<'_>) -> Option<Node<'_>> {
    let inner = |it: &Node<'_>| match it.kind() {
        "reference_declarator" | "parenthesized_declarator" => Some(""),
        _ => ["declarator", "name", "property"]
            .into_iter()
            .find(|f| it.child_by_field_name(f).is_some()),
    };
    let names = std::iter::successors(Some(node), |it| match inner(it)? {
        "" => it.named_child(0),
        field => it.child_by_field_name(field),
    });
    names.skip(1).last()
}

/// The variable or key that a function without a name is given to.
fn holder<'a>(function: Node<'a>, parent: Node<'a>) -> Option<Node<'a>> {
    let field = |name| parent.child_by_field_name(name);
    ["value", "right"].into_iter().filter_map(field).find(|it| *it == function)?;
    let target = ["name", "left", "key", "pattern"].into_iter().find_map(field)?;
    name(target).or(Some(target))
}
