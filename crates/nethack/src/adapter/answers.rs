//! The answers that come with an action: `"camera|east"`, or `"f|identify=>all"`.

use std::collections::VecDeque;

#[derive(Default)]
pub struct Answers {
    /// Each is used once, in this order, at the first question that it suits.
    queued: VecDeque<String>,
    /// Each is used whenever a question contains the first text.
    standing: Vec<(String, String)>,
}

impl Answers {
    pub fn parse(text: &str) -> Self {
        let mut answers = Self::default();
        for part in text.split('|').filter(|part| !part.is_empty()) {
            match part.split_once("=>") {
                Some((cue, answer)) => answers.standing.push((cue.into(), answer.into())),
                None => answers.queued.push_back(part.into()),
            }
        }
        answers
    }

    /// The answer on offer for `question`.
    pub fn peek(&self, question: &str) -> Option<String> {
        self.standing_for(question).or(self.queued.front()).cloned()
    }

    /// Takes that answer.
    pub fn take(&mut self, question: &str) -> Option<String> {
        self.standing_for(question).cloned().or_else(|| self.queued.pop_front())
    }

    fn standing_for(&self, question: &str) -> Option<&String> {
        self.standing.iter().find(|(cue, _)| question.contains(cue)).map(|(_, answer)| answer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_standing_answer_is_never_used_up_and_leaves_the_queue_alone() {
        let mut answers = Answers::parse("f|identify=>all|east");
        let questions = ["Read what?", "What to identify first?", "identify next?", "Where?", "?"];
        let given = questions.map(|question| answers.take(question).unwrap_or_default());
        assert_eq!(given, ["f", "all", "all", "east", ""]);
    }
}
