//! Branch and bound for the heaviest set of literals of which none rules out another.
//!
//! At each node the candidates are split afresh into classes whose members rule each other out.
//! A class can add no more than its heaviest member.

use crate::propagate::bits::Bits;
use crate::propagate::propagator::Propagator;
use crate::propagate::{Literal, Network, Solution};
use crate::{Limit, Meter};

pub struct Packer<'a> {
    network: &'a Network,
    /// For each variable, its best value among those that rule out nothing.
    fallback: Solution,
    candidates: Vec<Candidate>,
    path: Vec<Frame>,
    best: Vec<Literal>,
    best_gain: i64,
    work: u64,
}

struct Candidate {
    literal: Literal,
    /// Over its variable's fallback.
    gain: i64,
    /// Itself and the candidates that it rules out.
    rivals: Bits,
}

#[derive(Default)]
struct Frame {
    /// The literal that led here; the first frame has none.
    literal: Option<Literal>,
    gain: i64,
    open: Bits,
    /// The candidates worth trying, the last first, each with the most that can then be reached.
    untried: Vec<(usize, i64)>,
}

impl<'a> Packer<'a> {
    /// `None` unless exclusions say everything, and each open variable has a value to fall back on.
    pub fn new(root: &Propagator<'a>) -> Option<Self> {
        const MOST_CANDIDATES: usize = 2048;
        let (network, problem) = (root.network, &root.network.problem);
        let mut covers = problem.variable_count()..network.groups.len();
        if !network.is_exact_cover() || covers.any(|cover| root.size(cover) > 1) {
            return None;
        }
        let weights = problem.objective_weights()?;
        let (mut fallback, mut gains) = (vec![], vec![]);
        for variable in 0..problem.variable_count() {
            let is_harmless = |&of: &Literal| {
                root.size(variable) == 1 || network.exclusions.sets_of[of].len() == 1
            };
            let safe = root.members(variable).filter(is_harmless).max_by_key(|&of| weights[of])?;
            fallback.push(problem.position(safe));
            let all = root.members(variable).map(|of| (of, weights[of] - weights[safe]));
            gains.extend(all.filter(|&(_, gain)| gain > 0));
        }
        if gains.len() > MOST_CANDIDATES {
            return None;
        }
        let mut reach = Bits::empty(problem.literal_count());
        let mut rivals = |literal, gains: &[(Literal, i64)]| {
            network.exclusions.mark(literal, &mut reach);
            Bits::of(gains.len(), (0..gains.len()).filter(|&at| reach.contains(gains[at].0)))
        };
        let unsorted = gains.clone();
        gains.sort_by_cached_key(|&(of, gain)| (-gain, rivals(of, &unsorted).iter().count()));
        let candidate = |&(literal, gain): &(Literal, i64)| Candidate {
            literal,
            gain,
            rivals: rivals(literal, &gains),
        };
        let candidates = gains.iter().map(candidate).collect();
        let mut packer = Self {
            network,
            fallback,
            candidates,
            path: vec![],
            best: vec![],
            best_gain: 0,
            work: 0,
        };
        packer.enter(Frame { open: Bits::of(gains.len(), 0..gains.len()), ..Frame::default() });
        Some(packer)
    }

    /// A best solution, unless its work passes `until`.
    pub fn advance(&mut self, until: u64, meter: &mut Meter) -> Result<Option<Solution>, Limit> {
        while let Some(frame) = self.path.last_mut() {
            if self.work > until {
                return Ok(None);
            }
            let Some((next, _)) = frame.untried.pop().filter(|&(_, most)| most > self.best_gain)
            else {
                self.path.pop();
                continue;
            };
            let Candidate { literal, gain, ref rivals } = self.candidates[next];
            frame.open.remove(next);
            let open = frame.open.without(rivals);
            let (gain, before) = (frame.gain + gain, self.work);
            self.enter(Frame { literal: Some(literal), gain, open, untried: vec![] });
            meter.tick()?;
            meter.work((self.work - before) / 8)?;
        }
        let (problem, mut solution) = (&self.network.problem, self.fallback.clone());
        self.best.iter().for_each(|&of| solution[problem.owners[of]] = problem.position(of));
        Ok(Some(solution))
    }

    fn enter(&mut self, mut frame: Frame) {
        if frame.gain > self.best_gain {
            self.best =
                self.path.iter().chain([&frame]).filter_map(|frame| frame.literal).collect();
            self.best_gain = frame.gain;
        }
        let (mut unclassed, mut joiners, mut most) =
            (frame.open.clone(), Bits::default(), frame.gain);
        let mut classed = 0;
        while let Some(heaviest) = unclassed.first() {
            most += self.candidates[heaviest].gain;
            joiners.words.clone_from(&unclassed.words);
            while let Some(member) = joiners.first() {
                unclassed.remove(member);
                joiners.remove(member);
                let rivals = &self.candidates[member].rivals.words;
                (0..rivals.len()).for_each(|word| joiners.words[word] &= rivals[word]);
                if most > self.best_gain {
                    frame.untried.push((member, most));
                }
                classed += 1;
            }
        }
        self.work += 2 + classed * (4 + frame.open.words.len() as u64) / 16;
        self.path.push(frame);
    }
}
