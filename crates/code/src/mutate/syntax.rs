//! Parsing a source with tree-sitter. Places are those of its bytes, whatever its encoding.

use tree_sitter::{Node, Parser, Tree};

use super::language::Language;

/// A node, with what a search for it would have to walk the tree for.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub node: Node<'a>,
    pub parent: Node<'a>,
    pub before: Option<Node<'a>>,
    pub after: Option<Node<'a>>,
}

/// Nodes that hold no code that runs.
const NOT_CODE: [&str; 8] = [
    "type",
    "type_arguments",
    "type_parameters",
    "literal_type",
    "template_argument_list",
    "attribute_item",
    "inner_attribute_item",
    "attribute_list",
];

/// The source as UTF-8 of the same length, with a line feed at the end of each line.
pub fn plain(source: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(source.len());
    for chunk in source.utf8_chunks() {
        text.extend(chunk.valid().bytes().chain(chunk.invalid().iter().map(|_| b'_')));
    }
    for at in 0..text.len() {
        if text[at] == b'\r' && text.get(at + 1) != Some(&b'\n') {
            text[at] = b'\n';
        }
    }
    text
}

pub fn parse(text: &[u8], language: Language) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&language.grammar()).ok()?;
    parser.parse(text, None)
}

/// The trees of a source, the most trustworthy first. There are several where `#if` and `#else`
/// make sense only apart, as when each opens the same block.
pub fn trees(text: &[u8], language: Language) -> Vec<Tree> {
    let whole = parse(text, language);
    let has_error = whole.as_ref().is_some_and(|it| it.root_node().has_error());
    let mut trees = Vec::new();
    if has_error && language.has_preprocessor() {
        let mut versions = vec![one_branch(text, true), one_branch(text, false)];
        versions.dedup();
        versions.retain(|it| it != text);
        trees.extend(versions.iter().filter_map(|it| parse(it, language)));
    }
    trees.extend(whole);
    trees
}

/// The source with blanks for the conditional directives, and for the branches of each but one.
fn one_branch(text: &[u8], is_first: bool) -> Vec<u8> {
    let (mut kept, mut starts) = (text.to_vec(), Vec::new());
    let mut blank = |from: usize, to: usize| {
        kept[from..to].iter_mut().filter(|it| **it != b'\n').for_each(|it| *it = b' ');
    };
    let (mut at, mut goes_on) = (0, false);
    for line in text.split_inclusive(|it| *it == b'\n') {
        let (end, mut is_conditional) = (at + line.len(), true);
        let directive = line.trim_ascii_start().strip_prefix(b"#").map(<[u8]>::trim_ascii_start);
        match directive.filter(|_| !goes_on) {
            // Where the part that may be dropped starts.
            Some([b'i', b'f', ..]) => starts.push((!is_first).then_some(at)),
            Some([b'e', b'l', ..]) => match starts.last_mut() {
                Some(Some(start)) if !is_first => blank(std::mem::replace(start, at), at),
                Some(start) => _ = start.get_or_insert(at),
                None => {}
            },
            Some([b'e', b'n', b'd', b'i', b'f', ..]) => {
                starts
                    .pop()
                    .flatten()
                    .filter(|_| is_first)
                    .into_iter()
                    .for_each(|it| blank(it, at));
            }
            _ => is_conditional = goes_on,
        }
        if is_conditional {
            blank(at, end);
        }
        (at, goes_on) = (end, is_conditional && line.trim_ascii_end().ends_with(b"\\"));
    }
    kept
}

/// Shows `visit` each node of code, without comments and the conditions of directives.
pub fn walk<'a>(tree: &'a Tree, mut visit: impl FnMut(Place<'a>)) {
    let (mut open, mut cursor) = (vec![tree.root_node()], tree.walk());
    while let Some(parent) = open.pop() {
        let is_directive = parent.kind().starts_with("preproc_");
        let condition = is_directive.then(|| parent.child_by_field_name("condition")).flatten();
        let is_code = |it: &Node<'_>| {
            !it.kind().ends_with("comment") && !it.is_missing() && Some(*it) != condition
        };
        if ["preproc_line", "preproc_pragma"].contains(&parent.kind()) {
            continue;
        }
        let children: Vec<_> = parent.children(&mut cursor).filter(is_code).collect();
        for (place, &node) in children.iter().enumerate() {
            let before = place.checked_sub(1).map(|it| children[it]);
            visit(Place { node, parent, before, after: children.get(place + 1).copied() });
            if node.child_count() > 0 && !NOT_CODE.contains(&node.kind()) {
                open.push(node);
            }
        }
    }
}
