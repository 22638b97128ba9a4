use std::collections::VecDeque;

use super::*;

fn moves(shape: Shape, open: &[u8], gait: Gait, from: u32) -> Vec<(u32, Cost)> {
    let free = |step| shape.beside(from, step).filter(|&cell| open[cell as usize] > 0);
    let steps = (0..9).map(|index| (index / 3 - 1, index % 3 - 1)).filter(|&step| step != (0, 0));
    let legal = steps.filter_map(|(down, right)| {
        let walls =
            [(down, 0), (0, right)].into_iter().filter(|&side| free(side).is_none()).count();
        let cost = match (gait.slant, walls) {
            _ if down == 0 || right == 0 => gait.straight,
            (Slant::Always, _) | (Slant::PastOneWall, 0 | 1) | (Slant::PastNoWall, 0) => {
                gait.slanting
            }
            _ => return None,
        };
        Some((free((down, right))?, cost))
    });
    legal.collect()
}

#[test]
fn agrees_with_plain_relaxation() {
    let mut random = fastrand::Rng::with_seed(4);
    let budget = Budget::unlimited(1);
    let mut boards_with_landmarks = 0;
    for round in 0..1600 {
        let shape = Shape { height: random.usize(1..14), width: random.usize(1..14), wrap: false };
        let walls = random.f32() * random.f32() * 0.6;
        let open: Vec<u8> = (0..shape.cells()).map(|_| u8::from(random.f32() > walls)).collect();
        let slant = [Slant::Never, Slant::PastNoWall, Slant::PastOneWall, Slant::Always][round % 4];
        let gait = Gait::new(shape, 5, slant, [5, 7, 7, 10][random.usize(..4)]).unwrap();
        let corners = Corners::new(shape, Plane::of(&open), gait, &budget).unwrap();
        let start = random.u32(..shape.cells() as u32);
        if open[start as usize] == 0 {
            continue;
        }
        let mut costs = vec![None; shape.cells()];
        let mut queue = VecDeque::from([(start, 0)]);
        while let Some((cell, cost)) = queue.pop_front() {
            if costs[cell as usize].is_none_or(|known| cost < known) {
                costs[cell as usize] = Some(cost);
                queue.extend(
                    moves(shape, &open, gait, cell).iter().map(|&(to, more)| (to, cost + more)),
                );
            }
        }
        for (goal, &least) in (0..).zip(&costs) {
            let way = corners.shortest(start, goal, goal % 3 == 0, &budget).unwrap();
            assert_eq!(way.as_ref().map(|way| way.cost), least, "{gait:?} in round {round}");
            if let Some(Path { nodes, cost }) = way.filter(|_| goal % 3 == 0) {
                assert_eq!((nodes[0], nodes[nodes.len() - 1]), (start, goal));
                let steps = nodes.windows(2).map(|pair| {
                    moves(shape, &open, gait, pair[0])
                        .iter()
                        .find(|step| step.0 == pair[1])
                        .unwrap()
                        .1
                });
                assert_eq!(steps.sum::<Cost>(), cost);
            }
        }
        boards_with_landmarks += usize::from(corners.landmarks.get().is_some());
    }
    assert!(boards_with_landmarks > 100);
}
