//! Refusing what a validator would pass over: a misspelt keyword, one of another draft, and a
//! rule that nothing would check.

use std::collections::{BTreeMap, BTreeSet};

use playproof_input::{nearest, suggestion};

use super::Reader;
use super::document::{Node, address, get};
use crate::Result;
use crate::ontology::DEEPEST;

/// Keywords that limit nothing.
const REMARKS: &str = "$schema $id id $comment $defs definitions title description default \
    examples deprecated readOnly writeOnly discriminator contentEncoding contentMediaType";
const EXTENSIONS: [&str; 2] = ["x-rules", "x-action"];
/// The others, by the first and the last draft that has them.
const LIMITS: [(u16, u16, &str); 6] = [
    (
        4,
        2020,
        "$ref type enum minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength \
         maxLength pattern format items minItems maxItems uniqueItems properties required \
         additionalProperties patternProperties minProperties maxProperties dependencies allOf \
         anyOf oneOf not",
    ),
    (4, 2019, "additionalItems"),
    (6, 2020, "const contains propertyNames"),
    (7, 2020, "if then else"),
    (
        2019,
        2020,
        "dependentRequired dependentSchemas minContains maxContains unevaluatedItems \
         unevaluatedProperties",
    ),
    (2020, 2020, "prefixItems"),
];
/// Keywords that hold schemas of the same value, and of its parts. Maps hold them by name.
const OF_THE_SAME: &str = "allOf anyOf oneOf not if then else dependentSchemas dependencies";
const OF_PARTS: &str = "items prefixItems additionalItems unevaluatedItems contains properties \
    patternProperties additionalProperties unevaluatedProperties propertyNames $defs definitions";
const MAPS: &str = "properties patternProperties dependentSchemas dependencies $defs definitions";
/// References can multiply the schemas that one value is checked against.
const MOST_SCHEMAS: usize = 100_000;

fn is_in(words: &str, key: &str) -> bool {
    words.split_whitespace().any(|it| it == key)
}

pub fn is_limit(key: &str) -> bool {
    LIMITS.iter().any(|it| is_in(it.2, key))
}

impl<'a> Reader<'a> {
    /// The schemas that a keyword holds.
    fn subschemas(&self, key: &str, node: Node<'a>) -> Result<Vec<Node<'a>>> {
        Ok(match node.get().starts_with('[') {
            _ if !is_in(OF_THE_SAME, key) && !is_in(OF_PARTS, key) => Vec::new(),
            _ if is_in(MAPS, key) => {
                let all = self.file.keys(node)?.into_iter().map(|it| it.1);
                all.filter(|it| key != "dependencies" || !it.get().starts_with('[')).collect()
            }
            true => self.file.items(Some(node))?,
            false => vec![node],
        })
    }

    /// Checks the keywords of a schema, and of all inside it.
    pub(super) fn check_keywords(&self, node: Node<'a>) -> Result<()> {
        let (file, draft) = (self.file, self.draft);
        let keys = file.keys(node)?;
        let has = |key| get(&keys, key).is_some();
        for (key, value) in &keys {
            let refuse = |why: &str| Err(file.error(value, format!("the keyword `{key}` {why}")));
            let is_extension = key.starts_with("x-") && nearest(key, EXTENSIONS).is_none();
            match LIMITS.iter().find(|it| is_in(it.2, key)) {
                Some((first, last, _)) if !(*first..=*last).contains(&draft) => {
                    return refuse("means nothing in the draft that this file follows")
                        .map_err(|it| it.help("`$schema` names the draft; by default, 2020-12"));
                }
                Some(_) if draft < 2019 && key != "$ref" && has("$ref") => {
                    return refuse("means nothing beside `$ref` in this draft")
                        .map_err(|it| it.help("put both in an `allOf`"));
                }
                Some(_) => {}
                None if key == "$id"
                    && address(node) != address(file.root)
                    && has_references(node) =>
                {
                    return refuse("is not supported on a part with references");
                }
                None if is_extension || is_in(REMARKS, key) || EXTENSIONS.contains(&&**key) => {}
                None => {
                    let known = LIMITS.iter().flat_map(|it| it.2.split_whitespace());
                    return refuse("is not supported here")
                        .map_err(|it| it.help(suggestion(key, known.chain(EXTENSIONS))));
                }
            }
            match key.as_str() {
                "$ref" => _ = self.target(value)?,
                "then" | "else" if !has("if") => return refuse("means nothing without `if`"),
                "minContains" | "maxContains" if !has("contains") => {
                    return refuse("means nothing without `contains`");
                }
                // The validator divides binary fractions, so 0.07 would be no multiple of 0.01.
                "multipleOf" if (file.parse::<f64>(value, "a number")? * 1024.0).fract() != 0.0 => {
                    return refuse("is not supported with a decimal fraction");
                }
                _ => {}
            }
            self.subschemas(key, value)?.into_iter().try_for_each(|it| self.check_keywords(it))?;
        }
        Ok(())
    }

    /// Refuses a rule under a keyword that only the validator follows.
    pub(super) fn refuse_rules(&mut self, keyword: &str, node: Node<'a>) -> Result<()> {
        let mut open = self.subschemas(keyword, node)?;
        while let Some(schema) = open.pop() {
            if !self.without_rules.insert(address(schema)) {
                continue;
            }
            for (key, value) in self.file.keys(schema)? {
                match key.as_str() {
                    "x-rules" => {
                        let message = format!("a rule under `{keyword}` is not supported");
                        return Err(self.file.error(node, message));
                    }
                    "$ref" => open.push(self.target(value)?.1),
                    _ => open.extend(self.subschemas(&key, value)?),
                }
            }
        }
        Ok(())
    }

    /// Refuses a schema that would take the validator too long.
    pub(super) fn check_size(&self, schemas: impl IntoIterator<Item = Node<'a>>) -> Result<()> {
        let (mut sizes, mut above) = Default::default();
        schemas.into_iter().try_for_each(|it| self.size(it, &mut sizes, &mut above).map(drop))
    }

    fn size(
        &self,
        node: Node<'a>,
        sizes: &mut BTreeMap<usize, usize>,
        above: &mut BTreeSet<usize>,
    ) -> Result<usize> {
        if let Some(size) = sizes.get(&address(node)) {
            return Ok(*size);
        }
        let too_deep =
            || self.file.error(node, "this schema refers to itself, or is nested too deeply");
        if above.len() > 3 * DEEPEST || !above.insert(address(node)) {
            return Err(too_deep());
        }
        let mut size = 1;
        for (key, value) in self.file.keys(node)? {
            let parts = match key.as_str() {
                "$ref" => vec![self.target(value)?.1],
                key if is_in(OF_THE_SAME, key) => self.subschemas(key, value)?,
                _ => continue,
            };
            for part in parts {
                size += self.size(part, sizes, above)?;
            }
        }
        above.remove(&address(node));
        sizes.insert(address(node), size);
        if size > MOST_SCHEMAS { Err(too_deep()) } else { Ok(size) }
    }
}

/// An `$id` changes what the references inside it lead to.
fn has_references(node: Node<'_>) -> bool {
    node.get().contains("\"$ref\"")
}
