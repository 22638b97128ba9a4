//! The puzzles that come with puzc. Each is a `.puz` file in its family's folder.

#[derive(Clone, Copy, Debug)]
pub struct Bundled {
    pub family: &'static str,
    pub name: &'static str,
    pub text: &'static str,
}

/// In order of family, then of name.
pub const ALL: &[Bundled] = include!(concat!(env!("OUT_DIR"), "/table.rs"));

pub fn find(name: &str) -> Option<&'static Bundled> {
    ALL.iter().find(|puzzle| puzzle.name == name)
}

impl Bundled {
    /// The comment on its first line.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().and_then(|line| line.strip_prefix("//")).unwrap_or("").trim()
    }
}
