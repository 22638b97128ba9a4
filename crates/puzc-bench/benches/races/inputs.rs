//! Seeded inputs, as text.

use fastrand::Rng;

type Rows = Vec<Vec<u8>>;

/// A square of symbols, each equally likely; repeat one to weigh it.
fn square(random: &mut Rng, side: usize, symbols: &str) -> Rows {
    let mut symbol = || symbols.as_bytes()[random.usize(..symbols.len())];
    (0..side).map(|_| (0..side).map(|_| symbol()).collect()).collect()
}

fn text(header: &str, rows: &Rows) -> String {
    format!("{header}{}\n", String::from_utf8_lossy(&rows.join(&b'\n')))
}

pub fn noise(random: &mut Rng, header: &str, side: usize, symbols: &str) -> String {
    text(header, &square(random, side, symbols))
}

/// A quarter walls. The ends lie in cleared patches, away from the corners.
pub fn scattered_maze(random: &mut Rng, side: usize) -> String {
    let mut rows = square(random, side, "@@@#");
    let ends = [(side / 20, side / 7, b'M'), (side - side / 9, side - side / 30, b'D')];
    for (row, column, symbol) in ends {
        rows[row - 3..row + 4].iter_mut().for_each(|row| row[column - 3..column + 4].fill(b'@'));
        rows[row][column] = symbol;
    }
    text(&format!("{side}\n"), &rows)
}

/// One winding way between any two cells. The side is odd.
pub fn perfect_maze(random: &mut Rng, side: usize) -> String {
    let mut rows = vec![vec![b'#'; side]; side];
    rows[0][0] = b'M';
    let mut trail = vec![(0_usize, 0_usize)];
    while let Some(&(row, column)) = trail.last() {
        let (above, left) = (row.wrapping_sub(2), column.wrapping_sub(2));
        let mut near = vec![(above, column), (row + 2, column), (row, left), (row, column + 2)];
        near.retain(|&(row, column)| row < side && column < side && rows[row][column] == b'#');
        if let Some(next) = random.choice(near) {
            rows[next.0][next.1] = b'@';
            rows[(row + next.0) / 2][(column + next.1) / 2] = b'@';
            trail.push(next);
        } else {
            trail.pop();
        }
    }
    rows[side - 1][side - 1] = b'D';
    text(&format!("{side}\n"), &rows)
}

/// An open square with three walls.
pub fn routes(random: &mut Rng, side: usize) -> String {
    let mut rows = square(random, side, ".");
    for _ in 0..3 {
        rows[random.usize(2..side - 2)][random.usize(2..side - 2)] = b'F';
    }
    (rows[0][0], rows[side - 1][side - 1]) = (b'B', b'E');
    text(&format!("{side} {side}\n"), &rows)
}

fn shuffled(random: &mut Rng, count: usize) -> Vec<usize> {
    let mut numbers: Vec<usize> = (0..count).collect();
    random.shuffle(&mut numbers);
    numbers
}

/// A graph with no cycle.
pub fn ranking(random: &mut Rng, nodes: usize, edges: usize) -> String {
    let order = shuffled(random, nodes);
    let edge = |_| {
        let first = random.usize(..nodes);
        let second = (first + random.usize(1..nodes)) % nodes;
        format!("{} {}\n", order[first.min(second)] + 1, order[first.max(second)] + 1)
    };
    format!("{nodes} {edges}\n{}", (0..edges).map(edge).collect::<String>())
}

/// Distances between random places in a square.
pub fn cities(random: &mut Rng, count: usize, cases: usize) -> String {
    let case = |_| {
        let places: Vec<[f64; 2]> =
            (0..count).map(|_| [0, 1].map(|_| random.u32(..1000).into())).collect();
        let row = |from: &[f64; 2]| {
            let distance =
                |to: &[f64; 2]| format!("{:.0}", (from[0] - to[0]).hypot(from[1] - to[1]));
            places.iter().map(distance).collect::<Vec<_>>().join(" ") + "\n"
        };
        format!("{count}\n{}", places.iter().map(row).collect::<String>())
    };
    (0..cases).map(case).collect()
}

/// So many lines in a random order, each once before any comes again.
pub fn some_lines(random: &mut Rng, text: &str, count: usize) -> String {
    let mut lines: Vec<&str> = text.lines().filter(|line| !line.is_empty()).collect();
    random.shuffle(&mut lines);
    lines.iter().cycle().take(count).flat_map(|line| [line, "\n"]).collect()
}

/// A sample of a Moving AI scenario file.
pub fn queries(random: &mut Rng, scenario: &str, count: usize) -> String {
    let (header, queries) = scenario.split_once('\n').unwrap_or_default();
    format!("{header}\n{}", some_lines(random, queries, count))
}

/// One field of each line that has it and is no comment. Tabs separate fields, or else spaces.
pub fn column(table: &str, index: usize) -> Vec<&str> {
    let separator = if table.contains('\t') { '\t' } else { ' ' };
    let lines = table.lines().filter(|line| !line.is_empty() && !line.starts_with(['#', '/']));
    lines.filter_map(|line| line.split(separator).nth(index)).collect()
}

/// The same Sudoku with its symbols, rows and columns shuffled, on one line.
fn disguised(random: &mut Rng, grid: &[u8], symbols: &[u8]) -> String {
    let (side, band) = (symbols.len(), symbols.len().isqrt());
    let [rows, columns]: [Vec<usize>; 2] = [0, 1].map(|_| {
        let bands = shuffled(random, band).into_iter();
        bands
            .flat_map(|first| {
                shuffled(random, band).into_iter().map(move |line| first * band + line)
            })
            .collect()
    });
    let names = shuffled(random, side);
    let cells =
        rows.iter().flat_map(|row| columns.iter().map(move |column| grid[row * side + column]));
    let renamed =
        |cell| symbols.iter().position(|&old| old == cell).map_or(cell, |old| symbols[names[old]]);
    cells.map(renamed).chain(*b"\n").map(char::from).collect()
}

pub fn sudokus(random: &mut Rng, grids: &str, cases: usize) -> String {
    let grids: Vec<&str> = grids.split_whitespace().collect();
    let case = |_| {
        let grid = grids[random.usize(..grids.len())];
        disguised(random, grid.as_bytes(), b"123456789")
    };
    (0..cases).map(case).collect()
}

pub fn easy_sudoku(random: &mut Rng) -> String {
    let grid = b"53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
    disguised(random, grid, b"123456789")
}

pub fn big_sudoku(random: &mut Rng) -> String {
    let symbols = b"ABCDEFGHIJKLMNOP";
    let solved = |cell: usize| symbols[(cell / 16 % 4 * 4 + cell / 64 + cell) % 16];
    let grid: Vec<u8> =
        (0..256).map(|cell| if random.f64() < 0.45 { solved(cell) } else { b'.' }).collect();
    disguised(random, &grid, symbols)
}
