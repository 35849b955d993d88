//! A question for a person, with the steps that each answer stands for.

use restring_model::{Answer, DecisionKind, Question, Step};
use serde::{Deserialize, Serialize};

use crate::Subject;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub kind: DecisionKind,
    pub summary: String,
    /// As [`crate::Entry::steps`].
    pub steps: Vec<Step>,
    pub evidence: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenQuestion {
    pub subject: Subject,
    pub text: String,
    pub evidence: Vec<String>,
    /// Best first.
    pub choices: Vec<Choice>,
}

impl OpenQuestion {
    /// As `result.json` shows it. The key of an answer is its rank.
    pub fn published(&self) -> Question {
        let answer = |(rank, choice): (usize, &Choice)| Answer {
            key: (rank + 1).to_string(),
            kind: choice.kind,
            summary: choice.summary.clone(),
            steps: choice.steps.iter().map(Step::to_string).collect(),
            evidence: choice.evidence.clone(),
        };
        Question {
            id: self.subject.id(),
            text: self.text.clone(),
            step: self.subject.step().to_string(),
            evidence: self.evidence.clone(),
            answers: self.choices.iter().enumerate().map(answer).collect(),
        }
    }
}
