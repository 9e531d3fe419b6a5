//! The parts of a JSON file, each with its line and its JSON pointer.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use playproof_core::finding::Site;
use playproof_input::{Diagnostic, Source};
use playproof_protocol::Text;
use playproof_protocol::wire::Named;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::{Json, Name, Result, error_at};

/// A part of the file, unparsed, so that its place is known.
pub type Node<'a> = &'a RawValue;
pub type Keys<'a> = Vec<(Text, Node<'a>)>;

pub fn get<'a>(keys: &Keys<'a>, key: &str) -> Option<Node<'a>> {
    keys.iter().find(|(name, _)| name == key).map(|(_, node)| *node)
}

pub fn address(node: Node<'_>) -> usize {
    node.get().as_ptr().addr()
}

pub struct Document<'a> {
    source: &'a Arc<Source>,
    pub root: Node<'a>,
    pub json: Json,
    /// Each part that has been read, by address, with its parent and its key there.
    parts: RefCell<BTreeMap<usize, (Node<'a>, Node<'a>, Text)>>,
}

impl<'a> Document<'a> {
    pub fn read(source: &'a Arc<Source>) -> Result<Self> {
        let unreadable = |why: serde_json::Error| {
            let cause = why.to_string();
            let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
            Diagnostic::error(format!("this is not JSON: {cause}"))
                .in_file(&source.name)
                .at_line(why.line().max(1) as u64)
        };
        let json = serde_json::from_str(&source.text).map_err(unreadable)?;
        let root = serde_json::from_str(&source.text).map_err(unreadable)?;
        Ok(Self { source, root, json, parts: RefCell::default() })
    }

    pub fn site(&self, node: Node<'a>) -> Site {
        let start = address(node) - self.source.text.as_ptr().addr();
        let length = node.get().lines().next().map_or(0, str::len);
        Site { source: Arc::clone(self.source), span: start..start + length }
    }

    pub fn error(&self, node: Node<'a>, message: impl Into<String>) -> Diagnostic {
        error_at(&self.site(node), message.into())
    }

    pub fn name(&self, text: impl Into<Text>, node: Node<'a>) -> Name {
        Name { text: text.into(), site: self.site(node) }
    }

    pub fn parse<T: DeserializeOwned>(&self, node: Node<'a>, wanted: &str) -> Result<T> {
        serde_json::from_str(node.get()).map_err(|_| self.error(node, format!("expected {wanted}")))
    }

    /// The schemas `true` and `false` have none.
    pub fn keys(&self, node: Node<'a>) -> Result<Keys<'a>> {
        if matches!(node.get(), "true" | "false") {
            return Ok(Vec::new());
        }
        let Named(keys) = serde_json::from_str::<Named<Node<'a>>>(node.get()).map_err(|why| {
            let cause = why.to_string();
            let twice =
                cause.split_once(" at line ").map(|it| it.0).filter(|it| it.ends_with("twice"));
            self.error(node, twice.unwrap_or("expected an object"))
        })?;
        keys.iter().for_each(|(key, part)| self.remember(part, node, key.clone()));
        Ok(keys)
    }

    /// The keys of the object under `key`, if there is one.
    pub fn keys_under(&self, keys: &Keys<'a>, key: &str) -> Result<Keys<'a>> {
        get(keys, key).map_or(Ok(Vec::new()), |it| self.keys(it))
    }

    pub fn items(&self, node: Option<Node<'a>>) -> Result<Vec<Node<'a>>> {
        let Some(node) = node else { return Ok(Vec::new()) };
        let items: Vec<Node<'a>> =
            serde_json::from_str(node.get()).map_err(|_| self.error(node, "expected a list"))?;
        for (place, item) in items.iter().enumerate() {
            self.remember(item, node, place.to_string().into());
        }
        Ok(items)
    }

    fn remember(&self, part: Node<'a>, parent: Node<'a>, key: Text) {
        self.parts.borrow_mut().insert(address(part), (part, parent, key));
    }

    /// The keys that lead to a part that has been read.
    pub fn path(&self, mut node: Node<'a>) -> Vec<Text> {
        let (parts, mut path) = (self.parts.borrow(), Vec::new());
        while let Some((_, parent, key)) = parts.get(&address(node)) {
            path.insert(0, key.clone());
            node = parent;
        }
        path
    }

    /// The part that these keys lead to, or the last one on the way that has been read.
    pub fn find(&self, path: impl Iterator<Item = String>) -> Node<'a> {
        let parts = self.parts.borrow();
        path.fold(self.root, |node, wanted| {
            let is_it = |it: &&(_, _, Text)| address(it.1) == address(node) && it.2 == wanted;
            parts.values().find(is_it).map_or(node, |it| it.0)
        })
    }
}
