//! Edges whose nodes have names but no order yet.

use std::sync::Arc;

use hashbrown::HashMap;
use puz_model::{Board, Cost, Graph, Mistake, Nodes, Symbol, Unit, Value};
use search_core::{Budget, Limit, Zeroed};

use super::{admit, no_such_node, nodes};
use crate::Label;
use crate::read::params::Constants;
use crate::read::{Read, Sketch, Text};

/// A node below this is the number that names it. From here up, it counts the other names.
pub const NAMED: u32 = 1 << 27;

pub struct Edges<'a> {
    pub ends: Zeroed<[u32; 2]>,
    pub names: Vec<Value>,
    /// `None` if all weigh 1.
    pub weights: Option<Vec<Cost>>,
    pub unit: Unit,
    /// The lines that they were read from.
    pub text: Option<Text<'a>>,
}

impl Edges<'_> {
    /// Numbers the nodes in their declared order, or else in the order of their names.
    pub fn join(
        mut self,
        declared: Option<Nodes>,
        locate: &dyn Fn(&Value) -> Label,
        constants: &Constants,
    ) -> Read<Sketch<'static>> {
        let ends = self.ends.as_flattened_mut();
        let nodes = match declared {
            Some(nodes) => match nodes::look_up(ends, &self.names, &nodes, constants.budget)? {
                Some(stranger) => {
                    return Err(no_such_node(&stranger, &nodes, locate(&stranger)).into());
                }
                None => nodes,
            },
            None => nodes::gather(ends, self.names, constants.budget)?,
        };
        admit(nodes.count().into(), "nodes", || locate(&nodes.name(0)))?;
        let graph = Graph::new(nodes, self.ends, self.weights);
        Ok(Sketch::Plain(Board::Graph(Arc::new(graph)), self.unit))
    }
}

/// Takes edges one at a time.
pub struct Collector<'a> {
    ends: Vec<[u32; 2]>,
    /// Empty for as long as all weigh 1.
    weights: Vec<Cost>,
    unit: Unit,
    numbers: HashMap<Arc<str>, u32>,
    pub names: Vec<Value>,
    undirected: bool,
    budget: &'a Budget<'a>,
}

impl<'a> Collector<'a> {
    pub fn new(constants: &Constants<'a>) -> Self {
        Self {
            ends: vec![],
            weights: vec![],
            unit: constants.unit(),
            numbers: HashMap::new(),
            names: vec![],
            undirected: constants.program.setup.undirected,
            budget: constants.budget,
        }
    }

    #[inline]
    pub fn node(&mut self, name: &str) -> u32 {
        match Symbol::number(name) {
            Some(number) if (0..NAMED.into()).contains(&number) => number as u32,
            Some(number) => self.named(&number.to_string()),
            None => self.named(name),
        }
    }

    fn named(&mut self, name: &str) -> u32 {
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        let (node, number) = (Symbol::new(name).as_node(), NAMED + self.names.len() as u32);
        // A copy of each name would take as long to free as the file took to read.
        let key = match &node {
            Value::Name(own) if **own == *name => Arc::clone(own),
            _ => name.into(),
        };
        self.numbers.insert(key, number);
        self.names.push(node);
        number
    }

    /// The weight of an edge that names none.
    pub fn one(&self) -> Cost {
        self.unit.one()
    }

    /// A weight in the graph's unit. The first with a fraction changes that unit.
    #[inline]
    pub fn measure(&mut self, weight: &Value) -> Result<Cost, Mistake> {
        if self.unit == Unit::Whole && matches!(weight, Value::Decimal(x) if x.fract() != 0.0) {
            self.unit = Unit::Billionth;
            for earlier in &mut self.weights {
                *earlier = self.unit.measure(&Value::Int(*earlier as i64))?;
            }
        }
        self.unit.measure(weight)
    }

    #[inline]
    pub fn push(&mut self, [from, to]: [u32; 2], both_ways: bool, weight: Cost) -> Read<()> {
        let before = self.ends.len();
        if !self.names.is_empty() {
            self.make_room_for_names()?;
        }
        self.budget.push(&mut self.ends, [from, to])?;
        if both_ways || self.undirected {
            self.budget.push(&mut self.ends, [to, from])?;
        }
        if weight != self.unit.one() || !self.weights.is_empty() {
            let missing = self.ends.len() - self.weights.len();
            self.budget.reserve(&mut self.weights, missing)?;
            self.weights.resize(before, self.unit.one());
            self.weights.resize(self.ends.len(), weight);
        }
        Ok(())
    }

    /// For the two that the next edge may bring.
    fn make_room_for_names(&mut self) -> Result<(), Limit> {
        if self.numbers.capacity() - self.numbers.len() < 2 {
            self.budget.admit::<u8>(2 * self.numbers.allocation_size())?;
            self.numbers.reserve(2);
        }
        self.budget.reserve(&mut self.names, 2)
    }

    pub fn finish(self, text: Option<Text>) -> Edges {
        let weights = Some(self.weights).filter(|weights| !weights.is_empty());
        Edges { ends: self.ends.into(), names: self.names, weights, unit: self.unit, text }
    }
}
