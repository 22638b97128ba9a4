//! Switches with which tests hold each shortcut against the plain interpreter.

/// By default every shortcut is on, and a dear one waits until the search has proved hard.
#[derive(Clone, Debug, Default)]
pub struct Shortcuts {
    /// Leaves only the plain interpreter.
    pub all_off: bool,
    /// The names of methods and shortcuts to leave out, as `explain` gives them.
    pub off: Vec<String>,
    /// Takes every shortcut at once, however easy the search.
    pub eager: bool,
}

impl Shortcuts {
    pub fn plain() -> Self {
        Self { all_off: true, ..Self::default() }
    }

    pub fn eager() -> Self {
        Self { eager: true, ..Self::default() }
    }

    pub fn allow(&self, name: &str) -> bool {
        !self.all_off && !self.off.iter().any(|off| off == name)
    }

    /// How much work to do before a shortcut that is worth `usual`.
    pub fn threshold(&self, usual: u64) -> u64 {
        if self.eager { 0 } else { usual }
    }
}
