//! The rules as permutations of numbered pieces, without the sequences that others make needless.

use hashbrown::{HashMap, HashSet};
use search_core::informed::{Edge, Shuffle, Shuffles, Spot};
use search_core::ones;

use crate::ground::{Place, Rule, Symbols};
use crate::inference::stage::sources;
use crate::inference::{Stage, Task};

const MOST_SHUFFLES: usize = 1 << 9;
const MOST_EDGES: usize = 256;
/// In grains.
const DEAREST: u64 = 1 << 12;

pub struct Tree {
    pub shuffles: Shuffles,
    /// For each shuffle, the marker's spot before it.
    origins: Vec<Option<Spot>>,
    /// How many pairs of moves it leaves out.
    pub pruned: usize,
    /// Whether every move is legal wherever the marker allows it.
    pub is_unconditional: bool,
}

impl Tree {
    /// `None` unless all that the rules do is to permute a few pieces, at a cost.
    pub(super) fn new(task: &Task, stage: &Stage, prunes: bool) -> Option<Self> {
        let fits = |rule: &Rule| {
            rule.is_permutation() && (1..=DEAREST).contains(&(rule.cost / stage.grain))
        };
        if !task.rules().all(fits)
            || !(task.places.len()..=Shuffles::MOST_SPOTS).contains(&stage.pieces.len())
        {
            return None;
        }
        let (mut shuffles, mut origins) = (Vec::<Shuffle>::new(), vec![]);
        for rule in task.rules() {
            let origin = stage.marker.and_then(|marker| stage.spot(marker.way(rule)[0]));
            let new = shuffle(task, stage, rule)?;
            // Rules that differ only in the piece that pays are one shuffle.
            let is_alike = |it: &Shuffle| {
                (&it.carries, &it.tests, it.payer, it.marker)
                    == (&new.carries, &new.tests, new.payer, new.marker)
            };
            match shuffles.iter_mut().zip(&origins).find(|it| is_alike(it.0) && *it.1 == origin) {
                Some((known, _)) => known
                    .costs
                    .iter_mut()
                    .zip(new.costs)
                    .for_each(|(cost, other)| *cost = other.min(*cost)),
                None if origins.len() == MOST_SHUFFLES => return None,
                None => {
                    shuffles.push(new);
                    origins.push(origin);
                }
            }
        }
        let wanted =
            stage.places.iter().map(|&place| pieces_of(stage, task.wanted[place])).collect();
        let shuffles = Shuffles { shuffles, automaton: vec![], wanted };
        let mut tree = Self { shuffles, origins, pruned: 0, is_unconditional: false };
        tree.link(task, stage, prunes);
        tree.shuffles.automaton.iter().all(|edges| edges.len() <= MOST_EDGES).then_some(tree)
    }

    /// The automaton's state before any move.
    pub(super) fn first_state(&self, marker: Option<Spot>) -> u16 {
        self.origins.len() as u16 + u16::from(marker.unwrap_or(0))
    }

    /// A pair of moves is left out if the same can be done for less, in fewer moves, or by moves
    /// that come earlier in the file. The first of the shortest paths has no such pair.
    fn link(&mut self, task: &Task, stage: &Stage, prunes: bool) {
        let (shuffles, origins) = (&self.shuffles.shuffles, &self.origins);
        let identity: Vec<Spot> = (0..stage.places.len() as Spot).collect();
        let flat_cost = |shuffle: &Shuffle| {
            let held = task.held[stage.places[usize::from(shuffle.payer)]];
            let payers = stage.marker.map_or(held, |marker| held - Symbols::of(marker.0));
            let costs: HashSet<_> =
                ones(pieces_of(stage, payers)).map(|it| shuffle.costs[it]).collect();
            costs.iter().next().copied().filter(|_| costs.len() == 1 && shuffle.tests.is_empty())
        };
        let flat_costs: Vec<_> = shuffles.iter().map(flat_cost).collect();
        let mut singles = HashMap::new();
        for (index, cost) in flat_costs.iter().enumerate() {
            singles.extend(cost.map(|cost| ((origins[index], self.after(index, &identity)), cost)));
        }
        let footprint = |shuffle: &Shuffle| {
            let spots =
                shuffle.carries.iter().map(|it| it.0).chain(shuffle.tests.iter().map(|it| it.0));
            spots.fold(0u64, |set, spot| set | 1 << spot)
        };
        let is_needless = |first: usize, second: usize| {
            let both = self.after(second, &self.after(first, &identity));
            let cost = flat_costs[first].zip(flat_costs[second]).map(|(one, other)| one + other);
            let commute = || match cost {
                Some(_) => both == self.after(first, &self.after(second, &identity)),
                None => footprint(&shuffles[first]) & footprint(&shuffles[second]) == 0,
            };
            both == identity
                || stage.marker.is_none() && second < first && commute()
                || singles.get(&(origins[first], both.clone())).is_some_and(|&it| Some(it) <= cost)
        };
        let moves_from = |spot| {
            (0..shuffles.len()).filter(move |&it| origins[it].is_none_or(|it| Some(it) == spot))
        };
        let edge = |index: usize| Edge { shuffle: index as u32, next: index as u16 };
        let (mut automaton, mut pruned) = (Vec::<Vec<_>>::new(), 0);
        for (first, shuffle) in shuffles.iter().enumerate() {
            let next = moves_from(shuffle.marker.map(|marker| marker.1));
            let kept: Vec<_> =
                next.clone().filter(|&it| !(prunes && is_needless(first, it))).map(edge).collect();
            pruned += next.count() - kept.len();
            automaton.push(kept);
        }
        automaton.extend(identity.iter().map(|&spot| moves_from(Some(spot)).map(edge).collect()));
        self.is_unconditional = shuffles.iter().all(|shuffle| shuffle.tests.is_empty());
        (self.shuffles.automaton, self.pruned) = (automaton, pruned);
    }

    /// What is on each spot after a shuffle.
    pub(super) fn after(&self, index: usize, board: &[u8]) -> Vec<u8> {
        let (shuffle, mut next) = (&self.shuffles.shuffles[index], board.to_vec());
        let marker = self.origins[index].zip(shuffle.marker.map(|marker| marker.1));
        for (from, to) in shuffle.carries.iter().copied().chain(marker) {
            next[usize::from(to)] = board[usize::from(from)];
        }
        next
    }
}

fn shuffle(task: &Task, stage: &Stage, rule: &Rule) -> Option<Shuffle> {
    let way = stage.marker.map(|marker| marker.way(rule));
    let marker_from = way.map(|way| way[0]);
    let others = stage.marker.map_or(task.conserved(), |it| task.conserved() - Symbols::of(it.0));
    let payer = sources(task, rule, stage.tracked).chain(sources(task, rule, others)).next()?;
    let mut costs = [Shuffle::BARRED; Shuffles::MOST_SPOTS];
    for piece in ones(pieces_of(stage, task.allowed(rule, payer) & others)) {
        costs[piece] = (rule.cost / stage.grain) as u32;
    }
    let is_needed = |&&(place, test): &&(Place, Symbols)| {
        place != payer && Some(place) != marker_from && !(task.held[place] & others).is_within(test)
    };
    let tests = rule.tests.iter().filter(is_needed);
    let carries = rule.carries.iter().filter(|carry| Some(carry.0) != marker_from);
    let mut carries = carries
        .map(|&(from, to)| stage.spot(from).zip(stage.spot(to)))
        .collect::<Option<Vec<_>>>()?;
    carries.sort_unstable();
    Some(Shuffle {
        carries,
        marker: match stage.marker.zip(way) {
            Some((marker, [_, to])) => Some((stage.twins(marker.0).start as u8, stage.spot(to)?)),
            None => None,
        },
        tests: tests
            .filter_map(|&(place, test)| {
                Some((stage.spot(place)?, pieces_of(stage, test & task.held[place])))
            })
            .collect(),
        payer: stage.spot(payer)?,
        costs,
    })
}

/// A bit for each piece that is one of these symbols.
pub(super) fn pieces_of(stage: &Stage, symbols: Symbols) -> u64 {
    symbols.iter().flat_map(|symbol| stage.twins(symbol)).map(|piece| 1 << piece).sum()
}
