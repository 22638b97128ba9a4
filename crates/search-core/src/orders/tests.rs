use num_bigint::BigUint;

use super::*;

/// The orders of the nodes that respect the edges, from the smallest up.
fn by_brute_force(size: Node, edges: &[[Node; 2]]) -> Vec<Vec<Node>> {
    (0..size).fold(vec![vec![]], |orders: Vec<Vec<Node>>, _| {
        let longer = |order: Vec<Node>| {
            let fits = |&node: &Node| {
                !order.contains(&node)
                    && edges.iter().all(|[from, to]| *to != node || order.contains(from))
            };
            (0..size).filter(fits).map(|node| [&order[..], &[node]].concat()).collect::<Vec<_>>()
        };
        orders.into_iter().flat_map(longer).collect()
    })
}

#[test]
fn orders_agree_with_brute_force() {
    let budget = &Budget::unlimited(1);
    for seed in 0..600 {
        let mut random = fastrand::Rng::with_seed(seed);
        let size = random.u32(1..8);
        let mut rank: Vec<_> = (0..size).collect();
        random.shuffle(&mut rank);
        let mut edges: Vec<_> = (0..random.u32(size..=3 * size))
            .map(|_| [(); 2].map(|()| random.u32(..size)))
            .collect();
        edges.retain(|&[from, to]| seed % 4 == 0 || rank[from as usize] < rank[to as usize]);
        let orders = by_brute_force(size, &edges);
        let sorter = || Sorter::new(size as usize, &edges, budget).unwrap();

        let mut listed = Vec::new();
        let mut list = |order: &[Node]| {
            listed.push(order.to_vec());
            ControlFlow::Continue(())
        };
        sorter().each(budget, &mut list).unwrap();
        assert_eq!(listed, orders, "seed {seed}");
        match sorter().first(budget).unwrap() {
            Ok(first) => {
                assert_eq!(first, orders[0], "seed {seed}");
                let count = BigUint::from(orders.len());
                assert_eq!(count_orders(size as usize, &edges, budget), Ok(count.clone()));
                let leaving =
                    |node| edges.iter().filter(move |it| it[0] == node).map(|it| it[1] as usize);
                let successors: Vec<_> = (0..size).map(|node| leaving(node).collect()).collect();
                assert_eq!(layers::by_layers(&successors, budget), Ok(count), "seed {seed}");
            }
            Err(cycle) => {
                let mut steps = cycle.iter().zip(cycle.iter().cycle().skip(1));
                assert!(steps.all(|(&from, &to)| edges.contains(&[from, to])), "seed {seed}");
                assert!(orders.is_empty() && !cycle.is_empty(), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_ladder_has_a_catalan_number_of_orders() {
    let factorial = |last: u32| (1..=last).map(BigUint::from).product::<BigUint>();
    for rungs in [5, 60, 100] {
        let rails = (0..2 * rungs - 2).map(|node| [node, node + 2]);
        let edges: Vec<_> = rails.chain((0..rungs).map(|it| [2 * it, 2 * it + 1])).collect();
        let catalan = factorial(2 * rungs) / factorial(rungs) / factorial(rungs + 1);
        assert_eq!(count_orders(2 * rungs as usize, &edges, &Budget::unlimited(1)), Ok(catalan));
    }
}

#[test]
fn a_comb_has_a_double_factorial_of_orders_either_way_round() {
    const TEETH: u32 = 3000;
    let comb = (0..2 * TEETH - 1).map(|node| [node & !1, node + 1]);
    let odd_factorial: BigUint = (0..TEETH).map(|tooth| BigUint::from(2 * tooth + 1)).product();
    for edges in [comb.clone().collect(), Vec::from_iter(comb.map(|[from, to]| [to, from]))] {
        let count = count_orders(2 * TEETH as usize, &edges, &Budget::unlimited(1));
        assert_eq!(count, Ok(odd_factorial.clone()));
    }
}

#[test]
fn the_ready_set_spans_several_levels() {
    let mut set = NodeSet::new(300_000);
    let members = [63, 64, 4095, 4096, 262_144, 299_999];
    members.into_iter().chain([7, 5000]).for_each(|node| set.insert(node));
    [7, 5000].into_iter().for_each(|node| set.remove(node));
    assert!(std::iter::successors(set.first(), |&node| set.after(node)).eq(members));
}
