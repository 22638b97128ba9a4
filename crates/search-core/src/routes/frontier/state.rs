//! What the frontier remembers of the links taken so far, and how one more link changes it.
//!
//! The links taken form fragments of a route. Each node on the frontier has a slot of six bits,
//! which says that it is unused, or inside a fragment, or a fragment's end. An end holds the XOR of
//! its slot and the other end's. At first one imagined fragment runs from the sink to the source, so
//! a route is complete when a link closes a loop and no other fragment is left.

use crate::routes::links::{Link, Links};
use crate::routes::network::{SINK, SOURCE};
use crate::space::Node;

pub(super) type State = u128;

pub(super) const SLOTS: usize = 21;
const SLOT_BITS: u32 = 6;
const SLOT: u32 = 0b11_1111;
const UNUSED: u32 = 0;
const MATE: u32 = 0b01_1111;
/// Marks the end by which a one-way fragment goes on.
const HEAD: u32 = 0b10_0000;
const INSIDE: u32 = HEAD;
/// Marks a state that can lead to no route.
const DOOMED: State = 1 << 127;

#[inline]
fn in_slot(value: u32, slot: u32) -> State {
    State::from(value) << (slot * SLOT_BITS)
}

/// `value` in each of a set of slots.
fn in_slots(value: u32, slots: u32) -> State {
    (0..SLOTS as u32).filter(|slot| slots >> slot & 1 != 0).map(|slot| in_slot(value, slot)).sum()
}

pub(super) fn initial(directed: bool) -> State {
    in_slot(1 | if directed { HEAD } else { 0 }, SOURCE) | in_slot(1, SINK)
}

/// Tells states apart by how some slots are used. Links that touch none of those slots cannot
/// change that, so the classes can be taken past such links on their own.
pub(super) struct Classes {
    mates: State,
    heads: State,
}

impl Classes {
    pub(super) fn by_slots(slots: u32) -> Self {
        Self { mates: in_slots(MATE, slots), heads: in_slots(HEAD, slots) }
    }

    #[inline]
    pub(super) fn of(&self, state: State) -> State {
        let ends = ((state & self.mates) + self.mates) & self.heads;
        ends >> 1 | state & self.heads
    }
}

/// A link in its place in the order.
#[derive(Clone, Copy)]
pub(super) struct Decision {
    pub(super) link: Link,
    slots: [u32; 2],
    /// How many links out of and into each end are still to come.
    to_come: [[u32; 2]; 2],
    /// The slots in use, this link's included.
    pub(super) live: u32,
    every_node_seen: bool,
    /// Whether this is the last link that its newer node brings.
    pub(super) ends_node: bool,
}

impl Decision {
    pub(super) fn touched(&self) -> u32 {
        1 << self.slots[0] | 1 << self.slots[1]
    }

    /// The links in the order of their later ends.
    pub(super) fn in_order(links: &Links, order: &[Node]) -> Vec<Self> {
        let mut to_come = vec![[0u32; 2]; links.at.len()];
        for link in &links.all {
            (0..2).for_each(|side| to_come[link.ends[side] as usize][side] += 1);
        }
        let mut slot_of = vec![None; links.at.len()];
        slot_of[SOURCE as usize] = Some(SOURCE);
        let mut live: u32 = 1 << SOURCE;
        let mut decisions = Vec::new();
        for (seen, &node) in [SINK].iter().chain(order).enumerate() {
            slot_of[node as usize] = Some(live.trailing_ones());
            live |= 1 << live.trailing_ones();
            // Links to the oldest nodes first, since those doom the most states.
            let mut arriving: Vec<_> = links.at[node].to_vec();
            arriving.retain(|&(other, _)| slot_of[other as usize].is_some());
            arriving.sort_by_key(|&(other, _)| to_come[other as usize].iter().sum::<u32>());
            for (index, &(_, link)) in arriving.iter().enumerate() {
                let link = links.all[link as usize];
                (0..2).for_each(|side| to_come[link.ends[side] as usize][side] -= 1);
                let decision = Self {
                    link,
                    slots: link.ends.map(|end| slot_of[end as usize].unwrap_or_default()),
                    to_come: link.ends.map(|end| to_come[end as usize]),
                    live,
                    every_node_seen: seen == order.len(),
                    ends_node: index + 1 == arriving.len(),
                };
                for side in (0..2).filter(|&side| decision.to_come[side] == [0, 0]) {
                    live &= !(1 << decision.slots[side]);
                }
                decisions.push(decision);
            }
        }
        decisions
    }
}

/// A state on its way past a few links.
#[derive(Clone, Copy, Default)]
pub(super) struct Item {
    /// Two words take less room here than one aligned `State`.
    words: [u64; 2],
    /// The index of the state that it came from.
    pub(super) source: u32,
    /// Which of the few links it took.
    pub(super) taken: u32,
}

impl Item {
    #[inline]
    pub(super) fn new(state: State, source: u32, taken: u32) -> Self {
        Self { words: [state as u64, (state >> 64) as u64], source, taken }
    }

    #[inline]
    pub(super) fn state(&self) -> State {
        State::from(self.words[0]) | State::from(self.words[1]) << 64
    }
}

/// A decision as tables, so that taking a state past it needs no branch.
pub(super) struct Transition {
    slots: [u32; 2],
    head: u32,
    other_slots: State,
    /// What each value of each end's slot comes to, given the links that the end has left.
    settled: [[State; 64]; 2],
    /// A closed loop is a route if the state under this mask has this value.
    complete: (State, State),
}

impl Transition {
    pub(super) fn new(decision: &Decision, directed: bool, visit_all: bool) -> Self {
        let settle = |side: usize, value: u32| {
            let [out, into] = decision.to_come[side];
            let (can_leave, can_enter, can_pass) = match directed {
                true => (out > 0, into > 0, out > 0 && into > 0),
                false => (out + into > 0, out + into > 0, out + into > 1),
            };
            let spent = if out + into == 0 { UNUSED } else { INSIDE };
            let settled = match value {
                UNUSED if can_pass => Some(UNUSED),
                UNUSED => (!visit_all).then_some(spent),
                INSIDE => Some(spent),
                end if end & HEAD != 0 => can_leave.then_some(end),
                end => can_enter.then_some(end),
            };
            settled.map_or(DOOMED, |value| in_slot(value, decision.slots[side]))
        };
        let others = decision.live & !decision.touched();
        let complete = match visit_all {
            false => (in_slots(MATE, others), 0),
            true if decision.every_node_seen => (in_slots(SLOT, others), in_slots(INSIDE, others)),
            true => (0, DOOMED),
        };
        Self {
            slots: decision.slots,
            head: if directed { HEAD } else { 0 },
            other_slots: !in_slots(SLOT, decision.touched()),
            settled: [0, 1].map(|side| std::array::from_fn(|value| settle(side, value as u32))),
            complete,
        }
    }

    /// Writes what each item becomes without the link and with it, and returns how many that makes.
    /// `after` has room for two for each. `mark` is the link's bit in `taken`.
    #[inline]
    pub(super) fn apply(
        &self,
        before: impl Iterator<Item = Item>,
        mark: u32,
        after: &mut [Item],
        routes: &mut Vec<Item>,
    ) -> usize {
        let [from_slot, to_slot] = self.slots;
        let settle = |state: State, from: u32, to: u32| {
            state & self.other_slots
                | self.settled[0][(from & SLOT) as usize]
                | self.settled[1][(to & SLOT) as usize]
        };
        let mut count = 0;
        for item in before {
            let state = item.state();
            let from = (state >> (from_slot * SLOT_BITS)) as u32 & SLOT;
            let to = (state >> (to_slot * SLOT_BITS)) as u32 & SLOT;

            let without = settle(state, from, to);
            after[count] = Item::new(without, item.source, item.taken);
            count += usize::from(without & DOOMED == 0);

            // An unused node is both ends of an empty fragment.
            let (first, last) = (from_slot ^ from & MATE, to_slot ^ to & MATE);
            let joined = first ^ last;
            let fits =
                ((from == UNUSED) | (from != INSIDE) & (from & HEAD == self.head)) & (to < HEAD);
            let closes = first == to_slot;
            if state & self.complete.0 == self.complete.1 && fits && closes {
                std::hint::cold_path();
                routes.push(Item { taken: item.taken | mark, ..item });
            }
            let with = settle(
                state ^ in_slot(from & MATE ^ joined, first) ^ in_slot(to & MATE ^ joined, last),
                std::hint::select_unpredictable(from == UNUSED, joined, INSIDE),
                std::hint::select_unpredictable(to == UNUSED, joined | self.head, INSIDE),
            );
            after[count] = Item::new(with, item.source, item.taken | mark);
            count += usize::from(fits & !closes & (with & DOOMED == 0));
        }
        count
    }
}
