//! What some starts may lead to, were places independent.

use search_core::{Budget, Limit};

use super::{Place, Rewrites, Rule, Symbol, Symbols};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reach {
    /// What each place may ever hold.
    pub held: Vec<Symbols>,
    /// The rules that may ever apply.
    pub live_rules: Vec<usize>,
}

/// Rules that share a test. Most rules serve other cases than the one at hand, and are passed over
/// by the bundle.
#[derive(Debug)]
pub(super) struct Bundle {
    test: Option<(Place, Symbols)>,
    rules: Vec<usize>,
}

impl Bundle {
    /// Files each rule under the test that is least likely to pass.
    pub(super) fn all(rules: &[Rule], empty: Option<Symbol>) -> Vec<Self> {
        let ease = |&(_, test): &(Place, Symbols)| {
            (empty.is_some_and(|empty| test.contains(empty)), test.count())
        };
        let hardest = |rule: &Rule| rule.tests.iter().copied().min_by_key(ease);
        let mut filed = Vec::from_iter(rules.iter().map(hardest).zip(0..));
        filed.sort_unstable();
        let bundle = |alike: &[(_, usize)]| Self {
            test: alike[0].0,
            rules: alike.iter().map(|it| it.1).collect(),
        };
        filed.chunk_by(|a, b| a.0 == b.0).map(bundle).collect()
    }
}

impl Rewrites {
    /// Grows what each place holds at first, until no rule adds to it.
    pub fn reach(&self, mut held: Vec<Symbols>, budget: &Budget) -> Result<Reach, Limit> {
        let (mut unsettled, mut is_live) =
            (Vec::from_iter(&self.bundles), vec![false; self.rules.len()]);
        let (mut meter, mut has_grown) = (budget.meter(), true);
        while std::mem::take(&mut has_grown) {
            meter.work(self.rules.len() as u64)?;
            unsettled.retain(|bundle| {
                if bundle.test.is_some_and(|(place, test)| !test.meets(held[place])) {
                    return true;
                }
                let mut may_add_more = false;
                for &index in &bundle.rules {
                    let rule = &self.rules[index];
                    is_live[index] = is_live[index] || rule.may_apply(&held);
                    may_add_more |= !is_live[index];
                    for (place, write) in rule.writes.iter().filter(|_| is_live[index]) {
                        let written = rule.written(write, &held);
                        has_grown |= !written.is_within(held[*place]);
                        held[*place] |= written;
                        may_add_more |= write.source().is_some();
                    }
                }
                may_add_more
            });
            // Symbols then spread as fast against the order of the places as with it.
            unsettled.reverse();
        }
        let live_rules = (0..is_live.len()).filter(|&rule| is_live[rule]).collect();
        Ok(Reach { held, live_rules })
    }
}
