//! The cheapest way to give each row a column of its own, by shortest augmenting paths.

use crate::Cost;

const NO_ROW: usize = usize::MAX;
const FAR: i64 = i64::MAX / 2;

/// Scratch memory for one assignment after another.
#[derive(Default)]
pub struct Matching {
    row_prices: Vec<i64>,
    columns: Vec<Column>,
}

#[derive(Clone, Copy)]
struct Column {
    price: i64,
    row: usize,
    slack: i64,
    /// The column before it on the cheapest path so far.
    previous: usize,
    is_done: bool,
}

impl Matching {
    /// `None` if the rows cannot all have a column. Costs must add up to less than 2^61.
    #[inline]
    pub fn least_cost(
        &mut self,
        rows: usize,
        width: usize,
        cost: impl Fn(usize, usize) -> Option<Cost>,
    ) -> Option<Cost> {
        let Self { row_prices, columns } = self;
        row_prices.clear();
        row_prices.resize(rows, 0);
        columns.clear();
        // An extra column holds the row that is being added.
        columns.resize(
            width + 1,
            Column { price: 0, row: NO_ROW, slack: 0, previous: 0, is_done: false },
        );
        for row in 0..rows {
            columns.iter_mut().for_each(|column| (column.slack, column.is_done) = (FAR, false));
            let mut at = width;
            columns[at].row = row;
            while columns[at].row != NO_ROW {
                columns[at].is_done = true;
                let (from, mut nearest) = (columns[at].row, (FAR, at));
                for (index, column) in
                    columns[..width].iter_mut().enumerate().filter(|it| !it.1.is_done)
                {
                    let slack = cost(from, index)
                        .map_or(FAR, |it| it as i64 - row_prices[from] - column.price);
                    if slack < column.slack {
                        (column.slack, column.previous) = (slack, at);
                    }
                    nearest = nearest.min((column.slack, index));
                }
                let step = Some(nearest.0).filter(|&step| step < FAR)?;
                for column in columns.iter_mut() {
                    if column.is_done {
                        row_prices[column.row] += step;
                        column.price -= step;
                    } else if column.slack < FAR {
                        column.slack -= step;
                    }
                }
                at = nearest.1;
            }
            while at != width {
                let previous = columns[at].previous;
                (columns[at].row, at) = (columns[previous].row, previous);
            }
        }
        Some(-columns[width].price as Cost)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_trial(costs: &[Vec<Option<Cost>>], taken: u32) -> Option<Cost> {
        let Some((row, rest)) = costs.split_first() else { return Some(0) };
        let free = (0..row.len()).filter(|column| taken >> column & 1 == 0);
        free.filter_map(|column| Some(row[column]? + by_trial(rest, taken | 1 << column)?)).min()
    }

    #[test]
    fn agrees_with_trying_every_assignment() {
        let (mut random, mut matching) = (fastrand::Rng::with_seed(1), Matching::default());
        for _ in 0..2000 {
            let (rows, width) = (random.usize(0..6), random.usize(0..7));
            let mut row = || (0..width).map(|_| random.u64(..14).checked_sub(4)).collect();
            let costs: Vec<Vec<_>> = (0..rows).map(|_| row()).collect();
            let found = matching.least_cost(rows, width, |row, column| costs[row][column]);
            assert_eq!(found, by_trial(&costs, 0), "{costs:?}");
        }
    }
}
