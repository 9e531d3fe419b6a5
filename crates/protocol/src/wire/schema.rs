//! Generates `docs/protocol.schema.json` from the types that read and write the messages.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::description::DescriptionForm;
use super::scalar::{At, CommandForm};
use super::{Named, Reply, Request, VERSION};
use crate::{Command, Description, Value};

macro_rules! schema {
    ($type:ty, $name:literal, |$generator:pat_param| $schema:expr) => {
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                $name.into()
            }
            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    };
}

schema!(Value, "Value", |_| json_schema!({"type": ["number", "string", "boolean", "null"]}));
schema!(At, "Position", |_| json_schema!({
    "description": "[x, y, z], or [x, z] where y is 0.",
    "type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 3,
}));
schema!(Command, "Command", |generator| CommandForm::json_schema(generator));
schema!(Description, "Description", |generator| DescriptionForm::json_schema(generator));

impl<T: JsonSchema> JsonSchema for Named<T> {
    fn inline_schema() -> bool {
        true
    }
    fn schema_name() -> Cow<'static, str> {
        format!("Named{}", T::schema_name()).into()
    }
    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "object", "additionalProperties": generator.subschema_for::<T>()})
    }
}

#[test]
fn the_published_schema_is_the_generated_one() {
    let mut generator = SchemaGenerator::default();
    let messages = [generator.subschema_for::<Request>(), generator.subschema_for::<Reply>()];
    let generated = serde_json::json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": format!("A message of the Playproof protocol, version {VERSION}"),
        "anyOf": messages,
        "$defs": generator.take_definitions(true),
    });
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/protocol.schema.json");
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(path, format!("{generated:#}\n")).unwrap();
    }
    let published: serde_json::Value =
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert!(published == generated, "run `UPDATE_SCHEMA=1 cargo test -p playproof-protocol`");
}
