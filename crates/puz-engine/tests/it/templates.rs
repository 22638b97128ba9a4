//! Random arithmetic on four numbers `x`, and a list of constants `table`.

use fastrand::Rng;

use crate::harness::pick;

/// Fills in a template: `N` is a number, `T` a truth, `I` an index, `K` a constant, `C` a comparison.
pub fn expand(random: &mut Rng, template: &str, depth: u32) -> String {
    const NUMBERS: &[&str] = &[
        "x[I]",
        "x[I]",
        "K",
        "(N + N)",
        "(N - N)",
        "(K * N)",
        "(N * N)",
        "abs(N - N)",
        "min(N, N)",
        "max(N, N, N)",
        "(if T then N else N)",
        "sum(x)",
        "count([T, T, T])",
        "(N % 3)",
        "x[N % 4 + 1]",
        "table[N % size(table) + 1]",
        "sum(7 * i for i in 1..4 if x[i] C N)",
    ];
    const TRUTHS: &[&str] = &[
        "N C N",
        "N C N",
        "N C N",
        "(T or T)",
        "(T and T)",
        "not (T)",
        "distinct([N, N, N])",
        "distinct(x)",
        "distinct(abs(x[i] - x[i + 1]) for i in 1..3)",
        "(distinct(x[1..3]) and sum(x[1..3]) C K + K)",
        "N in [1, 3, 4]",
        "N * N * x[I] == K",
        "max(N, N, N) C K",
        "abs(N + N - N) C K",
        "all(x[i] != x[j] for i in 1..4, j in 1..i - 1)",
        "distinct(x[i] + i for i in 1..4)",
        "any(x[i] C K for i in 1..4)",
        "((T) == (T))",
        "all(x[i] C x[i + 1] for i in 1..3)",
    ];
    let part = |letter| {
        let options = match letter {
            'N' if depth == 0 => &NUMBERS[..3],
            'T' if depth == 0 => &TRUTHS[..3],
            'N' => NUMBERS,
            'T' => TRUTHS,
            'I' => &["1", "2", "3", "4"],
            'K' => &["0", "1", "2", "3", "6"],
            'C' => &["==", "!=", "!=", "<", "<=", ">="],
            other => return other.to_string(),
        };
        let chosen = pick(random, options);
        expand(random, chosen, depth.saturating_sub(1))
    };
    template.chars().map(part).collect()
}
