//! Exact rules in a form in which those that do the same look the same, and their reverses.

use super::{Place, Rule, Symbol, Symbols, Write};

/// What a rule does, in an order by which sets of rules can be compared.
pub type Shape<'a> = (&'a [(Place, Symbols)], &'a [(Place, Write)]);

impl Rule {
    const MOST_CASES: usize = 1 << 10;

    pub fn shape(&self) -> Shape<'_> {
        (&self.tests, &self.writes)
    }

    pub fn writes_to(&self, place: Place) -> bool {
        self.writes.iter().any(|write| write.0 == place)
    }

    /// The writes that read a place.
    pub fn readers(&self, place: Place) -> impl Iterator<Item = &(Place, Write)> {
        self.writes.iter().filter(move |write| write.1.source() == Some(place))
    }

    fn with(&self, mut tests: Vec<(Place, Symbols)>, mut writes: Vec<(Place, Write)>) -> Self {
        tests.sort_unstable();
        writes.sort_unstable();
        Self { action: self.action, ..Self::new(tests, writes, self.cost) }
    }

    /// The simplest rule that does the same where each place holds one of these.
    pub fn within(&self, held: &[Symbols]) -> Self {
        let before = |place| self.allowed(place, held);
        let simplest = |(place, write): &(Place, Write)| {
            let write = match (self.written(write, held).only(), write.source()) {
                (Some(symbol), _) if before(*place).only() == Some(symbol) => return None,
                (Some(symbol), _) => Write::Symbol(symbol),
                (None, Some(from)) => {
                    Write::mapped(from, before(from).iter().map(|it| (it, write.result(it))))
                }
                (None, None) => write.clone(),
            };
            (write != Write::Copy(*place)).then_some((*place, write))
        };
        let writes: Vec<_> = self.writes.iter().filter_map(simplest).collect();
        let is_used = |place| writes.iter().any(|it| it.0 == place || it.1.source() == Some(place));
        let tests = self.tests.iter().map(|&(place, _)| (place, before(place)));
        let tests = tests.filter(|&(place, test)| test != held[place] || is_used(place)).collect();
        self.with(tests, writes)
    }

    /// A place that may hold several symbols, and should not.
    pub fn loose_place(
        &self,
        held: &[Symbols],
        is_loose: impl Fn(&Self, Place) -> bool,
    ) -> Option<Place> {
        let open = self.tests.iter().filter(|&&(place, test)| (test & held[place]).count() > 1);
        open.map(|test| test.0).find(|&place| is_loose(self, place))
    }

    /// Simplest rules that together do the same, and have no loose place. `None` if they are many.
    pub fn cases(
        &self,
        held: &[Symbols],
        is_loose: impl Fn(&Self, Place) -> bool,
    ) -> Option<Vec<Self>> {
        let (mut waiting, mut cases) = (vec![self.within(held)], vec![]);
        while let Some(rule) = waiting.pop() {
            let Some(place) = rule.loose_place(held, &is_loose) else {
                cases.extend((!rule.writes.is_empty()).then_some(rule));
                continue;
            };
            for symbol in rule.test(place).iter() {
                let mut case = rule.clone();
                case.tests
                    .iter_mut()
                    .filter(|it| it.0 == place)
                    .for_each(|it| it.1 = Symbols::of(symbol));
                waiting.push(case.within(held));
            }
            if cases.len() + waiting.len() > Self::MOST_CASES {
                return None;
            }
        }
        Some(cases)
    }

    /// Cases that each have a reverse.
    pub fn reversible_cases(&self, held: &[Symbols]) -> Option<Vec<Self>> {
        self.cases(held, |rule, place| {
            match (&rule.readers(place).collect::<Vec<_>>()[..], rule.writes_to(place)) {
                ([], is_written) => is_written,
                ([(_, write)], true) => {
                    rule.written(write, held).count() < rule.test(place).count()
                }
                _ => true,
            }
        })
    }

    /// The rule that undoes one of the [reversible cases](Self::reversible_cases).
    pub fn reversed(&self, held: &[Symbols]) -> Self {
        let after = |&(place, test): &(Place, Symbols)| {
            let write = self.writes.iter().find(|write| write.0 == place);
            (place, write.map_or(test, |write| self.written(&write.1, held)))
        };
        let undo = |&(place, _): &(Place, Write)| {
            let before = self.test(place);
            let write = match self.readers(place).next() {
                Some((to, write)) => {
                    Write::mapped(*to, before.iter().map(|it| (write.result(it), it)))
                }
                None => {
                    Write::Symbol(before.only().expect("the case has settled what was overwritten"))
                }
            };
            (place, write)
        };
        self.with(self.tests.iter().map(after).collect(), self.writes.iter().map(undo).collect())
    }

    /// The same rule in other places.
    pub fn moved(&self, image: &[Place]) -> Self {
        let write = |(place, write): &(Place, Write)| {
            let mut write = write.clone();
            if let Write::Copy(from) | Write::Mapped(from, _) = &mut write {
                *from = image[*from];
            }
            (image[*place], write)
        };
        let tests = self.tests.iter().map(|&(place, test)| (image[place], test));
        self.with(tests.collect(), self.writes.iter().map(write).collect())
    }

    /// How many more of a symbol some places hold after it than before, if that is always the same.
    /// It must carry nothing into those places or out of them.
    pub fn gain(
        &self,
        symbol: Symbol,
        held: &[Symbols],
        counts: impl Fn(Place) -> bool,
    ) -> Option<i64> {
        let copies = |set: Symbols| match set.contains(symbol) {
            true => set.only().map(|_| 1),
            false => Some(0),
        };
        let is_made = |to| counts(to) && self.carries.iter().all(|carry| carry.1 != to);
        let made = self.writes.iter().filter(|write| is_made(write.0));
        let made: Option<i64> = made.map(|write| copies(self.written(&write.1, held))).sum();
        let lost = self.lost().filter(|&place| counts(place));
        Some(made? - lost.map(|place| copies(self.allowed(place, held))).sum::<Option<i64>>()?)
    }
}
