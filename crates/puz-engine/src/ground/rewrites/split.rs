//! Cuts each action into cases, until its guard, cost and effects read one place at a time.

use std::borrow::Borrow;

use search_core::{Budget, Cost, Limit};

use super::{Knowledge, Place, Rule, Symbol, Symbols, Write};
use crate::ground::{Action, System, Term};

/// A truth that is no plain function of one place, and the places that it reads.
type JointTest = (Term, Vec<Place>);

pub(super) struct Splitter<'a> {
    system: &'a System,
    bases: &'a [Symbol],
    knowledge: Knowledge<'a>,
    /// The places that the present case narrows, and what each held before.
    narrowed: Vec<(Place, Symbols)>,
    /// What `require` allows in each place after a move.
    required: Vec<Symbols>,
    rules: Vec<Rule>,
    /// Of the present action.
    is_exact: bool,
    /// How many more cases the present action may have.
    cases_left: usize,
    keeps_idle_rules: bool,
}

impl<'a> Splitter<'a> {
    const MOST_CASES: usize = 2 * Symbols::CAPACITY;
    const MOST_RULES: usize = 1 << 16;

    pub(super) fn new(system: &'a System, bases: &'a [Symbol], alphabet: &[Symbols]) -> Self {
        let knowledge = Knowledge::new(&system.terms, bases, alphabet.to_vec());
        // An auto may mend what a move breaks.
        let require = if system.autos.is_empty() { system.require.value } else { Term::TRUE };
        let (mut required, tests) = (alphabet.to_vec(), knowledge.tests(require));

        tests.into_iter().for_each(|(place, test)| required[place] &= test);
        let (narrowed, rules) = (vec![], vec![]);
        Self {
            system,
            bases,
            knowledge,
            narrowed,
            required,
            rules,
            is_exact: true,
            cases_left: 0,
            keeps_idle_rules: false,
        }
    }

    /// Rules that only test, and between them apply wherever an action fails.
    pub(super) fn failures<'b>(
        mut self,
        actions: impl Iterator<Item = &'b Action>,
        budget: &Budget,
    ) -> Result<Vec<Rule>, Limit> {
        self.keeps_idle_rules = true;
        let failing =
            |it: &Action| Action { guard: it.fails, ..Action::blank(it.operator, it.binding) };
        Ok(self.rules(actions.map(failing), budget)?.0)
    }

    /// The rules, and the actions for which they are not exact.
    pub(super) fn rules(
        mut self,
        actions: impl Iterator<Item = impl Borrow<Action>>,
        budget: &Budget,
    ) -> Result<(Vec<Rule>, Vec<usize>), Limit> {
        let (system, mut meter) = (self.system, budget.meter());
        let (terms, mut inexact, mut hopeless_operator) = (&system.terms, vec![], None);
        for (index, action) in actions.enumerate() {
            let (action, first) = (action.borrow(), self.rules.len());
            if action.guard == Term::FALSE {
                continue;
            }
            self.knowledge.renew_patience();
            self.knowledge.tests(action.guard).into_iter().for_each(|test| self.narrow(test));
            let conjuncts = terms.conjuncts(action.guard).into_iter();
            let joint = conjuncts.filter(|&test| terms.only_field(test).is_none());
            let joint: Vec<_> = joint.map(|test| (test, terms.fields([test]))).collect();
            let may_split = first < Self::MOST_RULES && hopeless_operator != Some(action.operator);
            self.cases_left = if may_split { Self::MOST_CASES } else { 0 };
            self.is_exact = true;
            if !self.split(action, joint.iter().collect()) {
                // Its other actions would most likely waste as much time.
                hopeless_operator = Some(action.operator);
                self.rules.truncate(first);
                self.emit(action);
                self.is_exact = false;
            }
            inexact.extend((!self.is_exact).then_some(index));
            self.rules[first..].iter_mut().for_each(|rule| rule.action = index);
            self.widen(0);
            meter.work(16 * (1 + self.rules.len() - first) as u64)?;
        }
        Ok((self.rules, inexact))
    }

    fn narrow(&mut self, (place, symbols): (Place, Symbols)) {
        self.narrowed.push((place, self.knowledge.held[place]));
        self.knowledge.held[place] &= symbols;
    }

    /// Undoes all but that many narrowings.
    fn widen(&mut self, kept: usize) {
        for (place, before) in self.narrowed.drain(kept..).rev() {
            self.knowledge.held[place] = before;
        }
    }

    fn undecided(&self, test: &JointTest) -> Vec<Place> {
        test.1.iter().copied().filter(|&place| self.knowledge.held[place].count() > 1).collect()
    }

    /// Narrows the one place on which a test still hangs, if there is one. Says whether it then holds.
    fn settle(&mut self, test: &JointTest) -> Option<bool> {
        if let Some(value) = self.knowledge.constant(test.0) {
            return Some(value == 1);
        }
        let [place] = self.undecided(test)[..] else { return None };
        let whole = self.knowledge.held[place];
        let passes = whole.iter().map(|symbol| {
            self.knowledge.held[place] = Symbols::of(symbol);
            Some((self.knowledge.constant(test.0)? == 1).then_some(symbol))
        });
        let passing: Option<Vec<_>> = passes.collect();
        self.knowledge.held[place] = whole;
        let passing: Symbols = passing?.into_iter().flatten().collect();
        self.narrow((place, passing));
        Some(!passing.is_empty())
    }

    /// Says whether there were few enough cases.
    fn split(&mut self, action: &Action, tests: Vec<&JointTest>) -> bool {
        if self.narrowed.iter().any(|narrowed| self.knowledge.held[narrowed.0].is_empty()) {
            return true;
        }
        let mut open = vec![];
        for test in tests {
            match self.settle(test) {
                Some(false) => return true,
                Some(true) => {}
                None => open.push(test),
            }
        }
        let Some((place, cases)) = self.cases(action, &open) else {
            self.is_exact &= open.is_empty();
            self.emit(action);
            return true;
        };
        cases.into_iter().all(|case| {
            let kept = self.narrowed.len();
            self.narrow((place, case));
            let is_done = self.cases_left > 0 && {
                self.cases_left -= 1;
                self.split(action, open.clone())
            };
            self.widen(kept);
            is_done
        })
    }

    /// The place to look at next, and the sets of its symbols that must be told apart.
    fn cases(&self, action: &Action, open: &[&JointTest]) -> Option<(Place, Vec<Symbols>)> {
        let knowledge = &self.knowledge;
        let pairs = open.iter().map(|test| self.undecided(test)).filter(|places| places.len() == 2);
        let mut paired: Vec<_> = pairs.flatten().collect();
        paired.sort_unstable();
        // A place that is compared with several others settles them all at once.
        if let Some(&[place, _, ..]) = paired.chunk_by(|a, b| a == b).max_by_key(|run| run.len()) {
            return Some((place, knowledge.held[place].iter().map(Symbols::of).collect()));
        }
        let effects = action.effects.iter().map(|effect| knowledge.resolved(effect.1));
        let tangled = effects.filter(|&term| self.system.terms.only_field(term).is_none());
        let (term, place) = (open.iter().map(|test| test.0).chain([action.cost]).chain(tangled))
            .filter(|&term| knowledge.constant(term).is_none())
            .find_map(|term| knowledge.open_question(term))?;
        let (mut rest, mut cases) = (knowledge.held[place], vec![]);
        while let Some(symbol) = rest.iter().next() {
            cases.push(knowledge.giving(term, place, knowledge.value_at(term, place, symbol)));
            rest = rest - cases[cases.len() - 1];
        }
        Some((place, cases))
    }

    fn emit(&mut self, action: &Action) {
        let knowledge = &self.knowledge;
        let cost = knowledge.bounds(action.cost);
        self.is_exact &= cost.low == cost.high;
        let mut tests: Vec<_> =
            self.narrowed.iter().map(|&(it, _)| (it, knowledge.held[it])).collect();
        let mut writes = vec![];
        for &(place, term) in &action.effects {
            let (write, source) = self.write(place, knowledge.resolved(term));
            match write {
                Write::Copy(from) if from == place => {
                    tests.extend(source);
                    continue;
                }
                Write::Symbol(symbol) if knowledge.held[place].only() == Some(symbol) => continue,
                Write::Symbol(symbol) if !self.required[place].contains(symbol) => return,
                Write::Unknown(_) => self.is_exact = false,
                _ => {}
            }
            tests.extend(source.into_iter().chain([(place, knowledge.held[place])]));
            writes.push((place, write));
        }
        tests.sort_by_key(|test| test.0);
        tests.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                earlier.1 &= later.1;
            }
            is_same
        });
        if (self.keeps_idle_rules || !writes.is_empty())
            && tests.iter().all(|test| !test.1.is_empty())
        {
            self.rules.push(Rule::new(tests, writes, cost.low.max(0) as Cost));
        }
    }

    /// The write, and what its source must hold for the result to be allowed.
    fn write(&self, place: Place, term: Term) -> (Write, Option<(Place, Symbols)>) {
        let (knowledge, allowed) = (&self.knowledge, self.required[place]);
        let symbol = |value: i64| {
            let is_held = self.system.view.fields[place].1.contains(value);
            is_held.then(|| self.bases[place] + value as Symbol)
        };
        let bounds = knowledge.bounds(term);
        match self.system.terms.only_field(term) {
            _ if bounds.low == bounds.high
                && let Some(symbol) = symbol(bounds.low) =>
            {
                (Write::Symbol(symbol), None)
            }
            Some(from) => {
                let entry = |held| symbol(knowledge.value_at(term, from, held));
                let pairs =
                    knowledge.held[from].iter().filter_map(|held| Some((held, entry(held)?)));
                let pairs: Vec<_> = pairs.filter(|&(_, entry)| allowed.contains(entry)).collect();
                let fitting = pairs.iter().map(|&(held, _)| held).collect();
                (Write::mapped(from, pairs.iter().copied()), Some((from, fitting)))
            }
            None => {
                let fits = |it: &Symbol| bounds.contains((it - self.bases[place]).into());
                (Write::Unknown(allowed.iter().filter(fits).collect()), None)
            }
        }
    }
}
