use super::*;
use crate::space::sample::{ORTHOGONAL, Sample, sorted};
use crate::space::{Halt, Hashed, Space};

const LEAST_COST: [Strategy; 4] =
    [Strategy::Dfs, Strategy::Dijkstra, Strategy::Astar, Strategy::Idastar];

/// Gives each node an estimate that is never too high, but jumps about.
fn with_estimates(mut sample: Sample, seed: u64) -> Sample {
    let mut random = fastrand::Rng::with_seed(seed);
    for node in 0..sample.steps.len() {
        let from_here = Sample { starts: vec![node as Node], ..sample.clone() };
        let least = from_here.paths().iter().map(|path| path.cost).min();
        sample.estimates[node] = random.u64(..=least.unwrap_or(50));
    }
    sample
}

#[test]
fn searches_agree_with_brute_force() {
    let budget = Budget::unlimited(1);
    for seed in 0..1500 {
        let mut sample = with_estimates(Sample::random(seed, 7), seed);
        let paths = sample.paths();
        let least = paths.iter().map(|path| path.cost).min();
        for strategy in LEAST_COST {
            let found = shortest_path(&mut sample, strategy, &budget).unwrap();
            assert_eq!(found.as_ref().map(|path| path.cost), least, "{seed} {strategy:?}");
            assert!(found.is_none_or(|path| paths.contains(&path)), "{seed} {strategy:?}");
        }
        for strategy in LEAST_COST.into_iter().chain([Strategy::Bfs, Strategy::Greedy]) {
            let found = any_path(&mut sample, strategy, &budget).unwrap();
            assert!(
                found.map_or(paths.is_empty(), |it| paths.contains(&it)),
                "{seed} {strategy:?}"
            );
        }
        let mut listed = Vec::new();
        each_path(&mut sample, &budget, &mut |_, nodes, cost| {
            listed.push(Path { nodes: nodes.to_vec(), cost });
            Ok(ControlFlow::Continue(()))
        })
        .unwrap();
        assert_eq!(sorted(listed), sorted(paths), "{seed}");
    }
}

/// A sample whose nodes are states to be hashed.
struct Unnumbered<'a>(&'a Sample);

impl Space for Unnumbered<'_> {
    type State = Node;
    type Error = Halt;

    fn starts(&mut self) -> Result<Vec<Node>, Halt> {
        Ok(self.0.starts.clone())
    }

    fn successors(&mut self, &state: &Node, found: &mut Vec<(Node, Cost)>) -> Result<(), Halt> {
        found.extend(self.0.steps[state as usize].iter().map(|step| (step.to, step.cost)));
        Ok(())
    }

    fn is_goal(&mut self, &state: &Node) -> Result<bool, Halt> {
        Ok(self.0.goals[state as usize])
    }
}

#[test]
fn idastar_is_right_when_its_store_forgets() {
    let budget = Budget::unlimited(1);
    for seed in 0..1500 {
        let sample = Sample::random(seed, 9);
        let paths = sample.paths();
        let mut graph = Hashed::new(Unnumbered(&sample), &budget);
        let found = shortest_path(&mut graph, Strategy::Idastar, &budget).unwrap().map(|path| {
            Path { nodes: path.nodes.iter().map(|&node| *graph.state(node)).collect(), ..path }
        });
        assert_eq!(
            found.as_ref().map(|it| it.cost),
            paths.iter().map(|it| it.cost).min(),
            "{seed}"
        );
        assert!(found.is_none_or(|path| paths.contains(&path)), "{seed}");
    }
}

#[test]
fn goals_play_no_part_in_a_census() {
    let budget = Budget::unlimited(1);
    for seed in 0..500 {
        let mut sample = Sample::random(seed, 7);
        let ways = sample.ways(|_| true);
        let ending_at = |node| ways.iter().filter(move |way| way.nodes.last() == Some(&node));
        let costs: Vec<_> =
            (0..7).filter_map(|it| ending_at(it).map(|way| way.cost).min()).collect();
        for strategy in [Strategy::Dfs, Strategy::Dijkstra] {
            let farthest = farthest_state(&mut sample, strategy, &budget).unwrap();
            assert_eq!(farthest.map(|path| path.cost), costs.iter().copied().max(), "{seed}");
            let census = count_states(&mut sample, strategy, &budget, |_, _| Ok(true)).unwrap();
            assert_eq!(census.states, costs.len() as u64, "{seed}");
        }
        let census = count_states(&mut sample, Strategy::Bfs, &budget, |_, _| Ok(true)).unwrap();
        let mut depths = vec![0; census.depths.len()];
        let lengths = (0..7).filter_map(|node| ending_at(node).map(|way| way.nodes.len()).min());
        lengths.for_each(|length| depths[length - 1] += 1);
        assert_eq!(census.depths, depths, "{seed}");
    }
}

#[test]
fn depth_first_searches_cross_an_open_square_in_bounded_work() {
    const SIDE: u64 = 300;
    for (strategy, most_passes) in [(Strategy::Dfs, 4), (Strategy::Idastar, 80)] {
        for solvable in [true, false] {
            let mut square = Sample::square(SIDE as usize, &ORTHOGONAL);
            square.goals.iter_mut().for_each(|goal| *goal &= solvable);
            let budget = Budget::unlimited(1);
            let found = shortest_path(&mut square, strategy, &budget).unwrap();
            assert_eq!(found.map(|path| path.cost), solvable.then_some(2 * SIDE - 2));
            let passes = budget.progress().expanded / (SIDE * SIDE);
            assert!(passes < most_passes, "{strategy:?} took {passes} passes");
        }
    }
}

#[test]
fn costs_never_wrap() {
    let mut square = Sample::square(2, &ORTHOGONAL);
    square.steps.iter_mut().flatten().for_each(|step| step.cost = 1 << 63);
    for strategy in LEAST_COST {
        let result = shortest_path(&mut square, strategy, &Budget::unlimited(1));
        assert_eq!(result, Err(Halt::Overflow), "{strategy:?}");
    }
}
