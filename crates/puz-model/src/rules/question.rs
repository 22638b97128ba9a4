//! What a file asks.

use crate::{ExprId, Selector, Span};

#[derive(Clone, Debug)]
pub struct Question {
    pub ask: Ask,
    pub using: Option<Algorithm>,
    pub expect: Option<Expected>,
    /// As results show it: without `using` and `expect`.
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Ask {
    ShortestPath,
    LongestPath,
    AnyPath,
    Paths {
        shortest: bool,
        tally: Tally,
    },
    CountStates {
        filter: Option<ExprId>,
    },
    FarthestState,
    ShortestTour {
        open: bool,
    },
    AnyTour {
        open: bool,
    },
    Tours {
        open: bool,
        tally: Tally,
    },
    /// On a graph there are no joins: its edges serve.
    CountRegions(Option<Joins>),
    LargestRegion(Option<Joins>),
    FirstOrder,
    Orders(Tally),
    AnySolution,
    UniqueSolution,
    BestSolution,
    Solutions(Tally),
}

/// `count …`, or `find all …`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tally {
    Count,
    List,
}

/// `of KIND along DIRS [by label]`
#[derive(Clone, Debug)]
pub struct Joins {
    pub what: Selector,
    pub directions: ExprId,
    pub by_label: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expected {
    Some,
    None,
    /// A number or a string, to be compared with the answer as `plain` prints it.
    Answer(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Algorithm {
    Bfs,
    Dfs,
    Dijkstra,
    Astar,
    Idastar,
    Greedy,
    Backtracking,
}

impl Algorithm {
    pub const ALL: [Self; 7] = [
        Self::Bfs,
        Self::Dfs,
        Self::Dijkstra,
        Self::Astar,
        Self::Idastar,
        Self::Greedy,
        Self::Backtracking,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Bfs => "bfs",
            Self::Dfs => "dfs",
            Self::Dijkstra => "dijkstra",
            Self::Astar => "astar",
            Self::Idastar => "idastar",
            Self::Greedy => "greedy",
            Self::Backtracking => "backtracking",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|algorithm| algorithm.name() == name)
    }
}

impl Ask {
    /// Whether the answer is, or rests on, a least cost. `bfs` finds one only where moves cost alike.
    pub fn needs_least_cost(&self) -> bool {
        matches!(
            self,
            Self::ShortestPath | Self::FarthestState | Self::Paths { shortest: true, .. }
        )
    }

    /// Whether it is a `find all`.
    pub fn lists(&self) -> bool {
        matches!(
            self,
            Self::Paths { tally: Tally::List, .. }
                | Self::Tours { tally: Tally::List, .. }
                | Self::Orders(Tally::List)
                | Self::Solutions(Tally::List)
        )
    }

    /// The algorithms that can answer it.
    pub fn algorithms(&self) -> &'static [Algorithm] {
        use Algorithm::*;
        match self {
            Self::AnyPath => &Algorithm::ALL,
            Self::ShortestPath => &[Bfs, Dfs, Dijkstra, Astar, Idastar, Backtracking],
            Self::Paths { shortest: true, .. } => &[Bfs, Dfs, Dijkstra, Astar, Backtracking],
            Self::FarthestState | Self::CountStates { .. } => &[Bfs, Dfs, Dijkstra, Backtracking],
            Self::CountRegions(_) | Self::LargestRegion(_) => &[Bfs, Dfs],
            _ => &[Dfs, Backtracking],
        }
    }
}
