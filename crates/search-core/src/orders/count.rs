//! Counts orders by taking the graph apart.
//!
//! A node that must come first or last can be dropped, and parts with no edge between them
//! interleave freely. A forest has a formula. What cannot be split goes to the down-sets.

use num_bigint::BigUint;

use super::down_sets;
use crate::lists::Lists;
use crate::space::Node;
use crate::{Budget, Limit};

/// The graph must have no cycle.
pub fn count_orders(
    node_count: usize,
    edges: &[[Node; 2]],
    budget: &Budget,
) -> Result<BigUint, Limit> {
    let side = |side: usize| {
        Lists::try_grouped(
            node_count,
            edges.iter().map(move |edge| (edge[side], edge[1 - side])),
            budget,
        )
    };
    let sides = [side(0)?, side(1)?];
    budget.admit::<[usize; 5]>(node_count)?;
    let degrees = [1, 0].map(|side| sides[side].iter().map(<[_]>::len).collect());
    let mut graph = Remains { sides, degrees, marks: vec![0; node_count], last_mark: 0 };

    // The answer is the product of the factors, and of each `k!` to the power `factorials[k]`.
    let mut factorials = budget.filled(0i64, node_count + 1)?;
    let mut factors = Vec::new();
    let mut parts = vec![(0..node_count as Node).collect::<Vec<_>>()];
    let mut meter = budget.meter();
    while let Some(mut part) = parts.pop() {
        meter.work(part.len() as u64)?;
        graph.peel(&mut part);
        if let Some(sizes) = graph.subtree_sizes(&part) {
            // Each node is the first of its subtree, or each the last, in one order of that many.
            factorials[part.len()] += 1;
            for size in sizes {
                factorials[size] -= 1;
                factorials[size - 1] += 1;
            }
            continue;
        }
        let pieces = graph.split(&part);
        if pieces.first().is_some_and(|piece| piece.len() == part.len()) {
            factors.push(down_sets::count(&graph.successors_within(&part), budget)?);
            continue;
        }
        factorials[part.len()] += 1;
        pieces.iter().for_each(|piece| factorials[piece.len()] -= 1);
        parts.extend(pieces);
    }
    factors.extend(prime_powers(factorials, budget)?);
    product(factors, budget)
}

/// The nodes that are not yet accounted for.
struct Remains {
    /// Successors, then predecessors.
    sides: [Lists<Node>; 2],
    /// How many remaining edges enter each node; then how many leave it.
    degrees: [Vec<usize>; 2],
    marks: Vec<usize>,
    last_mark: usize,
}

impl Remains {
    const GONE: usize = usize::MAX;

    /// Drops nodes from a part while only one can be first, or only one last.
    fn peel(&mut self, part: &mut Vec<Node>) {
        let mut ends = [0, 1].map(|side| {
            part.iter()
                .copied()
                .filter(|&it| self.degrees[side][it as usize] == 0)
                .collect::<Vec<_>>()
        });
        for side in [0, 1] {
            while let &[node] = &ends[side][..] {
                self.marks[node as usize] = Self::GONE;
                ends[side].clear();
                if self.degrees[1 - side][node as usize] == 0 {
                    ends[1 - side].clear();
                }
                for &next in &self.sides[side][node] {
                    if self.marks[next as usize] != Self::GONE {
                        self.degrees[side][next as usize] -= 1;
                        ends[side].extend((self.degrees[side][next as usize] == 0).then_some(next));
                    }
                }
            }
        }
        part.retain(|&node| self.marks[node as usize] != Self::GONE);
    }

    /// If the part is a forest whose edges all lead away from the roots, or all towards them.
    fn subtree_sizes(&self, part: &[Node]) -> Option<Vec<usize>> {
        let parents = |side: usize, node: Node| self.degrees[side][node as usize];
        let side = (0..2).find(|&side| part.iter().all(|&node| parents(side, node) < 2))?;
        let children = |node: Node| {
            self.sides[side][node].iter().filter(|&&next| self.marks[next as usize] != Self::GONE)
        };
        let mut order = part.to_vec();
        order.retain(|&node| parents(side, node) == 0);
        for done in 0..part.len() {
            order.extend(children(order[done]));
        }
        // The order is breadth first, so each node's children stand together.
        let (mut sizes, mut end) = (vec![1; order.len()], order.len());
        for (place, &node) in order.iter().enumerate().rev() {
            let start = end - children(node).count();
            sizes[place] += sizes[start..end].iter().sum::<usize>();
            end = start;
        }
        Some(sizes)
    }

    /// The connected pieces of a part, except for lone nodes.
    fn split(&mut self, part: &[Node]) -> Vec<Vec<Node>> {
        self.last_mark += 1;
        let mut claim = |node: Node| {
            let mark = &mut self.marks[node as usize];
            *mark < self.last_mark && std::mem::replace(mark, self.last_mark) < self.last_mark
        };
        let mut pieces = Vec::new();
        for &seed in part {
            let mut piece = Vec::from_iter(claim(seed).then_some(seed));
            let mut done = 0;
            while let Some(&node) = piece.get(done) {
                let around = self.sides.iter().flat_map(|side| &side[node]);
                piece.extend(around.copied().filter(|&other| claim(other)));
                done += 1;
            }
            pieces.extend((done > 1).then_some(piece));
        }
        pieces
    }

    /// A part as a graph of its own.
    fn successors_within(&self, part: &[Node]) -> Vec<Vec<usize>> {
        let mut part = part.to_vec();
        part.sort_unstable();
        let within = |&node: &Node| {
            self.sides[0][node].iter().filter_map(|next| part.binary_search(next).ok()).collect()
        };
        part.iter().map(within).collect()
    }
}

/// A product of powers of factorials, which is a whole number, as powers of primes.
fn prime_powers(mut powers: Vec<i64>, budget: &Budget) -> Result<Vec<BigUint>, Limit> {
    for number in (1..powers.len()).rev() {
        powers[number - 1] += powers[number];
    }
    // A sieve leaves each composite number with one of its factors.
    let mut factors = budget.filled(0u32, powers.len())?;
    for factor in 2..=powers.len().isqrt() {
        if factors[factor] == 0 {
            budget.poll()?;
            factors.iter_mut().step_by(factor).skip(factor).for_each(|of| *of = factor as u32);
        }
    }
    let (mut primes, mut meter) = (vec![], budget.meter());
    for number in (2..powers.len()).rev() {
        meter.work(1)?;
        let (power, factor) = (powers[number], factors[number] as usize);
        if let Some(cofactor) = number.checked_div(factor) {
            powers[factor] += power;
            powers[cofactor] += power;
        } else if power > 0 {
            budget.poll()?;
            primes.push(BigUint::from(number).pow(power as u32));
        }
    }
    Ok(primes)
}

/// Multiplies in pairs, so that the big multiplications are few.
fn product(mut factors: Vec<BigUint>, budget: &Budget) -> Result<BigUint, Limit> {
    while factors.len() > 1 {
        let pairs = factors.chunks(2).map(|pair| budget.poll().map(|()| pair.iter().product()));
        factors = pairs.collect::<Result<_, _>>()?;
    }
    Ok(factors.pop().unwrap_or(1u8.into()))
}
