//! Weights for each symbol in each place, whose total no move changes modulo a small prime.
//!
//! Such weights tell the start from every goal just when their difference is no combination of
//! the changes that moves make, which elimination decides.

use search_core::Limit;
use search_core::informed::Echelon;

use crate::ground::{Place, Symbol, Symbols, Write};
use crate::inference::Task;

pub const PRIMES: [u8; 4] = [2, 3, 5, 7];
const MOST_FACTS: usize = 1 << 10;
/// In entries of vectors, for each prime.
const MOST_WORK: usize = 1 << 27;

/// So many more of a symbol in a place.
type Change = Vec<(Place, Symbol, i8)>;

pub(super) fn refute(task: &Task) -> Result<Option<String>, Limit> {
    let divides = |prime: u8| {
        prime == 2
            || task
                .places
                .iter()
                .any(|&it| task.held[it].count().is_multiple_of(usize::from(prime)))
    };
    let mut cases = None;
    for prime in PRIMES.into_iter().filter(|&prime| divides(prime)) {
        let Some(span) = span_of_moves(task, prime)? else { continue };
        if cases
            .get_or_insert_with(|| task.goal_cases())
            .iter()
            .all(|case| span.clone().misses(case))
        {
            return Ok(Some(format!(
                "a weighted count of what each place holds has the same remainder on division by \
                 {prime} after every move, and the goal's differs from the start's"
            )));
        }
    }
    Ok(None)
}

/// `None` if that is every change, or would take long to find.
fn span_of_moves<'a>(task: &'a Task, prime: u8) -> Result<Option<Span<'a>>, Limit> {
    let Some(mut span) = Span::new(task, prime) else { return Ok(None) };
    let mut meter = task.job.budget.meter();
    for rule in task.rules() {
        let mut change = vec![];
        for &(source, test) in &rule.tests {
            let option = |held: Symbol| {
                let gains =
                    rule.readers(source).map(|(place, write)| (*place, write.result(held), 1));
                gains.chain(rule.writes_to(source).then_some((source, held, -1))).collect()
            };
            span.choose((test & task.held[source]).iter().map(option), &mut change);
        }
        for (place, write) in &rule.writes {
            if let Write::Symbol(_) | Write::Unknown(_) = write {
                let symbols = rule.written(write, &task.held).iter();
                span.choose(symbols.map(|symbol| vec![(*place, symbol, 1)]), &mut change);
            }
        }
        span.add(&change);
        meter.work(64)?;
        if span.echelon.work > MOST_WORK || span.echelon.is_full() {
            return Ok(None);
        }
    }
    Ok(Some(span))
}

/// The combinations of some changes.
#[derive(Clone)]
struct Span<'a> {
    task: &'a Task<'a>,
    prime: u8,
    /// The entry of each place's second symbol. Its first needs none, as it always holds just one.
    first_entry: Vec<usize>,
    width: usize,
    echelon: Echelon,
}

impl<'a> Span<'a> {
    fn new(task: &'a Task, prime: u8) -> Option<Self> {
        let mut width = 0;
        let mut first_entry = vec![];
        for held in &task.held {
            first_entry.push(width);
            width += held.count() - 1;
        }
        let echelon = Echelon::new(prime, width);
        (width <= MOST_FACTS).then_some(Self { task, prime, first_entry, width, echelon })
    }

    /// Whether no combination leads from the start to a state that holds these.
    fn misses(mut self, wanted: &[Symbols]) -> bool {
        let mut distance = vec![];
        for &place in &self.task.places {
            self.choose(wanted[place].iter().map(|symbol| vec![(place, symbol, 1)]), &mut distance);
            distance.push((place, self.task.start[place], -1));
        }
        self.add(&distance)
    }

    /// Adds the first option to `total`, and takes in how each other differs from it.
    fn choose(&mut self, mut options: impl Iterator<Item = Change>, total: &mut Change) {
        let first = options.next().unwrap_or_default();
        for mut option in options {
            option.extend(first.iter().map(|&(place, symbol, times)| (place, symbol, -times)));
            self.add(&option);
        }
        total.extend(first);
    }

    /// Says whether it was new.
    fn add(&mut self, change: &Change) -> bool {
        let prime = self.prime;
        let mut vector = vec![0; self.width];
        for &(place, symbol, times) in change {
            let rank = usize::from(self.task.rank(place, symbol));
            if rank > 0 {
                let entry = &mut vector[self.first_entry[place] + rank - 1];
                *entry = (*entry + prime.wrapping_add_signed(times)) % prime;
            }
        }
        self.echelon.insert(vector).is_none()
    }
}
