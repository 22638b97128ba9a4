//! The rules of a piece that walks among others: its walks, and the deeds that change anything else.

use search_core::Cost;
use search_core::packed::Window;

use crate::ground::{Place, Rule, Symbol, Symbols, Write};
use crate::inference::stage::Marker;
use crate::inference::{Stage, Task};

const UNREACHED: Cost = Cost::MAX;

/// A rule that moves the walker onto an open place, and does nothing more.
#[derive(Debug, PartialEq, Eq)]
struct Walk {
    to: Place,
    cost: Cost,
    /// On other places than its two.
    tests: Vec<(Place, Symbols)>,
}

/// Any other rule.
pub struct Deed {
    pub way: [Place; 2],
    pub cost: Cost,
    /// On other places than the walker's.
    tests: Vec<(Place, Symbols)>,
    writes: Vec<(Place, Write)>,
}

/// A place that is stored. Its content is stored as an index among its options.
struct Slot {
    place: Place,
    window: Window,
    options: Vec<Symbol>,
    /// The deeds that need more than its first option. Each deed is under one slot at most.
    deeds: Vec<usize>,
}

/// A state is a few words. A board is a symbol for each place, with the walker's place left open.
pub struct Course {
    pub walker: Symbol,
    /// Where it starts. Pieces that never move may look like it.
    origin: Place,
    open: Symbol,
    /// By the place that they leave.
    walks: Vec<Vec<Walk>>,
    deeds: Vec<Deed>,
    unfiled_deeds: Vec<usize>,
    slots: Vec<Slot>,
    slot_of_place: Vec<Option<usize>>,
    slot_of_bit: Vec<usize>,
    /// Holds the walker's place.
    pub position: Window,
    pub words: usize,
}

/// Where the walker can go from one place.
#[derive(Default)]
pub struct Flood {
    /// By place.
    pub costs: Vec<Cost>,
    pub previous: Vec<Place>,
    /// In the order of arrival. A place is listed again if a cheaper way to it turns up.
    pub reached: Vec<Place>,
}

impl Course {
    /// `None` unless there are both walks and deeds.
    pub fn new(task: &Task, stage: &Stage) -> Option<Self> {
        let (marker, open) = (stage.marker?, task.rewrites.empty?);
        let mut walks: Vec<Vec<Walk>> = task.held.iter().map(|_| vec![]).collect();
        let mut deeds = vec![];
        for rule in task.rules() {
            let (way @ [from, to], cost) = (marker.way(rule), rule.cost);
            let mut tests = rule.tests.clone();
            tests.retain(|&(place, test)| place != from && !task.held[place].is_within(test));
            if is_walk(task, marker, open, rule) {
                tests.retain(|test| test.0 != to);
                walks[from].push(Walk { to, cost, tests });
            } else {
                deeds.push(Deed { way, cost, tests, writes: rule.writes.clone() });
            }
        }
        if deeds.is_empty() || walks.iter().all(Vec::is_empty) {
            return None;
        }

        let mut slots = vec![];
        for &place in &task.places {
            let (held, walker) = (task.held[place], Symbols::of(marker.0));
            // With `open` first, the places of the pieces show as bits that are set.
            let first = held.meets(stage.tracked | walker | Symbols::of(open)).then_some(open);
            let options =
                first.into_iter().chain((held - walker - Symbols::of(open)).iter()).collect();
            slots.push(Slot { place, window: Window::default(), options, deeds: vec![] });
        }
        slots.retain(|slot| slot.options.len() > 1);
        let sizes = slots.iter().map(|slot| slot.options.len()).chain([task.held.len()]);
        let (windows, words) = Window::side_by_side(sizes.map(|size| size as u64));
        let (mut slot_of_place, mut slot_of_bit) =
            (vec![None; task.held.len()], vec![0; 64 * words]);
        for (index, (slot, &window)) in slots.iter_mut().zip(&windows).enumerate() {
            (slot.window, slot_of_place[slot.place]) = (window, Some(index));
            slot_of_bit[(64 * window.word + window.shift) as usize..][..window.bits() as usize]
                .fill(index);
        }
        let mut unfiled_deeds = vec![];
        for (index, deed) in deeds.iter().enumerate() {
            let trigger = deed.tests.iter().find_map(|&(place, test)| {
                slot_of_place[place].filter(|&slot| !test.contains(slots[slot].options[0]))
            });
            trigger.map_or(&mut unfiled_deeds, |slot| &mut slots[slot].deeds).push(index);
        }
        let (walker, position) = (marker.0, windows[slots.len()]);
        Some(Self {
            walker,
            origin: task.starts_of(walker).next()?,
            open,
            walks,
            deeds,
            unfiled_deeds,
            slots,
            slot_of_place,
            slot_of_bit,
            position,
            words,
        })
    }

    pub fn bits(&self) -> u32 {
        self.slots.iter().map(|slot| slot.window.bits()).sum::<u32>() + self.position.bits()
    }

    /// Whether every walk can be taken back.
    pub fn is_reversible(&self) -> bool {
        self.walks.iter().enumerate().all(|(from, walks)| {
            walks.iter().all(|walk| {
                self.walks[walk.to].iter().any(|back| back.to == from && back.tests == walk.tests)
            })
        })
    }

    pub fn are_walks_free(&self) -> bool {
        self.walks.iter().flatten().all(|walk| walk.cost == 0)
    }

    pub fn make_walks_free(&mut self) {
        self.walks.iter_mut().flatten().for_each(|walk| walk.cost = 0);
    }

    pub fn start(&self, task: &Task) -> Vec<u64> {
        let mut state = vec![0; self.words];
        task.places.iter().for_each(|&place| self.put(&mut state, place, task.start[place]));
        self.position.write(&mut state, self.origin as u64);
        state
    }

    #[inline]
    fn put(&self, state: &mut [u64], place: Place, symbol: Symbol) {
        if let Some(Slot { window, options, .. }) =
            self.slot_of_place[place].map(|it| &self.slots[it])
        {
            window.write(state, options.iter().position(|&it| it == symbol).unwrap_or(0) as u64);
        }
    }

    /// Visits the slots in which these words have a bit set.
    #[inline]
    fn each_slot(&self, words: impl Iterator<Item = u64>, mut visit: impl FnMut(&Slot)) {
        for (index, mut word) in words.enumerate() {
            if index == self.position.word as usize {
                word &= !(self.position.mask << self.position.shift);
            }
            while word != 0 {
                let slot =
                    &self.slots[self.slot_of_bit[64 * index + word.trailing_zeros() as usize]];
                word &= !(slot.window.mask << slot.window.shift);
                visit(slot);
            }
        }
    }

    /// Turns the board of the state `old` into that of `new`.
    #[inline]
    pub fn update(&self, board: &mut [Symbol], old: &[u64], new: &[u64]) {
        self.each_slot(old.iter().zip(new).map(|(old, new)| old ^ new), |slot| {
            board[slot.place] = slot.options[slot.window.read(new) as usize];
        });
    }

    /// Visits, in order, some places with their symbols. All tracked pieces are among them.
    #[inline]
    pub fn each_piece(&self, state: &[u64], mut visit: impl FnMut(Place, Symbol)) {
        self.each_slot(state.iter().copied(), |slot| {
            visit(slot.place, slot.options[slot.window.read(state) as usize])
        });
    }

    pub fn first_board(&self, task: &Task) -> Vec<Symbol> {
        let mut board = task.start.clone();
        board[self.origin] = self.open;
        board
    }

    /// Whether the board could be a goal, with the walker in the right place.
    #[inline]
    pub fn may_be_goal(&self, board: &[Symbol], wanted: &[Symbols]) -> bool {
        self.slots.iter().all(|&Slot { place, .. }| {
            wanted[place].contains(board[place])
                || board[place] == self.open && wanted[place].contains(self.walker)
        })
    }

    pub fn flood(&self, board: &[Symbol], start: Place, flood: &mut Flood) {
        let Flood { costs, previous, reached } = flood;
        costs.resize(board.len(), UNREACHED);
        previous.resize(board.len(), 0);
        reached.drain(..).for_each(|place| costs[place] = UNREACHED);
        reached.push(start);
        (costs[start], previous[start]) = (0, start);
        let mut next = 0;
        while let Some(&from) = reached.get(next) {
            let so_far = costs[from];
            for Walk { to, cost, tests } in &self.walks[from] {
                if (board[*to] == self.open) & (so_far + cost < costs[*to]) && passes(tests, board)
                {
                    (costs[*to], previous[*to]) = (so_far + cost, from);
                    reached.push(*to);
                }
            }
            next += 1;
        }
    }

    /// Visits each deed that a walk leads to, with the cost of both, once its result ends `found`.
    #[inline]
    pub fn each_deed(
        &self,
        state: &[u64],
        board: &[Symbol],
        flood: &Flood,
        found: &mut Vec<u64>,
        mut visit: impl FnMut(&Deed, Cost),
    ) {
        let mut attempt = |deeds: &[usize]| {
            for deed in deeds.iter().map(|&deed| &self.deeds[deed]) {
                let [from, to] = deed.way;
                if flood.costs[from] == UNREACHED || !passes(&deed.tests, board) {
                    continue;
                }
                let (first, held) =
                    (
                        found.len(),
                        |place: Place| if place == from { self.walker } else { board[place] },
                    );
                found.extend_from_slice(state);
                for (place, write) in &deed.writes {
                    self.put(&mut found[first..], *place, write.apply(held));
                }
                self.position.write(&mut found[first..], to as u64);
                visit(deed, flood.costs[from] + deed.cost);
            }
        };
        attempt(&self.unfiled_deeds);
        self.each_slot(state.iter().copied(), |slot| attempt(&slot.deeds));
    }
}

fn is_walk(task: &Task, marker: Marker, open: Symbol, rule: &Rule) -> bool {
    let [from, to] = marker.way(rule);
    let others = task.allowed(rule, to) - Symbols::of(marker.0);
    from != to && rule.writes.len() == 2 && rule.is_permutation() && others.only() == Some(open)
}

#[inline]
fn passes(tests: &[(Place, Symbols)], board: &[Symbol]) -> bool {
    tests.iter().all(|&(place, test)| test.contains(board[place]))
}
