//! What there is to say about one question on one case.

use std::time::Duration;

use puz_model::{
    Algorithm, Answer, Evidence, Instance, Outcome, Path, Question, State, Stop, Verdict,
};
use search_core::Limit;

use crate::plain;

/// Which question, on which case.
#[derive(Clone, Copy, Debug)]
pub struct Heading<'a> {
    /// Counted from 1.
    pub case: usize,
    pub name: Option<&'a str>,
    /// Whether no other case is being solved.
    pub lone: bool,
    pub question: &'a Question,
    pub using: Option<Algorithm>,
}

impl<'a> Heading<'a> {
    /// The case's name, unless that only repeats its number.
    pub fn caption(&self) -> Option<&'a str> {
        self.name.filter(|name| name.parse() != Ok(self.case))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    pub heading: Heading<'a>,
    pub finding: Finding<'a>,
    /// How many items a `find all` has listed.
    pub listed: u64,
    pub time: Duration,
    /// The most bytes that the search was seen to add to the process.
    pub memory: u64,
}

#[derive(Clone, Copy, Debug)]
pub enum Finding<'a> {
    Searched(&'a Instance, &'a Outcome),
    /// A limit came before the search could start.
    Unread(Limit),
    /// The message of a mistake in the case or the rules.
    Error(&'a str),
}

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Solved,
    None,
    Ambiguous,
    Limit,
    Error,
}

impl Status {
    pub const ALL: [Self; 5] =
        [Self::Solved, Self::None, Self::Ambiguous, Self::Limit, Self::Error];

    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::None => "none",
            Self::Ambiguous => "ambiguous",
            Self::Limit => "limit",
            Self::Error => "error",
        }
    }
}

impl<'a> Report<'a> {
    /// For a question that was never reached.
    pub fn unsearched(heading: Heading<'a>, finding: Finding<'a>) -> Self {
        Self { heading, finding, listed: 0, time: Duration::ZERO, memory: 0 }
    }

    pub fn status(&self) -> Status {
        match self.finding {
            Finding::Searched(_, outcome) => match outcome.verdict {
                Verdict::Solved(_) => Status::Solved,
                Verdict::None { .. } => Status::None,
                Verdict::Ambiguous(_) => Status::Ambiguous,
                Verdict::Stopped(_) => Status::Limit,
            },
            Finding::Unread(_) => Status::Limit,
            Finding::Error(_) => Status::Error,
        }
    }

    /// As the plain format prints it, solved or not.
    pub fn answer(&self) -> String {
        let mut answer = String::new();
        plain::answer(&mut answer, self).expect("a string takes any text");
        answer
    }

    pub fn outcome(&self) -> Option<&'a Outcome> {
        if let Finding::Searched(_, outcome) = self.finding { Some(outcome) } else { None }
    }

    /// Why it is unfinished, if it is.
    pub fn stop(&self) -> Option<Stop> {
        match self.finding {
            Finding::Searched(_, Outcome { verdict: Verdict::Stopped(stop), .. }) => Some(*stop),
            Finding::Unread(limit) => Some(Stop::Limit(limit)),
            _ => None,
        }
    }

    pub fn path(&self) -> Option<&'a Path> {
        if let Evidence::Path(path) = &self.outcome()?.evidence { Some(path) } else { None }
    }

    /// The one solution, or both where it is ambiguous.
    pub fn solutions(&self) -> &'a [State] {
        match self.outcome().map(|outcome| (&outcome.verdict, &outcome.evidence)) {
            Some((Verdict::Ambiguous(both), _)) => &both[..],
            Some(
                (Verdict::Solved(Answer::Solution(state)), _) | (_, Evidence::Solution(state)),
            ) => std::slice::from_ref(state),
            _ => &[],
        }
    }
}

pub fn limit_in_words(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "out of time",
        Limit::Memory => "out of memory",
        Limit::Interrupt => "interrupted",
    }
}
