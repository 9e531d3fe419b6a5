//! Validation by the `boon` crate, in the words of our other messages.

use std::collections::BTreeMap;
use std::fmt;

use boon::{
    CompileError, Compiler, Draft, ErrorKind, InstanceToken, SchemaIndex, Schemas, SchemeUrlLoader,
    Type, ValidationError,
};
use playproof_protocol::Text;

use super::document::{Document, Node};
use crate::content::quoted;
use crate::ontology::check::Checked;
use crate::{Json, Result};

const URL: &str = "file:///ontology.json";
/// The key of the file's root, where it is no concept but limits all content.
pub const ROOT: &str = "";

/// The number of the draft that a file follows.
pub fn draft(file: &Document<'_>) -> Result<u16> {
    let Some(url) = file.json["$schema"].as_str() else { return Ok(2020) };
    match Draft::from_url(url) {
        Some(Draft::V4) => Ok(4),
        Some(Draft::V6) => Ok(6),
        Some(Draft::V7) => Ok(7),
        Some(Draft::V2019_09) => Ok(2019),
        Some(Draft::V2020_12) => Ok(2020),
        _ => Err(file
            .error(file.find(["$schema".into()].into_iter()), "this draft is not supported")
            .help("the drafts are 4, 6, 7, 2019-09 and 2020-12")),
    }
}

pub struct Validator {
    schemas: Schemas,
    by_concept: BTreeMap<Text, SchemaIndex>,
}

impl fmt::Debug for Validator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.by_concept.keys()).finish()
    }
}

impl Validator {
    pub(super) fn new<'a>(file: &Document<'a>, concepts: &[(Text, Node<'a>)]) -> Result<Self> {
        let mut compiler = Compiler::new();
        // A loader with no scheme reads neither files nor the network.
        compiler.use_loader(Box::new(SchemeUrlLoader::new()));
        compiler.set_default_draft(Draft::V2020_12);
        let refuse = |node, why: CompileError| {
            let (node, cause) = match &why {
                CompileError::ValidationError { url, src } => {
                    let fault = faults(src).swap_remove(0);
                    let above = if url.contains("#/") { file.path(node) } else { Vec::new() };
                    let path = above.iter().map(Text::to_string).chain(path_of(fault));
                    (file.find(path), fault.kind.to_string())
                }
                CompileError::InvalidRegex { regex, .. } => {
                    (node, format!("the pattern `{regex}` can't be used"))
                }
                _ => (node, why.to_string()),
            };
            file.error(node, format!("this is not valid JSON Schema: {cause}"))
        };
        compiler.add_resource(URL, file.json.clone()).map_err(|why| refuse(file.root, why))?;
        let (mut schemas, mut by_concept) = (Schemas::new(), BTreeMap::new());
        for (name, node) in concepts {
            let pointer: String = file.path(node).iter().map(|key| pointer_step(key)).collect();
            let compiled = compiler.compile(&format!("{URL}#{pointer}"), &mut schemas);
            by_concept.insert(name.clone(), compiled.map_err(|why| refuse(node, why))?);
        }
        Ok(Self { schemas, by_concept })
    }

    pub fn check(&self, concept: &str, content: &Json) -> Checked {
        let Some(schema) = self.by_concept.get(concept) else { return Ok(()) };
        let Err(error) = self.schemas.validate(content, *schema) else { return Ok(()) };
        // The validator finds them in the order of a hash map.
        faults(&error).into_iter().map(|it| worded(it, content)).min().map_or(Ok(()), Err)
    }
}

/// One key of a JSON pointer in a URL.
fn pointer_step(key: &str) -> String {
    let key = key.replace('~', "~0").replace('/', "~1");
    let byte = |it: u8| match it.is_ascii_alphanumeric() || b"$~_-".contains(&it) {
        true => char::from(it).to_string(),
        false => format!("%{it:02X}"),
    };
    format!("/{}", key.bytes().map(byte).collect::<String>())
}

/// The innermost errors that are each enough to fail the content. There is at least one.
fn faults<'e, 's, 'v>(error: &'e ValidationError<'s, 'v>) -> Vec<&'e ValidationError<'s, 'v>> {
    let wants_null = |it: &ValidationError<'_, '_>| matches!(&it.kind, ErrorKind::Type { want, .. } if want.iter().eq([Type::Null]));
    let causes: Vec<_> = match error.kind {
        ErrorKind::Group
        | ErrorKind::Schema { .. }
        | ErrorKind::Reference { .. }
        | ErrorKind::AllOf => error.causes.iter().collect(),
        ErrorKind::AnyOf | ErrorKind::OneOf(None) => {
            let others: Vec<_> = error.causes.iter().filter(|it| !wants_null(it)).collect();
            if others.len() == 1 { others } else { Vec::new() }
        }
        _ => Vec::new(),
    };
    if causes.is_empty() { vec![error] } else { causes.into_iter().flat_map(faults).collect() }
}

fn path_of(error: &ValidationError<'_, '_>) -> Vec<String> {
    let key = |token: &InstanceToken<'_>| match token {
        InstanceToken::Prop(key) => key.to_string(),
        InstanceToken::Item(place) => place.to_string(),
    };
    error.instance_location.tokens.iter().map(key).collect()
}

fn worded(error: &ValidationError<'_, '_>, content: &Json) -> (Vec<String>, String) {
    let value = content.pointer(&error.instance_location.to_string()).unwrap_or(content);
    let must = |be: String| format!("is {}, but must {be}", quoted(value));
    let mut path = path_of(error);
    let cause = match &error.kind {
        ErrorKind::Required { want } => {
            path.extend(want.first().map(|it| it.to_string()));
            "is missing".into()
        }
        ErrorKind::AdditionalProperties { got } => {
            format!("has no field `{}`", got.iter().min().map_or("", |it| &**it))
        }
        ErrorKind::FalseSchema => "is not allowed".into(),
        ErrorKind::Type { want, .. } => {
            must(format!("be {}", want.iter().map(type_name).collect::<Vec<_>>().join(", or ")))
        }
        ErrorKind::Enum { want } => must(format!("be one of {}", quoted(&want.to_vec().into()))),
        ErrorKind::Const { want } => must(format!("be {}", quoted(want))),
        ErrorKind::Minimum { want, .. } => must(format!("be at least {want}")),
        ErrorKind::Maximum { want, .. } => must(format!("be at most {want}")),
        ErrorKind::ExclusiveMinimum { want, .. } => must(format!("be above {want}")),
        ErrorKind::ExclusiveMaximum { want, .. } => must(format!("be below {want}")),
        ErrorKind::MinLength { want, .. } | ErrorKind::MinItems { want, .. } => {
            must(format!("have a length of at least {want}"))
        }
        ErrorKind::MaxLength { want, .. } | ErrorKind::MaxItems { want, .. } => {
            must(format!("have a length of at most {want}"))
        }
        ErrorKind::Pattern { want, .. } => must(format!("match `{want}`")),
        ErrorKind::AnyOf => must("fit one of its alternatives".into()),
        ErrorKind::OneOf(_) => must("fit exactly one of its alternatives".into()),
        other => format!("is {}, which breaks its schema ({other})", quoted(value)),
    };
    path.reverse();
    (path, cause)
}

fn type_name(kind: Type) -> &'static str {
    match kind {
        Type::Null => "null",
        Type::Boolean => "true or false",
        Type::Number => "a number",
        Type::Integer => "a whole number",
        Type::String => "text",
        Type::Array => "a list",
        Type::Object => "an object",
    }
}
