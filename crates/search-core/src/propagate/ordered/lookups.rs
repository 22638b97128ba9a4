//! Turns constraints into tables that are read when the last of their variables is set.

use std::collections::BTreeMap;

use crate::propagate::problem::{Sum, Table};
use crate::propagate::propagator::Propagator;
use crate::propagate::{Literal, Network, Problem, Variable, Weighted};
use crate::{Budget, Limit};

pub struct Lookup {
    /// The weights of these variables, which are set earlier, add up to a row.
    pub key: Vec<Weighted>,
    /// Its values are the columns.
    pub last: Variable,
    /// The variable that this decides. Each of the order decides itself.
    pub output: Option<Variable>,
    /// Row by row: the output's literal, or else the last variable's; `None` where it is barred.
    pub entries: Vec<Option<u32>>,
}

pub struct Lookups {
    /// The variables that are not derived: first those that have one value left.
    pub order: Vec<Variable>,
    /// Each variable's place in the order.
    pub depths: Vec<Option<usize>>,
    pub all: Vec<Lookup>,
    /// For each variable, the lookup that decides it.
    pub deciders: Vec<Option<usize>>,
    /// The sums that became no lookup.
    pub sums: Vec<usize>,
    /// Whether these, those sums and the at-most-one groups say everything.
    pub is_exact: bool,
    /// How many more entries may be made.
    allowance: usize,
}

impl Lookups {
    /// `None` unless one of them decides a derived variable.
    pub fn of(root: &Propagator, budget: &Budget) -> Result<Option<Self>, Limit> {
        const MOST_ENTRIES: usize = 1 << 21;
        const MOST_VARIABLES: usize = 256;
        let (network, problem) = (root.network, &root.network.problem);
        let variables = 0..problem.variable_count();
        let mut order: Vec<_> = variables.clone().filter(|&of| !network.is_derived(of)).collect();
        if order.len() == variables.len() || order.len() > MOST_VARIABLES {
            return Ok(None);
        }
        order.sort_by_key(|&variable| root.size(variable) > 1);
        let mut depths = vec![None; variables.len()];
        order.iter().enumerate().for_each(|(depth, &variable)| depths[variable] = Some(depth));
        let mut this = Self {
            order: order.clone(),
            depths,
            all: vec![],
            deciders: vec![None; variables.len()],
            sums: vec![],
            is_exact: problem.nogoods.len() + problem.checks.len() + problem.covers.len() == 0,
            allowance: MOST_ENTRIES,
        };
        for &last in &order {
            let entries = problem.literals(last).map(|literal| Some(literal as u32)).collect();
            this.push(Lookup { key: vec![], last, output: Some(last), entries });
        }
        for table in &problem.tables {
            budget.poll()?;
            this.is_exact &= this.add_table(problem, table).is_some();
        }
        let mut sums: Vec<_> = network.sums.iter().enumerate().collect();
        let is_fixed =
            |&mut (at, sum): &mut (usize, &Sum)| at < network.objective() && !sum.is_bottleneck;
        let fixed: Vec<_> = sums.extract_if(.., is_fixed).collect();
        for alike in fixed.chunk_by(|a, b| have_same_inputs(a.1, b.1, network)) {
            budget.poll()?;
            if this.add_sums(problem, &alike.iter().map(|of| of.1).collect::<Vec<_>>()).is_none() {
                sums.extend(alike);
            }
        }
        this.sums.extend(sums.iter().map(|&(at, _)| at));
        this.add_conflicts(problem);
        let decided = this.deciders.iter().flatten().count();
        this.is_exact &= decided == variables.len();
        Ok((decided > order.len()).then_some(this))
    }

    /// The depth at which a lookup is read.
    pub fn depth_of(&self, lookup: usize) -> usize {
        self.depths[self.all[lookup].last].expect("a variable of the order")
    }

    fn push(&mut self, lookup: Lookup) {
        if let Some(output) = lookup.output {
            self.deciders[output] = Some(self.all.len());
        }
        self.all.push(lookup);
    }

    /// The variables of the order among some, in that order, and the one that they may decide.
    fn split(&self, scope: &[Variable]) -> Option<(Vec<Variable>, Option<Variable>)> {
        let (mut inputs, derived): (Vec<_>, Vec<_>) =
            scope.iter().partition(|&&of| self.depths[of].is_some());
        inputs.sort_unstable_by_key(|&of| self.depths[of]);
        match derived[..] {
            [] => Some((inputs, None)),
            [output] if self.deciders[output].is_none() => Some((inputs, Some(output))),
            _ => None,
        }
    }

    fn spend(&mut self, rows: usize, columns: usize) -> Option<usize> {
        let count = rows.checked_mul(columns)?;
        self.allowance = self.allowance.checked_sub(count)?;
        Some(count)
    }

    fn add_table(&mut self, problem: &Problem, table: &Table) -> Option<()> {
        let (mut inputs, output) = self.split(&table.scope)?;
        let (last, mut key, mut rows) = (inputs.pop()?, vec![], 1usize);
        for variable in inputs {
            let size = problem.literals(variable).len();
            key.push(Weighted {
                variable,
                weights: (0..size).map(|at| (at * rows) as i64).collect(),
            });
            rows = rows.checked_mul(size).filter(|&rows| rows <= self.allowance)?;
        }
        let columns = problem.literals(last).len();
        let mut entries = vec![None; self.spend(rows, columns)?];
        let column = |variable| table.scope.iter().position(|&other| other == variable);
        for literals in table.rows(problem) {
            let literal = |variable| column(variable).map(|column| literals[column]);
            let position = |variable| literal(variable).map_or(0, |of| problem.position(of));
            let row: i64 = key.iter().map(|term| term.weights[position(term.variable)]).sum();
            let entry = literal(output.unwrap_or(last))? as u32;
            let before = entries[row as usize * columns + position(last)].replace(entry);
            before.is_none_or(|other| other == entry).then_some(())?;
        }
        self.push(Lookup { key, last, output, entries });
        Some(())
    }

    /// Takes sums with the same inputs that together decide a derived variable, or bound two
    /// variables of the order.
    fn add_sums(&mut self, problem: &Problem, sums: &[&Sum]) -> Option<()> {
        let scope: Vec<_> = sums[0].terms.iter().map(|term| term.variable).collect();
        let (inputs, output) = self.split(&scope)?;
        let mut key: Vec<_> = inputs.iter().filter_map(|&of| sums[0].term(of).cloned()).collect();
        let last = key.pop().filter(|_| output.is_some() || key.len() == 1)?;
        // For each value of the output, the least and the most that the inputs may add up to.
        let stretch = |position: usize| {
            let own =
                |sum: &Sum| output.and_then(|of| sum.term(of)).map_or(0, |of| of.weights[position]);
            let least = sums.iter().map(|sum| sum.least - own(sum)).fold(0, i64::max);
            (least, sums.iter().map(|sum| sum.most - own(sum)).fold(i64::MAX, i64::min), position)
        };
        let positions = 0..output.map_or(1, |output| problem.literals(output).len());
        let mut stretches: Vec<_> = positions.map(stretch).filter(|of| of.0 <= of.1).collect();
        stretches.sort_unstable();
        stretches.array_windows().all(|[a, b]| a.1 < b.0).then_some(())?;

        let columns = last.weights.len();
        let rows: Vec<_> = if let [only] = &mut key[..] {
            self.spend(only.weights.len(), columns)?;
            let positions = (0..only.weights.len() as i64).collect();
            std::mem::replace(&mut only.weights, positions)
        } else {
            let most: i64 = key.iter().filter_map(|term| term.weights.iter().max()).sum();
            self.spend((most + 1).try_into().ok()?, columns)?;
            (0..=most).collect()
        };
        let entry = |own: Literal, total: i64| {
            let next = stretches.get(stretches.partition_point(|stretch| stretch.1 < total));
            let (.., position) = next.filter(|stretch| stretch.0 <= total)?;
            Some(output.map_or(own, |output| problem.literals(output).start + position) as u32)
        };
        let row = |row| problem.weighed(&last).map(move |(of, weight)| entry(of, row + weight));
        let entries = rows.into_iter().flat_map(row).collect();
        self.push(Lookup { key, last: last.variable, output, entries });
        Some(())
    }

    fn add_conflicts(&mut self, problem: &Problem) {
        let mut by_pair: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &(mut pair) in &problem.conflicts {
            pair.sort_unstable_by_key(|&literal| self.depths[problem.owners[literal]]);
            by_pair.entry(pair.map(|of| problem.owners[of])).or_default().push(pair);
        }
        for ([variable, last], pairs) in by_pair.into_iter().filter(|([a, b], _)| a != b) {
            let (rows, columns) = (problem.literals(variable).len(), problem.literals(last));
            if self.depths[variable].is_none() || self.spend(rows, columns.len()).is_none() {
                self.is_exact = false;
                continue;
            }
            let row = columns.clone().map(|literal| Some(literal as u32));
            let mut entries: Vec<_> = std::iter::repeat_n(row, rows).flatten().collect();
            for [row, column] in pairs.into_iter().map(|pair| pair.map(|of| problem.position(of))) {
                entries[row * columns.len() + column] = None;
            }
            let key = vec![Weighted { variable, weights: (0..rows as i64).collect() }];
            self.push(Lookup { key, last, output: None, entries });
        }
    }
}

/// Whether two sums are of the same variables, and weigh alike those that are not derived.
fn have_same_inputs(first: &Sum, second: &Sum, network: &Network) -> bool {
    let is_alike = |term: &Weighted| {
        second
            .term(term.variable)
            .is_some_and(|own| own == term || network.is_derived(own.variable))
    };
    first.terms.len() == second.terms.len() && first.terms.iter().all(is_alike)
}
