//! The choices that a random puzzle is written with.

use fastrand::Rng;

/// One seed gives the same puzzle in every spelling.
#[derive(Clone, Copy, Default)]
pub struct Spelling {
    /// Left and right change places, on the board and in the rules.
    pub mirrored: bool,
    pub renamed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Board {
    None,
    Grid { height: i64, width: i64 },
    Graph { nodes: i64, named: bool },
}

/// What expressions may speak of.
#[derive(Clone, Default)]
pub struct Scope {
    pub ints: Vec<String>,
    pub truths: Vec<String>,
    pub cells: Vec<String>,
    pub directions: Vec<String>,
    pub cell_lists: Vec<String>,
}

pub struct Writer {
    pub rng: Rng,
    pub spelling: Spelling,
    pub board: Board,
    pub scope: Scope,
    /// The kinds of piece, and of named floor, that are declared.
    pub pieces: Vec<&'static str>,
    pub floors: Vec<&'static str>,
    pub variables: Vec<&'static str>,
    /// Whether the rules go by reading order, so that their mirror image is another puzzle.
    pub order_matters: bool,
    names: usize,
    text: String,
}

impl Writer {
    pub fn new(seed: u64, spelling: Spelling) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            spelling,
            board: Board::None,
            scope: Scope::default(),
            pieces: vec![],
            floors: vec![],
            variables: vec![],
            order_matters: false,
            names: 0,
            text: String::new(),
        }
    }

    pub fn finish(self) -> String {
        let renames = [
            ("hero", "zz_主角"),
            ("crate", "aa_caisse"),
            ("tile", "numéro"),
            ("pad", "b"),
            ("car", "wagon"),
        ];
        renames
            .iter()
            .filter(|_| self.spelling.renamed)
            .fold(self.text, |text, (old, new)| text.replace(old, new))
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text.push('\n');
    }

    pub fn percent(&mut self, chance: u8) -> bool {
        self.rng.u8(..100) < chance
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    pub fn fresh(&mut self) -> String {
        self.names += 1;
        format!("x{}", self.names)
    }

    /// Writes something with more names in scope.
    pub fn within<T>(
        &mut self,
        widen: impl FnOnce(&mut Scope),
        write: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.scope.clone();
        widen(&mut self.scope);
        let written = write(self);
        self.scope = outer;
        written
    }

    pub fn is_grid(&self) -> bool {
        matches!(self.board, Board::Grid { .. })
    }

    pub fn picture(&mut self, statement: &str, rows: &[Vec<char>]) {
        self.line(format!("{statement} \"\"\""));
        for row in rows {
            self.line(if self.spelling.mirrored {
                row.iter().rev().collect()
            } else {
                String::from_iter(row)
            });
        }
        self.line("\"\"\"");
    }

    pub fn cell_at(&self, row: i64, col: i64) -> String {
        match self.board {
            Board::Grid { width, .. } if self.spelling.mirrored => {
                format!("({row}, {})", width + 1 - col)
            }
            Board::Graph { named: true, .. } => format!("'n{col}'"),
            Board::Graph { .. } => col.to_string(),
            _ => format!("({row}, {col})"),
        }
    }

    pub fn some_cell(&mut self) -> String {
        let (height, width) = match self.board {
            Board::Grid { height, width } => (height, width),
            Board::Graph { nodes, .. } => (1, nodes),
            Board::None => (1, 1),
        };
        let (row, col) = (self.rng.i64(1..=height), self.rng.i64(1..=width));
        self.cell_at(row, col)
    }

    pub fn some_direction(&mut self) -> String {
        let (row, col) = self.pick(&[
            (0, 1),
            (0, 1),
            (1, 0),
            (1, 0),
            (0, -1),
            (-1, 0),
            (1, 1),
            (-1, 1),
            (0, 2),
            (1, -2),
        ]);
        format!("({row}, {})", if self.spelling.mirrored { -col } else { col })
    }

    pub fn some_directions(&mut self) -> String {
        match self.rng.u8(..10) {
            0..5 => "orthogonal".into(),
            5..7 => {
                self.pick(&["compass", "horizontal", "vertical", "diagonal", "leaps(1, 2)"]).into()
            }
            7 => self.some_direction(),
            _ => format!(
                "[{}, {}, {}]",
                self.some_direction(),
                self.some_direction(),
                self.some_direction()
            ),
        }
    }
}
