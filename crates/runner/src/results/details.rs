//! The fields that only some commands give a result. Their comments are the schema's descriptions.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

type Object = Map<String, Value>;

/// Each field is left out of the JSON form unless it is given.
macro_rules! details {
    ($($(#[$attribute:meta])* $name:ident: $type:ty,)+) => {
        /// The fields that only some commands give a result.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
        pub struct Details {
            $(
                $(#[$attribute])*
                #[serde(default, skip_serializing_if = "Option::is_none")]
                pub $name: Option<$type>,
            )+
            /// What a test in Rust measures, under names of its own.
            #[serde(flatten)]
            pub measured: Object,
        }
    };
}

details! {
    /// Each measure's value.
    #[schemars(with = "Option<BTreeMap<String, Option<f64>>>")]
    measures: Value,
    /// The 95% intervals of the measures for which one result is enough.
    #[schemars(with = "Option<BTreeMap<String, [Option<f64>; 2]>>")]
    intervals: Value,
    /// The data of its pictures. Only the report has it.
    #[schemars(skip)]
    pictures: Vec<Value>,
    /// The file of the model that `solve` learnt.
    model: String,
    /// run: the `places` that the pilot's failed search got to, its `nearest` approach and its `target`, each as x, y and z.
    #[schemars(with = "Option<Object>")]
    extent: Value,
    /// run: how a search over a test's settings went.
    #[schemars(with = "Option<Object>")]
    search: Value,
    /// run: the figures of a test of a rate.
    #[schemars(with = "Option<Object>")]
    statistics: Value,
    /// run: what the test covers of its goal model.
    #[schemars(with = "Option<Object>")]
    covers: Value,
    /// run: the outline of the file's goal model, on its first result.
    #[schemars(with = "Option<Object>")]
    goal_model: Value,
    /// explore: the names of the checks that were on.
    checks: Vec<String>,
    /// explore: the `states`, `area`, `entities`, `actions`, `events` and `code` that play touched, and whether it `won`.
    #[schemars(with = "Option<Object>")]
    coverage: Value,
    /// explore: how far the search for softlocks got.
    #[schemars(with = "Option<Object>")]
    goal: Value,
    /// explore: on how many branches the failure happened.
    occurrences: u64,
    /// explore: whether a softlock is proven.
    proven: bool,
    /// explore, model check: the statements or transitions that show it.
    witness: Vec<String>,
    /// model check: how many configurations the model has.
    configurations: usize,
    /// model check: whether the game bore the witness out.
    confirmed: bool,
    /// model check, shrink: the test file that was written.
    test: String,
    /// shrink: the steps of the recording.
    original_steps: usize,
    /// shrink: the steps that are left.
    shrunk_steps: usize,
    /// shrink: the parameters that were made smaller.
    shrunk_settings: Value,
    /// shrink: whether the game repeated itself.
    deterministic: bool,
    /// shrink: the share of plays that showed the failure.
    reproduction_rate: f64,
    /// replay: the first value that differs.
    field: String,
    /// replay: what it was in the recording.
    recorded: String,
    /// replay: what it is now.
    now: String,
    /// vary: how the level was changed.
    changes: Vec<String>,
    /// vary: the test that noticed.
    caught_by: String,
    /// doctor: what is odd about a stage that passed.
    warning: String,
    /// collaboration: the level's class.
    #[schemars(with = "Option<String>")]
    class: Value,
    /// collaboration: how alike each policy is to each kind of play.
    #[schemars(with = "Option<Object>")]
    similarity: Value,
    /// Stories: how many instances were triggered.
    triggered: u64,
    /// Stories: at how many steps it could have been triggered.
    triggerable_steps: u64,
    /// Stories: at how many steps its `When` fired.
    event_steps: u64,
    /// Stories: at how many steps it was triggered.
    triggered_steps: u64,
    /// Stories: the feature's `name` and `description`.
    #[schemars(with = "Option<Object>")]
    feature: Value,
    /// Stories: the scenario's `line`, `description`, `rule`, `tags`, `example` and `steps`.
    #[schemars(with = "Option<Object>")]
    scenario: Value,
    /// Stories: for how many agents it failed.
    failing_agents: usize,
    /// Stories: each such agent's first failure.
    #[schemars(with = "Option<Vec<Value>>")]
    failures: super::LazyList,
    /// Stories: for how many agents its `Given` was never met.
    blocked_agents: usize,
    /// Stories: how many instances each `Given` step blocked.
    blocked_by: Vec<Value>,
    /// Stories: the first instance of each blocked agent.
    blocked: Vec<Value>,
    /// Stories: examples from the log, with the steps around them.
    cases: Value,
}

impl Details {
    /// Reads stored fields. A test in Rust may measure something else under one of these names.
    pub fn from_fields(fields: impl IntoIterator<Item = (String, Value)>) -> Option<Box<Self>> {
        let read = |fields: Object| serde_json::from_value::<Self>(fields.into()).ok();
        let fits = |field: &(String, Value)| read(Object::from_iter([field.clone()])).is_some();
        let (known, mut others): (Object, Object) = fields.into_iter().partition(fits);
        if known.is_empty() && others.is_empty() {
            return None;
        }
        let mut details = read(known)?;
        details.measured.append(&mut others);
        Some(Box::new(details))
    }

    /// Those that are given.
    pub fn to_fields(&self) -> Object {
        match serde_json::to_value(self) {
            Ok(Value::Object(fields)) => fields,
            _ => Object::new(),
        }
    }

    /// `name`, with the rule and the row of examples of a scenario: `by day: calm [n = 1]`.
    pub fn title(&self, name: &str) -> String {
        let Some(scenario) = &self.scenario else { return name.into() };
        let rule = scenario["rule"].as_str().filter(|it| !it.is_empty());
        let rule = rule.map(|rule| format!("{rule}: ")).unwrap_or_default();
        let cells = scenario["example"].as_object().into_iter().flatten();
        let cells = cells.map(|(key, cell)| format!("{key} = {}", cell.as_str().unwrap_or("")));
        let row = cells.reduce(|a, b| format!("{a}, {b}")).map(|row| format!(" [{row}]"));
        format!("{rule}{name}{}", row.unwrap_or_default())
    }

    /// Those that are given, or else none.
    pub fn or_none(details: &Option<Box<Self>>) -> &Self {
        static NONE: std::sync::LazyLock<Details> = std::sync::LazyLock::new(Details::default);
        details.as_deref().unwrap_or(&NONE)
    }
}
