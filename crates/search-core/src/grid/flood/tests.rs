use super::both_ends::meet;
use super::*;
use crate::Budget;
use crate::space::Path;

/// Relaxes every move until nothing changes.
fn plain_costs(course: &Course, starts: &[u32]) -> Vec<Option<Cost>> {
    let mut costs = vec![None; course.shape.cells()];
    let mut queue: std::collections::VecDeque<_> = starts.iter().map(|&cell| (cell, 0)).collect();
    while let Some((cell, cost)) = queue.pop_front() {
        if costs[cell as usize].is_none_or(|known| cost < known) {
            costs[cell as usize] = Some(cost);
            queue.extend(course.moves(cell).map(|to| (to, cost + course.cost(to))));
        }
    }
    costs
}

fn check_way(course: &Course, starts: &[u32], Path { nodes, cost }: &Path) {
    assert!(starts.contains(&nodes[0]));
    assert!(nodes.windows(2).all(|pair| course.moves(pair[0]).any(|to| to == pair[1])));
    assert_eq!(nodes[1..].iter().map(|&cell| course.cost(cell)).sum::<Cost>(), *cost);
    assert_eq!(nodes.iter().collect::<hashbrown::HashSet<_>>().len(), nodes.len());
}

#[test]
fn costs_outgrow_the_bits_of_a_touch() {
    let shape = Shape { height: 1, width: 700_000, wrap: false };
    for tolls in [[126, 126], [126, 124]] {
        let codes = tolls.repeat(shape.width / 2);
        let table = &std::array::from_fn(|code| tolls[usize::from(code == 124)]);
        let tolls = Plane { codes: &codes, table };
        let course = Course { shape, steps: &[(0, 1)], tolls, gates: &[] };
        for search in [shortest, nearest] {
            let way = search(&course, &[0], &[699_999], false, &Budget::unlimited(2)).unwrap();
            assert_eq!(way.unwrap().cost, (1..700_000).map(|cell| course.cost(cell)).sum());
        }
    }
}

#[test]
fn agrees_with_plain_relaxation() {
    let mut random = fastrand::Rng::with_seed(3);
    let budget = Budget::unlimited(1);
    for round in 0..6000 {
        let (height, width) = (random.usize(1..16), random.usize(1..16));
        let shape = Shape { height, width, wrap: round % 3 == 0 };
        let far = random.i64(1..3);
        let steps: Vec<Offset> = (0..[2, 4, 4, 8, 11][random.usize(..5)])
            .filter_map(|_| shape.shortest((random.i64(-far..=far), random.i64(-far..=far))))
            .collect();
        let tolls = [2..=2, 4..=4, 1..=1, 1..=2, 2..=10, 1..=126][random.usize(..6)].clone();
        let table =
            std::array::from_fn(|code| if code == 0 { 0 } else { random.u8(tolls.clone()) });
        let codes: Vec<u8> = (0..shape.cells()).map(|_| random.u8(..6)).collect();
        let planes = if random.bool() { 0 } else { steps.len().div_ceil(8) };
        let gates: Vec<Vec<u8>> = (0..planes)
            .map(|_| (0..shape.cells()).map(|_| random.u8(..) | random.u8(..)).collect())
            .collect();
        let gates: Vec<Plane> = gates.iter().map(|gates| Plane::of(gates)).collect();
        let tolls = Plane { codes: &codes, table: &table };
        let course = Course { shape, steps: &steps, tolls, gates: &gates };
        let [starts, mut goals]: [Vec<u32>; 2] = [0, 1]
            .map(|_| (0..random.usize(1..4)).map(|_| random.u32(..shape.cells() as u32)).collect());
        let costs = plain_costs(&course, &starts);

        goals.sort_unstable();
        let least = goals.iter().filter_map(|&goal| costs[goal as usize]).min();
        let [way, _] = [shortest, nearest].map(|search| {
            let way = search(&course, &starts, &goals, true, &budget).unwrap();
            assert_eq!(way.as_ref().map(|way| way.cost), least, "round {round}");
            way.inspect(|way| {
                check_way(&course, &starts, way);
                let first_goal = way.nodes.iter().position(|cell| goals.contains(cell));
                assert_eq!(first_goal, Some(way.nodes.len() - 1));
            })
        });
        if let Some(probed) = probe::probe_within(&course, &starts, &goals, 100, &budget).unwrap() {
            assert_eq!(probed.as_ref().map(|way| way.cost), least, "round {round}");
            probed.inspect(|way| check_way(&course, &starts, way));
        }
        if round % 100 == 0 {
            let field = Field::new(&course, &budget).unwrap();
            assert_eq!(meet(&field, &starts, &goals, true, true, &budget).unwrap(), way);
        }

        let mut swept = vec![None; shape.cells()];
        let report = |place, cost| {
            assert_eq!(swept[shape.cell(place).unwrap() as usize].replace(cost), None);
        };
        let farthest = sweep(&course, &starts, true, &budget, report).unwrap().unwrap();
        assert_eq!(swept, costs);
        assert_eq!(Some(farthest.cost), costs.iter().copied().max().flatten());
        check_way(&course, &starts, &farthest);
    }
}
