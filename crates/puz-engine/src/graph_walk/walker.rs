//! One piece on a graph: a state is the node that it stands on.

use puz_model::{
    Adjacency, Along, At, Cell, Clause, Cost, Halt, Interpreter, LocalId, Matcher, Model, Operator,
    Slide, State,
};
use search_core::space::{Node, StateGraph, Step};

use crate::Job;
use crate::driver::PuzzleGraph;
use crate::method::Refusal;

/// Whether a move only takes `state`'s one piece along an edge, perhaps on a condition or at a cost.
pub(super) fn only_walks(operator: &Operator, model: &Model, state: &State) -> bool {
    let Some(Matcher::Slide(Slide { what, along: Along::Edges, .. })) = &operator.matcher else {
        return false;
    };
    let reads_only =
        |clause| matches!(clause, &Clause::When(_) | &Clause::Let(..) | &Clause::Cost(_));
    what.label.is_none()
        && state.pieces.iter().all(|(_, piece)| what.kinds.contains(piece.kind))
        && operator.binders.is_empty()
        && operator.then.is_empty()
        && operator.clauses.iter().all(reads_only)
        && !model.rules.exprs.reads_passed()
}

pub(super) struct Walker<'a> {
    model: &'a Model,
    adjacency: &'a Adjacency,
    interpreter: Interpreter<'a>,
    /// The state that expressions read. Its piece is moved to whichever node is in question.
    scratch: State,
    /// The goal nodes in order, where they are known without trying each node.
    goals: Option<Vec<Cell>>,
}

impl<'a> Walker<'a> {
    pub(super) fn new(
        job: Job<'a>,
        adjacency: &'a Adjacency,
        scratch: State,
        goals: Option<Vec<Cell>>,
    ) -> Self {
        let interpreter = Interpreter::new(job.instance, job.budget);
        Self { model: job.model(), adjacency, interpreter, scratch, goals }
    }

    /// What the step costs, or `None` if it is illegal.
    fn price(&mut self, operator: &Operator, from: Cell, step: Step) -> Result<Option<Cost>, Halt> {
        let (model, evaluator) = (self.model, &mut self.interpreter.evaluator);
        let mut cost = step.cost;
        self.scratch.pieces[0].0 = from;
        evaluator.bind(LocalId::FROM, model.board.name(from));
        evaluator.bind(LocalId::TO, model.board.name(step.to));
        evaluator.bind(LocalId::STEPS, puz_model::Value::Int(1));
        for clause in &operator.clauses {
            match *clause {
                Clause::When(test) if !evaluator.truth(test, &self.scratch)? => return Ok(None),
                Clause::Let(local, value) => {
                    let value = evaluator.value(value, &self.scratch)?;
                    evaluator.bind(local, value);
                }
                Clause::Cost(value) => {
                    let number = evaluator.value(value, &self.scratch)?;
                    cost = model.unit.measure(&number).at(evaluator.span(value))?;
                }
                _ => {}
            }
        }
        self.scratch.pieces[0].0 = step.to;
        Ok((!evaluator.any_is(false, &model.rules.require, &self.scratch)?).then_some(cost))
    }
}

impl StateGraph for Walker<'_> {
    type Error = Refusal;

    fn node_bound(&self) -> usize {
        self.model.board.cell_count() as usize
    }

    fn starts(&mut self) -> Result<Vec<Node>, Refusal> {
        Ok(self.interpreter.starts()?.iter().map(|start| start.pieces[0].0).collect())
    }

    fn expand(&mut self, node: Node, steps: &mut Vec<Step>) -> Result<(), Refusal> {
        let (rules, one) = (&self.model.rules, self.model.unit.one());
        for operator in &rules.moves().moves {
            // The piece is in its own way on a loop.
            let edges = self.adjacency.leaving(node).filter(|&(to, _)| to != node);
            let edges = edges.map(|(to, weight)| Step { to, cost: weight.unwrap_or(one) });
            if operator.clauses.is_empty() && rules.require.is_empty() {
                steps.extend(edges);
                continue;
            }
            for step in edges {
                steps.extend(self.price(operator, node, step)?.map(|cost| Step { cost, ..step }));
            }
        }
        Ok(())
    }

    fn is_goal(&mut self, node: Node) -> Result<bool, Refusal> {
        if let Some(goals) = &self.goals {
            return Ok(goals.binary_search(&node).is_ok());
        }
        self.scratch.pieces[0].0 = node;
        Ok(self.interpreter.is_goal(&self.scratch)?)
    }
}

impl PuzzleGraph for Walker<'_> {
    fn state(&mut self, node: Node) -> State {
        self.scratch.pieces[0].0 = node;
        self.scratch.clone()
    }
}
