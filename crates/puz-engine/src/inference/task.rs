//! One case, in terms of places and symbols.

use std::sync::Arc;

use puz_model::{Cost, Interpreter, Outcome};

use crate::Job;
use crate::ground::{
    Compiled, Condition, Field, Knowledge, Place, Reach, Rewrites, Rule, Style, Symbol, Symbols,
};
use crate::method::Refusal;
use crate::replay::path_outcome;

/// Beyond this, the analysis would cost more than it is likely to save.
const MOST_PLACES: usize = 1 << 10;
/// Sums of such costs cannot overflow.
const DEAREST_MOVE: i64 = 1 << 40;

/// Nothing that the search of a task can meet fails, so it may take states in any order, or none.
pub struct Task<'a> {
    pub job: Job<'a>,
    pub compiled: Arc<Compiled>,
    pub rewrites: Arc<Rewrites>,
    pub start: Vec<Symbol>,
    /// What each place may ever hold.
    pub held: Vec<Symbols>,
    /// The places that a rule may ever write.
    pub places: Vec<Place>,
    /// What each place may hold in a goal state that the start reaches.
    pub wanted: Vec<Symbols>,
    pub goal: Condition,
    /// The symbols of which no rule adds one.
    pub never_made: Symbols,
    /// The symbols of which no rule takes one away.
    pub never_lost: Symbols,
    /// Those of the rules that may ever apply.
    pub live_rules: Vec<usize>,
}

impl<'a> Task<'a> {
    pub fn new(job: Job<'a>) -> Result<Self, Refusal> {
        let (instance, model) = (job.instance, job.model());
        if model.board.cell_count() as usize + model.slot_count() > MOST_PLACES {
            return Err(Refusal::unfit("there are very many cells or variables"));
        } else if instance.several.is_some() {
            return Err(Refusal::unfit("there are several starts"));
        } else if !model.rules.moves().autos.is_empty() {
            return Err(Refusal::unfit("the autos might loop in some state"));
        } else if !instance.setting().blocks.is_empty() {
            return Err(Refusal::unfit("there are blocks"));
        }
        let compiled = Compiled::of(job, Style::Cells)?;
        let (system, rewrites) = (&compiled.system, compiled.rewrites(job.budget)?.cloned());
        let rewrites = rewrites.ok_or(Refusal::unfit("there are very many values"))?;
        let starts = Interpreter::new(instance, job.budget).starts()?;
        let start = starts.first().and_then(|start| system.view.encode(instance, start));
        let start = rewrites.symbols(&start.ok_or(Refusal::unfit("the start fits no fields"))?);
        let at_first = start.iter().map(|&symbol| Symbols::of(symbol)).collect();
        let Reach { held, mut live_rules } = rewrites.reach(at_first, job.budget)?;

        let goal = Condition::goal(instance, &system.view, job.budget)?;
        let of_rules = Knowledge::new(&system.terms, &rewrites.bases, held.clone());
        let of_goal = Knowledge::new(&goal.terms, &rewrites.bases, held.clone());
        let failures = system.moves.iter().map(|action| action.fails);
        if failures.chain([system.require.fails]).any(|fails| of_rules.constant(fails) != Some(0))
            || of_goal.constant(goal.truth.fails) != Some(0)
            || system.moves.iter().any(|action| of_rules.bounds(action.cost).high > DEAREST_MOVE)
        {
            return Err(Refusal::unfit("a rule might fail in some state"));
        }
        let mut wanted = held.clone();
        of_goal.tests(goal.truth.value).into_iter().for_each(|(place, test)| wanted[place] &= test);

        let rules = live_rules.iter().map(|&rule| &rewrites.rules[rule]);
        let mut is_written = vec![false; held.len()];
        rules.clone().flat_map(|rule| &rule.writes).for_each(|write| is_written[write.0] = true);
        let places: Vec<_> = (0..held.len()).filter(|&place| is_written[place]).collect();
        let present: Symbols = places.iter().map(|&place| held[place]).collect();
        let (mut never_made, mut never_lost) = (present, present);
        for rule in rules.filter(|rule| !rule.is_permutation()) {
            never_made = never_made - rule.made(&held);
            rule.lost().for_each(|place| never_lost = never_lost - rule.allowed(place, &held));
        }
        // A rule cannot apply if it needs more of a symbol than there will ever be.
        let mut stock = [0; Symbols::CAPACITY];
        places.iter().for_each(|&place| stock[usize::from(start[place])] += 1);
        live_rules.retain(|&rule| {
            let tests = rewrites.rules[rule].tests.iter().filter(|test| is_written[test.0]);
            let needs = tests.filter_map(|test| test.1.only());
            let is_short = |symbol: Symbol| {
                needs.clone().filter(|&need| need == symbol).count() > stock[usize::from(symbol)]
            };
            !needs.clone().any(|symbol| never_made.contains(symbol) && is_short(symbol))
        });
        Ok(Self {
            job,
            start,
            held,
            places,
            wanted,
            goal,
            never_made,
            never_lost,
            live_rules,
            rewrites,
            compiled,
        })
    }

    /// The rules that may ever apply.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> + Clone {
        self.live_rules.iter().map(|&rule| &self.rewrites.rules[rule])
    }

    /// What a place that a rule reads or writes may hold when the rule applies.
    pub fn allowed(&self, rule: &Rule, place: Place) -> Symbols {
        rule.allowed(place, &self.held)
    }

    /// The symbols that only ever change places.
    pub fn conserved(&self) -> Symbols {
        self.never_made & self.never_lost
    }

    /// The places that may change, and start with this symbol.
    pub fn starts_of(&self, symbol: Symbol) -> impl Iterator<Item = Place> {
        self.places.iter().copied().filter(move |&place| self.start[place] == symbol)
    }

    /// The places that may change, and may hold this symbol at a goal.
    pub fn homes_of(&self, symbol: Symbol) -> impl Iterator<Item = Place> {
        self.places.iter().copied().filter(move |&place| self.wanted[place].contains(symbol))
    }

    /// Those of them that must.
    pub fn targets_of(&self, symbol: Symbol) -> impl Iterator<Item = Place> {
        self.homes_of(symbol).filter(|&place| self.wanted[place].count() == 1)
    }

    /// How many symbols that the place may hold come before this one.
    pub fn rank(&self, place: Place, symbol: Symbol) -> u8 {
        self.held[place].iter().take_while(|&held| held < symbol).count() as u8
    }

    /// The state that an exact rule makes of one to which it applies.
    pub fn after(&self, rule: &Rule, state: &[Symbol]) -> Vec<Symbol> {
        let mut next = state.to_vec();
        rule.writes.iter().for_each(|(place, write)| next[*place] = write.apply(|it| state[it]));
        next
    }

    /// The outcome of a search that went through these states, or found no path.
    pub fn outcome(
        &self,
        path: Option<(Vec<Vec<Symbol>>, Cost)>,
        algorithm: &'static str,
    ) -> Result<Outcome, Refusal> {
        let (view, instance) = (&self.compiled.system.view, self.job.instance);
        let decode = |state: Vec<Symbol>| view.decode(instance, &self.rewrites.fields(&state));
        let path = path.map(|(states, cost)| (states.into_iter().map(decode), cost));
        path_outcome(self.job, path, algorithm)
    }

    /// As it would be typed.
    pub fn place_name(&self, place: Place) -> String {
        let model = self.job.model();
        match self.compiled.system.view.fields[place].0 {
            Field::Piece(cell) | Field::Ground(cell) => model.cell_name(cell),
            _ => model.slot_name(place),
        }
    }

    /// As it would be typed.
    pub fn symbol_name(&self, symbol: Symbol) -> String {
        let (model, view) = (self.job.model(), &self.compiled.system.view);
        let place = self.targets_of(symbol).chain(self.starts_of(symbol)).next();
        let place =
            place.or_else(|| self.held.iter().position(|held| held.contains(symbol))).unwrap_or(0);
        let value = symbol - self.rewrites.bases[place];
        let thing = match view.fields[place].0 {
            Field::Piece(_) => view.palette.part(value.into()).map(|part| part.thing),
            Field::Ground(_) => Some(view.palette.grounds()[usize::from(value)]),
            _ => {
                let range = &model.variables[model.var_of(place)].range;
                return format!("the value {}", model.rules.show(&range.value(value.into())));
            }
        };
        let Some(thing) = thing else { return "`_`".into() };
        let label = thing.label.map(|label| format!("({label})")).unwrap_or_default();
        format!("`{}{label}`", model.rules.kinds[thing.kind].name)
    }
}
