//! The lightest spanning tree of a few edges whose weights keep changing, by Borůvka's method.
//! It needs no sorting, and hardly a branch.

use std::hint::select_unpredictable;

#[derive(Clone, Copy, Default)]
pub(super) struct Candidate {
    /// The two parts that it would join.
    pub(super) parts: [u32; 2],
    /// The caller's number for it.
    pub(super) edge: u32,
    pub(super) key: i64,
}

#[derive(Default)]
pub(super) struct Spanning {
    pub(super) candidates: Vec<Candidate>,
    /// For each part, the key and the place of its lightest candidate.
    lightest: Vec<(i64, u32)>,
    leaders: Vec<u32>,
    numbers: Vec<u32>,
}

impl Spanning {
    /// Joins `parts` parts into one, and appends the edges taken. False if that cannot be done.
    pub(super) fn join(&mut self, mut parts: usize, taken: &mut Vec<u32>) -> bool {
        let Self { candidates, lightest, leaders, numbers } = self;
        while parts > 1 {
            lightest.clear();
            lightest.resize(parts, (i64::MAX, u32::MAX));
            for (place, candidate) in candidates.iter().enumerate() {
                for part in candidate.parts {
                    let known = &mut lightest[part as usize];
                    let offer = (candidate.key, place as u32);
                    *known = select_unpredictable(offer.0 < known.0, offer, *known);
                }
            }

            // Each part follows its candidate. Of two that chose the same one, the first leads.
            leaders.clear();
            numbers.clear();
            let mut joined = 0;
            for part in 0..parts as u32 {
                let place = lightest[part as usize].1;
                let Some(chosen) = candidates.get(place as usize) else { return false };
                let other = chosen.parts[0] ^ chosen.parts[1] ^ part;
                let leads = (lightest[other as usize].1 == place) & (part < other);
                leaders.push(select_unpredictable(leads, part, other));
                numbers.push(joined);
                joined += u32::from(leads);
                taken.push(chosen.edge);
                taken.truncate(taken.len() - usize::from(leads));
            }
            let mut is_settled = false;
            while !std::mem::replace(&mut is_settled, true) {
                for part in 0..parts {
                    let higher = leaders[leaders[part] as usize];
                    is_settled &= std::mem::replace(&mut leaders[part], higher) == higher;
                }
            }
            leaders.iter_mut().for_each(|leader| *leader = numbers[*leader as usize]);

            let mut kept = 0;
            for place in 0..if joined > 1 { candidates.len() } else { 0 } {
                let [first, second] = candidates[place].parts;
                let parts = [leaders[first as usize], leaders[second as usize]];
                candidates[kept] = Candidate { parts, ..candidates[place] };
                kept += usize::from(parts[0] != parts[1]);
            }
            candidates.truncate(kept);
            parts = joined as usize;
        }
        true
    }
}
