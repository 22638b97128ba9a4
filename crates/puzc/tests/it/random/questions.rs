//! The questions that the plain searches can answer quickly about a random puzzle.

use fastrand::Rng;
use puzc::model::Algorithm;

use super::Exploration;

/// A question with an algorithm comes with its twin that has none.
pub fn searches(explored: &Exploration, rng: &mut Rng) -> Vec<String> {
    let mut asked = vec![
        "find shortest path",
        "find any path",
        "count shortest paths",
        "count states",
        "find farthest state",
    ];
    let is_tiny = explored.states.len() <= 20 && explored.moves <= explored.states.len() + 30;
    if is_tiny {
        asked.extend([
            "count paths",
            "find longest path",
            "find all paths",
            "find all shortest paths",
        ]);
        asked.extend([
            "count tours",
            "count open tours",
            "find shortest tour",
            "find shortest open tour",
            "find any tour",
            "find any open tour",
        ]);
    } else {
        asked.retain(|&ask| {
            ask != "count shortest paths" || explored.moves < 2 * explored.states.len()
        });
    }
    let mut questions: Vec<_> = asked.iter().map(ToString::to_string).collect();
    let thorough = if explored.states.len() <= 100 {
        &["astar", "dijkstra", "dfs", "idastar"][..]
    } else {
        &["astar", "dijkstra"]
    };
    questions.push(format!(
        "find shortest path\nfind shortest path using {}",
        rng.choice(thorough).unwrap()
    ));
    questions.push(format!(
        "count states\ncount states using {}",
        rng.choice(["bfs", "dfs", "dijkstra"]).unwrap()
    ));
    let any = rng.choice(Algorithm::ALL).filter(|_| is_tiny).unwrap_or(Algorithm::Greedy);
    questions.push(format!("find any path\nfind any path using {}", any.name()));
    questions.extend(
        is_tiny.then(|| "find shortest path\nfind shortest path using backtracking".into()),
    );
    questions
}
