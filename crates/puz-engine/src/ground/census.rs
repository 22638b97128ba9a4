//! What the rules can do to each kind of piece, read from their form alone.

use puz_model::{Clause, KindId, Matcher, Operator, Pattern, PieceWrite, Places, Rules, Write};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Census {
    touched: Vec<bool>,
    unconserved: Vec<bool>,
}

impl Census {
    pub fn new(rules: &Rules) -> Self {
        let none = vec![false; rules.kinds.ids().count()];
        let mut census = Self { touched: none.clone(), unconserved: none };
        rules.operators().for_each(|operator| census.count(operator));
        if rules.placement().is_some() {
            census.touched.fill(true);
            census.unconserved.fill(true);
        }
        census
    }

    /// Whether no piece of this kind ever moves, appears or goes.
    pub fn is_still(&self, kind: KindId) -> bool {
        !self.touched[kind.0 as usize]
    }

    /// Whether pieces of this kind only ever change places.
    pub fn is_conserved(&self, kind: KindId) -> bool {
        !self.unconserved[kind.0 as usize]
    }

    fn count(&mut self, operator: &Operator) {
        match &operator.matcher {
            Some(Matcher::Slide(slide)) => {
                slide.what.kinds.ids().iter().for_each(|kind| self.touched[kind.0 as usize] = true)
            }
            Some(Matcher::Pattern(pattern)) => self.count_pattern(pattern),
            None => {}
        }
        let (first, then) = (movings(&operator.clauses), movings(&operator.then));
        if first + then > 0 {
            self.touched.fill(true);
        }
        // Two movings in one phase may write over each other.
        if first + usize::from(operator.matcher.is_some()) > 1 || then > 1 {
            self.unconserved.fill(true);
        }
    }

    fn count_pattern(&mut self, pattern: &Pattern) {
        for (element, (test, write)) in pattern.left.iter().zip(&pattern.right).enumerate() {
            let copies = pattern
                .right
                .iter()
                .filter(|write| write.piece == PieceWrite::Copy(element))
                .count();
            // A run shifts what follows it, so only then may a kept cell face another element.
            let shifted = pattern.run.is_some_and(|run| {
                run.left != run.right
                    && (run.left.min(run.right)..=run.left.max(run.right)).contains(&element)
            });
            let stays =
                !shifted && [PieceWrite::Keep, PieceWrite::Copy(element)].contains(&write.piece);
            let in_place = stays && copies == usize::from(write.piece != PieceWrite::Keep);
            let kept_nearby =
                shifted && pattern.right.iter().any(|write| write.piece == PieceWrite::Keep);
            let run_agrees = pattern.run.is_none_or(|run| {
                (run.left == element)
                    == (pattern.right[run.right].piece == PieceWrite::Copy(element))
            });
            let moved_once =
                copies == 1 && write.piece != PieceWrite::Keep && !kept_nearby && run_agrees;
            let matched = test.what.as_ref().map(|what| what.kinds.ids());
            for kind in (0..self.touched.len())
                .filter(|&kind| matched.is_none_or(|ids| ids.contains(&KindId(kind as u32))))
            {
                self.touched[kind] |= !in_place;
                self.unconserved[kind] |= !in_place && !moved_once;
            }
            if let PieceWrite::New(piece) = write.piece {
                self.touched[piece.kind.0 as usize] = true;
                self.unconserved[piece.kind.0 as usize] = true;
            }
        }
    }
}

/// How often the clauses may move pieces: 0, 1, or more. A `put` counts as more.
fn movings(clauses: &[Clause]) -> usize {
    let own = |clause: &Clause| match clause {
        Clause::Cycle { places: Places::Cells(_), .. } => 1,
        Clause::Put { write: Write { piece, .. }, .. } if *piece != PieceWrite::Keep => 2,
        Clause::For { body, .. } => 2 * movings(body),
        Clause::If { branches, otherwise } => {
            branches.iter().map(|(_, body)| movings(body)).fold(movings(otherwise), usize::max)
        }
        _ => 0,
    };
    clauses.iter().map(own).sum::<usize>().min(2)
}
