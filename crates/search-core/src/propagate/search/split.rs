//! Splits a count into independent tasks, and keeps one task of each class under the symmetries.

use std::cmp::Reverse;
use std::collections::VecDeque;

use num_bigint::BigUint;

use super::{Chooser, Order};
use crate::propagate::propagator::{Clash, Propagator};
use crate::propagate::symmetry::Symmetry;
use crate::propagate::{Event, Literal};
use crate::{DisjointSets, Limit, Meter};

/// The solutions in which some events happen. Each stands for `weight` of the whole problem's.
pub struct Task {
    pub events: Vec<Event>,
    pub weight: BigUint,
}

/// Events that single out a part of a task, and the number of parts that are like it.
type Class = (Vec<Event>, usize);

/// Makes about `wanted` tasks, or more while symmetries remain.
pub fn split(
    propagator: &mut Propagator,
    symmetries: &[Symmetry],
    wanted: usize,
    meter: &mut Meter,
) -> Result<Vec<Task>, Limit> {
    const MOST_SPLITS: usize = 8192;
    let base = propagator.level();
    let mut chooser = Chooser::new(propagator.network, Order::FewestOptions);
    let mut waiting = VecDeque::from([(Task { events: vec![], weight: 1u8.into() }, true)]);
    let (mut tasks, mut splits) = (vec![], 0);
    while let Some((task, may_be_symmetric)) = waiting.pop_front() {
        let wants_more = tasks.len() + waiting.len() < wanted;
        if splits == MOST_SPLITS || !wants_more && !may_be_symmetric {
            tasks.push(task);
            continue;
        }
        splits += 1;
        propagator.open_level();
        if propagator.impose(task.events.iter().copied()).is_ok() {
            let kept: Vec<_> =
                symmetries.iter().filter(|of| may_be_symmetric && of.stirs(propagator)).collect();
            meter.work(
                (propagator.trail.len() + kept.len() * propagator.network.branches.len()) as u64,
            )?;
            match chooser.choose(propagator, &mut 0).filter(|_| wants_more || !kept.is_empty()) {
                None => tasks.push(task),
                Some(group) => waiting.extend(classes(propagator, group, &kept).into_iter().map(
                    |(events, size)| {
                        let events = [&task.events[..], &events].concat();
                        (Task { events, weight: &task.weight * size }, !kept.is_empty())
                    },
                )),
            }
        }
        propagator.backtrack(base);
    }
    Ok(tasks)
}

/// Where all the members of a group are alike, takes the first: if any solution exists, one is left.
/// Small groups that exclude much come first, so that the choices bear on each other.
pub fn break_symmetries(
    propagator: &mut Propagator,
    symmetries: &[Symmetry],
    meter: &mut Meter,
) -> Result<Result<(), Clash>, Limit> {
    let network = propagator.network;
    loop {
        let kept: Vec<_> = symmetries.iter().filter(|of| of.stirs(propagator)).collect();
        meter.work((kept.len() * network.problem.literal_count()) as u64)?;
        let open = network.branches.iter().copied().filter(|&group| propagator.size(group) > 1);
        let uniform = open.filter(|&group| member_classes(propagator, group, &kept).len() == 1);
        let firsts =
            uniform.flat_map(|of| Some((propagator.size(of), propagator.members(of).next()?)));
        let reach = |literal| network.exclusions.masks(literal).flatten().count();
        let Some((_, literal)) = firsts.min_by_key(|&(size, first)| (size, Reverse(reach(first))))
        else {
            return Ok(Ok(()));
        };
        if let clash @ Err(_) = propagator.impose([Event::taken(literal)]) {
            return Ok(clash);
        }
    }
}

/// Many symmetries mostly permute the members of some group. A few that move groups about, as
/// those of a square do, are used in full by deciding a whole orbit of literals at once.
fn classes(propagator: &Propagator, smallest: usize, symmetries: &[&Symmetry]) -> Vec<Class> {
    const LARGEST_ORBIT: usize = 8;
    let mut best = member_classes(propagator, smallest, symmetries);
    if symmetries.is_empty() {
        return best;
    }
    let mut best_size = propagator.size(smallest);
    for &group in propagator.network.branches.iter().filter(|&&of| propagator.size(of) > 1) {
        let (classes, size) =
            (member_classes(propagator, group, symmetries), propagator.size(group));
        if size * best.len() > best_size * classes.len() {
            (best, best_size) = (classes, size);
        }
    }
    let mut orbit: Vec<_> = propagator.members(smallest).take(1).collect();
    let mut reached = 0;
    while reached < orbit.len() && orbit.len() <= LARGEST_ORBIT {
        for image in
            symmetries.iter().map(|symmetry| symmetry.image(orbit[reached])).collect::<Vec<_>>()
        {
            if !orbit.contains(&image) {
                orbit.push(image);
            }
        }
        reached += 1;
    }
    let is_weak = best_size <= 2 * best.len() && (symmetries.len() > 2 || best_size == best.len());
    if is_weak && orbit.len() <= LARGEST_ORBIT { subset_classes(&orbit, symmetries) } else { best }
}

/// The ways to take one member of a group, up to the symmetries that keep the group.
fn member_classes(propagator: &Propagator, group: usize, symmetries: &[&Symmetry]) -> Vec<Class> {
    let members: Vec<_> = propagator.members(group).collect();
    let images = symmetries.iter().filter_map(|symmetry| {
        let place = |&member: &Literal| members.binary_search(&symmetry.image(member)).ok();
        members.iter().map(place).collect()
    });
    let classes = orbits(members.len(), images);
    classes.map(|(member, size)| (vec![Event::taken(members[member])], size)).collect()
}

/// The ways to take some literals of an orbit and remove the rest, up to symmetry.
fn subset_classes(orbit: &[Literal], symmetries: &[&Symmetry]) -> Vec<Class> {
    let subsets = 1usize << orbit.len();
    let has = |subset: usize, place: usize| subset >> place & 1 == 1;
    let images = symmetries.iter().map(|symmetry| {
        let place = |&of: &Literal| orbit.iter().position(|&other| other == symmetry.image(of));
        let places: Vec<_> = orbit.iter().filter_map(place).collect();
        let image =
            |subset| (0..orbit.len()).filter(|&at| has(subset, at)).map(|at| 1 << places[at]).sum();
        (0..subsets).map(image).collect()
    });
    let events = |subset| {
        let event = |(at, &of)| if has(subset, at) { Event::taken(of) } else { Event::removed(of) };
        orbit.iter().enumerate().map(event).collect()
    };
    orbits(subsets, images).map(|(subset, size)| (events(subset), size)).collect()
}

/// The least member and the size of each orbit of `0..count` under some permutations.
fn orbits(
    count: usize,
    permutations: impl Iterator<Item = Vec<usize>>,
) -> impl Iterator<Item = (usize, usize)> {
    let (mut sets, mut sizes) = (DisjointSets::new(count), vec![1; count]);
    for (member, image) in permutations.flat_map(|images| images.into_iter().enumerate()) {
        sets.join(member as u32, image as u32);
    }
    sets.pool(&mut sizes);
    sizes.into_iter().map(|size| size as usize).enumerate().filter(|&(_, size)| size > 0)
}
