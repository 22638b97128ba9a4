//! One way to change a state.

use search_core::{Cost, DisjointSets};

use super::{Place, Symbol, Symbols};

/// What a rule leaves in a place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Write {
    Symbol(Symbol),
    /// What that place held.
    Copy(Place),
    /// The entry for what that place held.
    Mapped(Place, Box<[Symbol; Symbols::CAPACITY]>),
    /// One of these. The rule is not exact.
    Unknown(Symbols),
}

impl Write {
    /// The one that turns each first symbol at a place into the second.
    pub fn mapped(from: Place, pairs: impl Iterator<Item = (Symbol, Symbol)> + Clone) -> Self {
        if pairs.clone().all(|(read, written)| read == written) {
            return Self::Copy(from);
        }
        let mut entries = [0; Symbols::CAPACITY];
        pairs.for_each(|(read, written)| entries[usize::from(read)] = written);
        Self::Mapped(from, entries.into())
    }

    /// What an exact one leaves, given what each place held.
    #[inline]
    pub fn apply(&self, held: impl Fn(Place) -> Symbol) -> Symbol {
        self.result(self.source().map_or(0, held))
    }

    /// The place that it reads.
    pub fn source(&self) -> Option<Place> {
        if let Self::Copy(from) | Self::Mapped(from, _) = self { Some(*from) } else { None }
    }

    /// What it leaves when its source held that symbol.
    pub fn result(&self, read: Symbol) -> Symbol {
        match self {
            Self::Symbol(symbol) => *symbol,
            Self::Mapped(_, entries) => entries[usize::from(read)],
            Self::Copy(_) | Self::Unknown(_) => read,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    /// What each place that it reads or writes must hold, in order of place.
    pub tests: Vec<(Place, Symbols)>,
    /// In order of place.
    pub writes: Vec<(Place, Write)>,
    pub cost: Cost,
    /// Its index among the system's moves, and after them its autos.
    pub action: usize,
    /// The writes that move a symbol, from one place to another. No place is left twice.
    pub carries: Vec<(Place, Place)>,
}

impl Rule {
    pub fn new(tests: Vec<(Place, Symbols)>, writes: Vec<(Place, Write)>, cost: Cost) -> Self {
        let mut rule = Self { tests, writes, cost, action: 0, carries: vec![] };
        let mut unclaimed: Vec<_> = rule.writes.iter().map(|write| write.0).collect();
        // A copy has only one possible source, so copies claim theirs first.
        for copies in [true, false] {
            for (to, write) in &rule.writes {
                let source = unclaimed.iter().position(|&from| match *write {
                    Write::Copy(source) => copies && from == source,
                    Write::Symbol(symbol) => !copies && rule.test(from).only() == Some(symbol),
                    _ => false,
                });
                rule.carries.extend(source.map(|source| (unclaimed.remove(source), *to)));
            }
        }
        rule
    }

    /// What a place that it reads or writes must hold.
    pub fn test(&self, place: Place) -> Symbols {
        self.tests[self.tests.partition_point(|test| test.0 < place)].1
    }

    /// What such a place may hold when it applies, if each place holds one of these.
    pub fn allowed(&self, place: Place, held: &[Symbols]) -> Symbols {
        self.test(place) & held[place]
    }

    /// For each place, the least of those with which some rules let it trade symbols.
    pub fn orbits<'r>(rules: impl Iterator<Item = &'r Self>, places: usize) -> Vec<u32> {
        let mut orbits = DisjointSets::new(places);
        for &(from, to) in rules.flat_map(|rule| &rule.carries) {
            orbits.join(from as u32, to as u32);
        }
        orbits.roots()
    }

    /// Whether it may apply, if each place holds one of these.
    pub fn may_apply(&self, held: &[Symbols]) -> bool {
        self.tests.iter().all(|&(place, test)| test.meets(held[place]))
    }

    /// What a write may leave, if each place holds one of these.
    pub fn written(&self, write: &Write, held: &[Symbols]) -> Symbols {
        match write {
            Write::Symbol(symbol) => Symbols::of(*symbol),
            Write::Copy(from) => self.allowed(*from, held),
            Write::Mapped(from, entries) => {
                self.allowed(*from, held).iter().map(|it| entries[usize::from(it)]).collect()
            }
            Write::Unknown(symbols) => *symbols,
        }
    }

    /// Whether it only moves symbols about.
    pub fn is_permutation(&self) -> bool {
        self.carries.len() == self.writes.len()
    }

    /// The symbols that it may write without taking them from anywhere.
    pub fn made(&self, held: &[Symbols]) -> Symbols {
        let fresh = self.writes.iter().filter(|(to, _)| self.carries.iter().all(|it| it.1 != *to));
        fresh.map(|(_, write)| self.written(write, held)).collect()
    }

    /// The places whose symbols it may write over without moving them anywhere.
    pub fn lost(&self) -> impl Iterator<Item = Place> {
        let places = self.writes.iter().map(|write| write.0);
        places.filter(|&from| self.carries.iter().all(|carry| carry.0 != from))
    }
}
