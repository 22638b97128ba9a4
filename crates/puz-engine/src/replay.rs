//! Takes what a method found through the interpreter before anyone sees it.

use hashbrown::{HashMap, HashSet};
use puz_model::{Answer, Ask, Cost, Evidence, Interpreter, Outcome, Path, State, Step, Verdict};
use search_core::Budget;
use search_core::space::Node;

use crate::Job;
use crate::method::Refusal;

/// A method that disagrees with the interpreter has a bug. Tests stop there; users get the next
/// method's answer.
pub fn insist(holds: bool, claim: &str) -> Result<(), Refusal> {
    debug_assert!(holds, "the interpreter denies that {claim}");
    if holds { Ok(()) } else { Err(Refusal::unfit(format!("the interpreter denies that {claim}"))) }
}

/// The one way to make a [`Path`].
pub struct Replay<'a> {
    interpreter: Interpreter<'a>,
    starts: HashSet<State>,
    ends_at_goal: bool,
    /// The steps that earlier paths took.
    known: HashMap<[Node; 2], Step>,
    budget: &'a Budget<'a>,
}

impl<'a> Replay<'a> {
    pub fn new(job: Job<'a>) -> Result<Self, Refusal> {
        let mut interpreter = Interpreter::new(job.instance, job.budget);
        let ends_at_goal = match *job.ask {
            Ask::FarthestState => false,
            Ask::ShortestTour { open } | Ask::AnyTour { open } | Ask::Tours { open, .. } => {
                open && job.instance.has_goal()
            }
            _ => true,
        };
        Ok(Self {
            starts: interpreter.starts()?.into_iter().collect(),
            interpreter,
            ends_at_goal,
            known: HashMap::new(),
            budget: job.budget,
        })
    }

    /// The cheapest moves through `states`, which must add up to `cost`.
    fn trace(
        &mut self,
        states: &mut dyn Iterator<Item = State>,
        cost: Cost,
    ) -> Result<Path, Refusal> {
        let start = states.next().unwrap_or_default();
        let (mut current, mut steps) = (start.clone(), Vec::new());
        for next in states {
            self.budget.push(&mut steps, self.step(&current, &next)?)?;
            current = next;
        }
        self.confirm(Path { start, steps }, &current, cost)
    }

    /// The same for one of many paths through one graph, whose steps are each tried only once.
    pub fn trace_nodes(
        &mut self,
        nodes: &[Node],
        state: &mut dyn FnMut(Node) -> State,
        cost: Cost,
    ) -> Result<Path, Refusal> {
        const MOST_KNOWN: usize = 1 << 12;
        let mut steps = vec![];
        self.budget.reserve(&mut steps, nodes.len())?;
        for &pair @ [from, to] in nodes.array_windows() {
            if let Some(known) = self.known.get(&pair) {
                steps.push(known.clone());
                continue;
            } else if self.known.len() == MOST_KNOWN {
                self.known.clear();
            }
            let step = self.step(&state(from), &state(to))?;
            self.known.insert(pair, step.clone());
            steps.push(step);
        }
        self.confirm(Path { start: state(nodes[0]), steps }, &state(nodes[nodes.len() - 1]), cost)
    }

    fn step(&mut self, from: &State, to: &State) -> Result<Step, Refusal> {
        let moves = self.interpreter.successors(from)?.into_iter();
        let step = moves.filter(|(_, state)| state == to).min_by_key(|(step, _)| step.cost);
        insist(step.is_some(), "each step is legal")?;
        Ok(step.expect("a legal step").0)
    }

    fn confirm(&mut self, path: Path, end: &State, cost: Cost) -> Result<Path, Refusal> {
        insist(self.starts.contains(&path.start), "the path begins at a start")?;
        let total: u128 = path.steps.iter().map(|step| u128::from(step.cost)).sum();
        insist(total == cost.into(), "the path has that cost")?;
        insist(!self.ends_at_goal || self.interpreter.is_goal(end)?, "the path ends at a goal")?;
        Ok(path)
    }
}

/// The outcome of a search for one path, which is replayed if it will be shown.
pub fn path_outcome(
    job: Job,
    path: Option<(impl Iterator<Item = State>, Cost)>,
    algorithm: &'static str,
) -> Result<Outcome, Refusal> {
    let Some((mut states, cost)) = path else {
        return Ok(Outcome::new(Verdict::None { reason: None }, Evidence::Nothing, algorithm));
    };
    let evidence = match job.wants.evidence {
        true => Evidence::Path(Replay::new(job)?.trace(&mut states, cost)?),
        false => Evidence::Nothing,
    };
    Ok(Outcome::new(Verdict::Solved(Answer::Cost(cost)), evidence, algorithm))
}
