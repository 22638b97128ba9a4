//! Questions.

use super::{Builder, Built, Children, Pair};
use crate::ast::{Expected, Question, Subject, Want};
use crate::parser::Rule;

impl Builder {
    pub fn question(&self, pair: Pair) -> Built<Question> {
        let (mut want, mut subject, mut span) = (Want::Best, None, self.span(&pair));
        for part in pair
            .clone()
            .into_inner()
            .take_while(|part| !matches!(part.as_rule(), Rule::using | Rule::expect))
        {
            span = span.to(self.span(&part));
            match part.as_rule() {
                Rule::kw_count => want = Want::Count,
                Rule::kw_all => want = Want::All,
                Rule::kw_any => want = Want::Any,
                Rule::kw_longest => want = Want::Longest,
                Rule::kw_unique => want = Want::Unique,
                rule => subject = subject.or(self.subject(&pair, rule)?),
            }
        }
        Ok(Question {
            want,
            subject: subject.expect("the grammar demands a subject"),
            using: pair.optional(Rule::using).map(|using| self.word(&using.one(Rule::algorithm))),
            expect: pair.optional(Rule::expect).map(|expect| self.expected(&expect)),
            span,
        })
    }

    /// The subject of `question`, if `keyword` names one.
    fn subject(&self, question: &Pair, keyword: Rule) -> Built<Option<Subject>> {
        Ok(Some(match keyword {
            Rule::kw_paths if question.has(Rule::kw_shortest) => Subject::ShortestPaths,
            Rule::kw_path | Rule::kw_paths => Subject::Paths,
            Rule::kw_tour | Rule::kw_tours => Subject::Tours { open: question.has(Rule::kw_open) },
            Rule::kw_state | Rule::kw_states => {
                Subject::States { filter: self.value_in(question, Rule::filter)? }
            }
            Rule::kw_region | Rule::kw_regions => Subject::Regions {
                kind: self.optional_kind(question)?,
                along: self.optional_value(question)?,
                by_label: question.has(Rule::kw_label),
            },
            Rule::kw_order | Rule::kw_orders => Subject::Orders,
            Rule::kw_solution | Rule::kw_solutions => Subject::Solutions,
            _ => return Ok(None),
        }))
    }

    fn expected(&self, expect: &Pair) -> Expected {
        let value = expect.clone().into_inner().next_back().expect("the grammar demands a value");
        match value.as_rule() {
            Rule::kw_none => Expected::None,
            Rule::kw_some => Expected::Some,
            Rule::string => Expected::Text(self.word(&value).text),
            _ => Expected::Number(value.as_str().to_owned()),
        }
    }
}
