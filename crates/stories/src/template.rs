//! Text with `{named}` gaps, for phrases and for the layout of log lines. `{{` and `}}` are braces.

#[derive(Clone, Debug)]
pub(crate) struct Template {
    head: String,
    /// Each gap's name, with the text after it.
    gaps: Vec<(String, String)>,
}

impl Template {
    pub fn new(mut text: &str) -> Result<Self, String> {
        let mut template = Self { head: String::new(), gaps: Vec::new() };
        while let Some(c) = text.chars().next() {
            let fixed = template.gaps.last_mut().map_or(&mut template.head, |(_, after)| after);
            let is_doubled = matches!(c, '{' | '}') && text[1..].starts_with(c);
            text = &text[c.len_utf8() + usize::from(is_doubled)..];
            if c != '{' || is_doubled {
                fixed.push(c);
                continue;
            }
            let (name, rest) = text.split_once('}').ok_or("a `{` is never closed")?;
            template.gaps.push((name.trim().to_owned(), String::new()));
            text = rest;
        }
        Ok(template)
    }

    /// A template that can split a text in only one way. Only the gaps `{}` and `{_}` may repeat.
    pub fn for_matching(text: &str) -> Result<Self, String> {
        let template = Self::new(text)?;
        for (place, (name, after)) in template.gaps.iter().enumerate() {
            if after.is_empty() && place + 1 < template.gaps.len() {
                return Err(format!("nothing parts `{{{name}}}` from what follows it"));
            }
            if !matches!(&**name, "" | "_") && template.place(name) != Some(place) {
                return Err(format!("`{{{name}}}` stands twice"));
            }
        }
        Ok(template)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.gaps.iter().map(|(name, _)| name.as_str())
    }

    pub fn place(&self, name: &str) -> Option<usize> {
        self.names().position(|other| other == name)
    }

    pub fn fixed_length(&self) -> usize {
        self.head.len() + self.gaps.iter().map(|(_, after)| after.len()).sum::<usize>()
    }

    /// Puts what stands in each gap into `values`, if `text` fits. A gap ends as early as it can,
    /// and spaces around it are dropped.
    pub fn split<'a>(&self, text: &'a str, values: &mut Vec<&'a str>) -> bool {
        values.clear();
        let Some(mut rest) = text.strip_prefix(&self.head) else { return false };
        for (place, (_, after)) in self.gaps.iter().enumerate() {
            let found = if place + 1 == self.gaps.len() {
                rest.strip_suffix(after.as_str()).map(|value| (value, ""))
            } else {
                rest.trim_start_matches(' ').split_once(after.as_str())
            };
            let Some((value, later)) = found else { return false };
            values.push(value.trim());
            rest = later;
        }
        rest.is_empty()
    }

    pub fn fill<'a>(&'a self, value: impl Fn(&str) -> &'a str) -> String {
        let pieces = self.gaps.iter().flat_map(|(name, after)| [value(name), after]);
        [self.head.as_str()].into_iter().chain(pieces).collect()
    }
}
