use std::ops::ControlFlow::Continue;

use num_bigint::BigUint;

use super::components::Components;
use super::frontier::Frontier;
use super::reduce::Reduced;
use super::subsets::Subsets;
use super::tables::Tables;
use super::*;
use crate::Budget;
use crate::search::Strategy;
use crate::space::sample::{ORTHOGONAL, Sample, sorted};
use crate::space::{Path, Step};

const ENDINGS: [Ending; 3] = [Ending::Closed, Ending::Anywhere, Ending::AtGoal];
const KNIGHT: [(isize, isize); 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

/// Both tables, with the frontier both in one group and in many.
fn all_tables<'a>(network: &'a Network, objective: Objective, visit_all: bool) -> [Tables<'a>; 3] {
    let frontier = |group_size| {
        let planned = Frontier::plan(network, objective, visit_all, &Budget::unlimited(1));
        let mut frontier = planned.unwrap().unwrap();
        frontier.group_size = group_size;
        Tables::Frontier(frontier)
    };
    let subsets = Subsets::plan(network, objective, visit_all).unwrap();
    [frontier(1000), frontier(2), Tables::Subsets(subsets)]
}

/// In short turns, so that the search is left and taken up again. `None` if it is too hard.
fn by_covers(network: &Network, objective: Objective, visit_all: bool) -> Option<Option<Path>> {
    let budget = &Budget::unlimited(1);
    let mut covers = covers::Covers::new(network, objective, visit_all, budget).unwrap()?;
    (2..15).find_map(|turn| covers.search(1 << turn).unwrap())
}

#[track_caller]
fn assert_best(found: Option<Path>, all: &[Path], best: Option<Cost>, seed: u64) {
    assert_eq!(found.as_ref().map(|path| path.cost), best, "seed {seed}");
    assert!(found.is_none_or(|path| all.contains(&path)), "seed {seed}");
}

fn listed(each: impl FnOnce(&mut Visit)) -> Vec<Path> {
    let mut paths = Vec::new();
    each(&mut |nodes, cost| {
        paths.push(Path { nodes: nodes.to_vec(), cost });
        Continue(())
    });
    sorted(paths)
}

#[test]
fn every_method_counts_paths_and_finds_the_longest() {
    let budget = &Budget::unlimited(1);
    for seed in 0..1500 {
        let mut sample = Sample::random(seed, 10);
        let paths = sample.paths();
        let (count, longest) = (BigUint::from(paths.len()), paths.iter().map(|it| it.cost).max());
        let network = Network::of_paths(&mut sample, budget).unwrap();
        assert_eq!(network.count_paths(budget).unwrap().answer, count, "seed {seed}");
        assert_best(network.longest_path(budget).unwrap().answer, &paths, longest, seed);

        let route = longest::longest_route(&network, u64::MAX, budget).unwrap().flatten();
        assert_best(route.map(|route| network.path_of_states(&route)), &paths, longest, seed);
        if let Some(route) = by_covers(&network, Objective::Longest, false) {
            assert_best(route.map(|route| network.path_of_states(&route)), &paths, longest, seed);
        }

        let reduced = Reduced::new(&network, budget).unwrap();
        let restore = |Path { nodes, cost }| {
            network.path_of_states(&Path { nodes: reduced.expand(&nodes), cost })
        };
        let components = Components::new(&reduced.network, budget).unwrap();
        assert_eq!(components.count(u64::MAX).unwrap(), Some(count.clone()), "seed {seed}");
        let route = components.longest(u64::MAX).unwrap().flatten();
        assert_best(route.map(restore), &paths, longest, seed);
        for tables in all_tables(&reduced.network, Objective::Count, false) {
            assert_eq!(tables.count(budget).unwrap().answer, count, "seed {seed}");
        }
        for tables in all_tables(&reduced.network, Objective::Longest, false) {
            let route = tables.best(budget).unwrap().answer;
            assert_best(route.map(restore), &paths, longest, seed);
        }
    }
}

#[test]
fn covers_agree_with_the_frontier_on_boards_of_two_colours() {
    let budget = &Budget::unlimited(1);
    let mut undecided = 0;
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut square =
            if seed % 4 == 0 { Sample::square(5, &KNIGHT) } else { Sample::square(7, &ORTHOGONAL) };
        let cells = square.steps.len() as Node;
        let walls: Vec<_> = (0..random.u8(..6)).map(|_| random.u32(..cells)).collect();
        square.steps.iter_mut().for_each(|steps| steps.retain(|step| !walls.contains(&step.to)));
        if seed % 5 < 2 {
            let tolls: Vec<_> = (0..cells).map(|_| random.u64(..5)).collect();
            square.steps.iter_mut().flatten().for_each(|step| step.cost = tolls[step.to as usize]);
        }
        square.starts = random.choose_multiple(0..cells, 1 + usize::from(seed % 7 == 0));
        square.goals[random.usize(..cells as usize)] |= seed % 3 == 0;
        let (starts, ending) = (square.starts.clone(), ENDINGS[random.usize(..3)]);
        let paths = Network::of_paths(&mut square, budget).unwrap();
        let tours = Network::of_tours(&mut square, &starts, ending, budget).unwrap();
        for (network, objective) in [(paths, Objective::Longest), (tours, Objective::Shortest)] {
            let visit_all = objective == Objective::Shortest;
            let frontier = Frontier::plan(&network, objective, visit_all, budget).unwrap().unwrap();
            let cost = |route: Option<Path>| route.map(|route| route.cost);
            match by_covers(&network, objective, visit_all) {
                Some(route) => {
                    assert_eq!(cost(route), cost(frontier.best(budget).unwrap()), "{seed}")
                }
                None => undecided += 1,
            }
        }
    }
    assert!(undecided < 40, "{undecided}");
}

#[test]
fn shortest_paths_allow_for_free_cycles() {
    let budget = &Budget::unlimited(1);
    for seed in 0..1000 {
        let mut sample = Sample::random(seed, 8);
        let mut paths = sorted(sample.paths());
        let least = paths.iter().map(|path| path.cost).min();
        paths.retain(|path| Some(path.cost) == least);
        for strategy in [Strategy::Dfs, Strategy::Dijkstra, Strategy::Astar] {
            let network = Network::of_shortest_paths(&mut sample, strategy, budget).unwrap();
            assert_eq!(network.count_paths(budget).unwrap().answer, paths.len().into(), "{seed}");
            assert_eq!(listed(|visit| network.each_path(budget, visit).unwrap()), paths, "{seed}");
        }
    }
}

fn tours_by_brute_force(sample: &Sample, ending: Ending) -> Vec<Path> {
    let whole = sample.ways(|_| true).into_iter().filter(|it| it.nodes.len() == sample.steps.len());
    let finish = |mut way: Path| {
        let (first, last) = (way.nodes[0], way.nodes[way.nodes.len() - 1]);
        if ending == Ending::Closed && first != last {
            way.cost += sample.cheapest(last, first)?;
            way.nodes.push(first);
        }
        (ending != Ending::AtGoal || sample.goals[last as usize]).then_some(way)
    };
    sorted(whole.filter_map(finish).collect())
}

#[test]
fn every_method_counts_tours_and_finds_the_shortest() {
    let budget = &Budget::unlimited(1);
    for seed in 0..3000 {
        let mut sample = Sample::random(seed, 8);
        let ending = ENDINGS[seed as usize % 3];
        let (size, all) = (sample.steps.len(), tours_by_brute_force(&sample, ending));
        let least = all.iter().map(|tour| tour.cost).min();
        let mut tours = || Tours::new(&mut sample, size, ending, budget).unwrap();
        for tours in [tours(), tours().only_backtracking()] {
            assert_eq!(listed(|visit| tours.each(budget, visit).unwrap()), all, "seed {seed}");
            assert_eq!(tours.count(budget).unwrap().answer, all.len().into(), "seed {seed}");
            assert_best(tours.shortest(budget).unwrap().answer, &all, least, seed);
            let any = tours.any(budget).unwrap().answer;
            assert!(any.map_or(all.is_empty(), |tour| all.contains(&tour)), "seed {seed}");
        }
    }
}

#[test]
fn the_bound_and_the_tables_agree_on_shortest_tours() {
    let budget = &Budget::unlimited(1);
    for seed in 0..1200 {
        let mut sample = Sample::random(seed, 12);
        let ending = ENDINGS[seed as usize % 3];
        let starts = sample.starts.clone();
        let network = Network::of_tours(&mut sample, &starts, ending, budget).unwrap();
        let mut routes = Vec::new();
        let shape = tours::shape::Shape::new(&network, budget).unwrap();
        tours::backtracking::each_tour(&shape, u64::MAX, budget, &mut |nodes, cost| {
            routes.push(Path { nodes: nodes.to_vec(), cost });
            Continue(Cost::MAX)
        })
        .unwrap();
        let least = routes.iter().map(|route| route.cost).min();
        if let Some(known) = routes.first()
            && let Some(found) = salesman::shortest_tour(&network, known, u64::MAX, budget).unwrap()
        {
            assert_best(Some(found), &routes, least, seed);
        }
        if let Some(found) = by_covers(&network, Objective::Shortest, true) {
            assert_best(found, &routes, least, seed);
        }
        let any = by_covers(&network, Objective::Count, true).unwrap();
        assert!(any.map_or(routes.is_empty(), |route| routes.contains(&route)), "seed {seed}");
        for tables in all_tables(&network, Objective::Count, true) {
            assert_eq!(tables.count(budget).unwrap().answer, routes.len().into(), "seed {seed}");
        }
        for tables in all_tables(&network, Objective::Shortest, true) {
            let route = tables.best(budget).unwrap().answer;
            assert_best(route, &routes, least, seed);
        }
    }
}

#[test]
fn the_bound_agrees_with_held_karp_on_complete_graphs() {
    let budget = &Budget::unlimited(1);
    for seed in 0..120 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut sample = Sample::square(4, &[]);
        sample.steps.truncate(13);
        let most = [3, 20, 1000][seed as usize % 3];
        for (from, to) in (0..13).flat_map(|from| (0..from).map(move |to| (from, to))) {
            let there = random.u64(..most);
            let back = if seed % 2 == 0 { there } else { random.u64(..most) };
            sample.steps[from].push(Step { to: to as Node, cost: there });
            sample.steps[to].push(Step { to: from as Node, cost: back });
        }
        let ending = if seed % 5 == 0 { Ending::Anywhere } else { Ending::Closed };
        let network = Network::of_tours(&mut sample, &[0], ending, budget).unwrap();
        let known = by_covers(&network, Objective::Count, true).flatten().unwrap();
        let bounded = salesman::shortest_tour(&network, &known, u64::MAX, budget).unwrap();
        let tabled = Subsets::plan(&network, Objective::Shortest, true).unwrap().best(budget);
        assert_eq!(bounded.unwrap().cost, tabled.unwrap().unwrap().cost, "seed {seed}");
    }
}

#[test]
fn published_counts() {
    let budget = &Budget::unlimited(2);
    let square = Network::of_paths(&mut Sample::square(11, &ORTHOGONAL), budget).unwrap();
    assert_eq!(square.count_paths(budget).unwrap().answer.to_string(), "1568758030464750013214100");
    let leaps = Tours::new(&mut Sample::square(6, &KNIGHT), 36, Ending::Closed, budget).unwrap();
    assert_eq!(leaps.count(budget).unwrap().answer, 19_724u32.into());
}

#[test]
fn big_boards_have_tours_unless_their_colours_forbid_it() {
    let budget = &Budget::unlimited(1);
    for (side, moves) in [(50, &KNIGHT[..]), (49, &KNIGHT), (40, &ORTHOGONAL)] {
        for ending in [Ending::Closed, Ending::Anywhere] {
            let mut square = Sample::square(side, moves);
            let tours = Tours::new(&mut square, side * side, ending, budget).unwrap();
            let tour = tours.any(budget).unwrap().answer;
            assert_eq!(tour.is_some(), side % 2 == 0 || ending != Ending::Closed);
        }
    }
}
