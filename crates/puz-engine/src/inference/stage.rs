//! The pieces that only change places, and the abstractions that keep a few of them.

use num_integer::Integer;
use search_core::Cost;
use search_core::informed::{Abstraction, Shift, Spot, Token, Touch};

use super::Task;
use crate::ground::{Place, Rule, Symbol, Symbols};

const MOST_SPOTS: usize = 255;

/// A lone symbol that every rule looks for in one place: a gap, or a piece that pushes the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marker(pub Symbol);

impl Marker {
    pub fn of(task: &Task) -> Option<Self> {
        let fits = |marker: &Self| {
            let is_sought =
                |rule| marker.source(rule).is_some_and(|it| task.places.binary_search(&it).is_ok());
            task.starts_of(marker.0).count() == 1 && task.rules().all(is_sought)
        };
        // Where both would do, the piece is the one that walks.
        task.conserved()
            .iter()
            .map(Self)
            .filter(fits)
            .min_by_key(|it| Some(it.0) == task.rewrites.empty)
    }

    fn source(self, rule: &Rule) -> Option<Place> {
        rule.tests.iter().find(|test| test.1.only() == Some(self.0)).map(|test| test.0)
    }

    /// Its place before a rule, and after.
    pub fn way(self, rule: &Rule) -> [Place; 2] {
        let from = self.source(rule).expect("every rule looks for the marker");
        [from, rule.carries.iter().find(|carry| carry.0 == from).map_or(from, |carry| carry.1)]
    }
}

/// Which pieces bear a move's cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pricing {
    /// The first tracked piece that it carries.
    First,
    /// The piece that it takes from this place, as every move does.
    From(Place),
    /// Each piece bears all of it, so costs from two abstractions cannot be added.
    Whole,
}

/// Cases with equal stages, on one system, have the same abstractions.
#[derive(Debug, PartialEq, Eq)]
pub struct Stage {
    /// The place of each spot.
    pub places: Vec<Place>,
    pub marker: Option<Marker>,
    /// The symbol of each piece, in order.
    pub pieces: Vec<Symbol>,
    /// The symbols whose places matter to the goal.
    pub tracked: Symbols,
    /// Every cost is a multiple of this, and abstractions count in it.
    pub grain: Cost,
    pricing: Pricing,
    /// How many pieces come before each symbol.
    firsts: Vec<usize>,
    spots: Vec<Option<Spot>>,
    held: Vec<Symbols>,
    wanted: Vec<Symbols>,
    live_rules: Vec<usize>,
}

impl Stage {
    /// With no pieces, if there are too many places for them.
    pub fn new(task: &Task) -> Self {
        let conserved = task.conserved();
        let mut places = task.places.clone();
        places.retain(|&place| task.held[place].meets(conserved));
        if places.len() > MOST_SPOTS {
            places.clear();
        }
        let mut spots = vec![None; task.held.len()];
        places.iter().zip(0..).for_each(|(&place, spot)| spots[place] = Some(spot));
        let mut pieces: Vec<_> = places.iter().map(|&place| task.start[place]).collect();
        pieces.retain(|&symbol| conserved.contains(symbol));
        pieces.sort_unstable();

        let marker = Marker::of(task);
        let is_tracked = |&symbol: &Symbol| {
            let is_barred =
                |&place: &Place| (task.held[place] - task.wanted[place]).contains(symbol);
            ![task.rewrites.empty, marker.map(|marker| marker.0)].contains(&Some(symbol))
                && (places.iter().any(is_barred) || task.targets_of(symbol).next().is_some())
        };
        let tracked =
            pieces.iter().copied().collect::<Symbols>().iter().filter(is_tracked).collect();
        let sources = |rule: &Rule| -> Vec<_> { sources(task, rule, tracked).collect() };
        let is_common = |place: &Place| task.rules().all(|rule| sources(rule).contains(place));
        let pricing = if marker.is_some() || task.rules().all(|rule| sources(rule).len() <= 1) {
            Pricing::First
        } else {
            let candidates = task.rules().next().map(sources).unwrap_or_default();
            candidates.into_iter().find(is_common).map_or(Pricing::Whole, Pricing::From)
        };
        Self {
            grain: task.rules().fold(0, |grain, rule| rule.cost.gcd(&grain)).max(1),
            firsts: (0..=Symbols::CAPACITY)
                .map(|symbol| pieces.partition_point(|&it| usize::from(it) < symbol))
                .collect(),
            held: task.held.clone(),
            wanted: task.wanted.clone(),
            live_rules: task.live_rules.clone(),
            places,
            marker,
            pieces,
            tracked,
            pricing,
            spots,
        }
    }

    pub fn spot(&self, place: Place) -> Option<Spot> {
        self.spots[place]
    }

    /// Whether the costs of abstractions with no piece in common may be added.
    pub fn is_additive(&self) -> bool {
        self.pricing != Pricing::Whole
    }

    /// The pieces of one symbol.
    pub fn twins(&self, symbol: Symbol) -> std::ops::Range<usize> {
        self.firsts[usize::from(symbol)]..self.firsts[usize::from(symbol) + 1]
    }

    /// Where each piece is in a state. Twins are in order of spot.
    pub fn locate(&self, state: &[Symbol]) -> Vec<Spot> {
        let (mut spots, mut seen) = (vec![0; self.pieces.len()], [0; Symbols::CAPACITY]);
        for (&place, spot) in self.places.iter().zip(0..) {
            let symbol = state[place];
            if let Some(piece) = self.twins(symbol).nth(seen[usize::from(symbol)]) {
                spots[piece] = spot;
                seen[usize::from(symbol)] += 1;
            }
        }
        spots
    }

    /// About how many states there may be.
    pub fn arrangements(&self, task: &Task) -> f64 {
        let choices = |(piece, &symbol): (usize, &Symbol)| {
            (self.places.len() - piece) as f64 / (piece + 1 - self.twins(symbol).start) as f64
        };
        let others =
            task.places.iter().map(|&it| (task.held[it] - task.conserved()).count().max(1));
        self.pieces
            .iter()
            .enumerate()
            .map(choices)
            .chain(others.map(|count| count as f64))
            .product()
    }

    /// A token that may be any of these symbols.
    pub fn token(&self, symbols: Symbols) -> Token {
        let spots = |sets: &[Symbols]| {
            let spots = self.places.iter().zip(0..).filter(|it| sets[*it.0].meets(symbols));
            spots.map(|(_, spot)| spot).collect()
        };
        Token { spots: spots(&self.held), homes: spots(&self.wanted) }
    }

    /// For each spot, its number among the marker's places, unless abstractions leave the marker out.
    pub fn marker_places(&self) -> Vec<Option<u8>> {
        let mut numbers = vec![None; self.places.len()];
        let spots = self.marker.map(|marker| self.token(Symbols::of(marker.0)).spots);
        let spots = spots.filter(|spots| spots.len() <= Abstraction::MOST_MARKER_PLACES);
        for (spot, number) in spots.into_iter().flatten().zip(0..) {
            numbers[usize::from(spot)] = Some(number);
        }
        numbers
    }

    /// Keeps the marker, and a token for each of these sets of symbols. All else may be anything.
    pub fn abstraction(&self, task: &Task, kept: &[Symbols]) -> Abstraction {
        let marker_places = self.marker_places();
        let number = |place: Place| marker_places[usize::from(self.spot(place)?)];
        let marker = self.marker.filter(|_| marker_places.iter().any(Option::is_some));
        let shift = |rule: &Rule| Shift {
            marker: marker.map_or([0; 2], |it| it.way(rule).map(|it| number(it).unwrap_or(0))),
            touches: self.touches(task, rule, kept, marker),
            cost: rule.cost / self.grain,
        };
        let homes = |marker: Marker| task.homes_of(marker.0).filter_map(number);
        Abstraction {
            tokens: kept.iter().map(|&symbols| self.token(symbols)).collect(),
            are_alike: false,
            shifts: task.rules().map(shift).collect(),
            marker_homes: marker.map_or(1, |it| homes(it).map(|home| 1 << home).sum()),
            marker_places,
        }
    }

    /// `marker` is there only if the abstraction keeps it.
    fn touches(
        &self,
        task: &Task,
        rule: &Rule,
        kept: &[Symbols],
        marker: Option<Marker>,
    ) -> Vec<Touch> {
        let payer = match self.pricing {
            Pricing::First => sources(task, rule, self.tracked).next(),
            Pricing::From(place) => Some(place),
            Pricing::Whole => None,
        };
        let marker_to = marker.map(|marker| marker.way(rule)[1]);
        let touch = |&(place, _): &(Place, Symbols)| {
            let source = match rule.carries.iter().find(|carry| carry.1 == place) {
                Some(carry) => Some(carry.0),
                None => rule.writes.iter().all(|write| write.0 != place).then_some(place),
            };
            let allowed = source.map_or(Symbols::NONE, |source| task.allowed(rule, source));
            let tokens =
                kept.iter().zip(0..).filter(|it| it.0.meets(allowed)).map(|it| 1 << it.1).sum();
            let (to, from) = (self.spot(place)?, self.spot(source.unwrap_or(place))?);
            Some(Touch {
                from,
                to,
                tokens,
                pays: from != to && payer.is_none_or(|it| source == Some(it)),
            })
        };
        // No token stands where the marker ends, so leaving that out forgets nothing.
        rule.tests.iter().filter(|test| Some(test.0) != marker_to).filter_map(touch).collect()
    }
}

/// The places from which a rule may carry one of these symbols.
pub fn sources(task: &Task, rule: &Rule, symbols: Symbols) -> impl Iterator<Item = Place> {
    rule.carries
        .iter()
        .map(|carry| carry.0)
        .filter(move |&from| task.allowed(rule, from).meets(symbols))
}
