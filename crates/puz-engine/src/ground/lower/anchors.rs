//! Moves that name a piece by its kind, as `put box at player + d` does. Such a move becomes an
//! action for each cell on which that piece may stand, like the pattern that it spells.
//!
//! That needs there to be just one such piece in every state, which is proved action by action.

use puz_model::{Clause, Expr, ExprId, KindId, Operator, Places, Rules, Selector};

use super::edits::Draft;
use super::scene::Spot;
use super::{Lowered, Lowering, Scene, unfit};
use crate::ground::{Field, FieldId, Term, View};

/// The kinds that a move with no slide or pattern takes for one cell, before any `then`.
pub fn named_kinds(operator: &Operator, rules: &Rules) -> Vec<KindId> {
    if operator.matcher.is_some() {
        return vec![];
    }
    let first_phase = Operator { binders: vec![], then: vec![], ..operator.clone() };
    let (mut roots, mut cycled) = (vec![], Vec::<ExprId>::new());
    first_phase.visit_exprs(&mut |root| roots.push(root));
    for clause in first_phase.all_clauses() {
        if let Clause::Cycle { places: Places::Cells(places), .. } = clause {
            cycled.extend(places);
        }
    }
    let named = |id| match &rules.exprs[id] {
        Expr::OnlyCell(what) => whole_kind(what),
        Expr::CellsOf(what) if cycled.contains(&id) => whole_kind(what),
        _ => None,
    };
    rules.exprs.within(roots).into_iter().filter_map(named).collect()
}

/// The kind, if the selector takes all of one kind and nothing else.
fn whole_kind(what: &Selector) -> Option<KindId> {
    match what.kinds.ids() {
        &[kind] if !what.open && what.label.is_none() => Some(kind),
        _ => None,
    }
}

fn is_of(view: &View, kind: KindId, code: i64) -> bool {
    view.palette.part(code).is_some_and(|part| part.thing.kind == kind)
}

impl Lowering<'_> {
    /// The kind, if exactly one cell always passes.
    pub(super) fn lone_kind(&self, what: &Selector) -> Option<KindId> {
        let view = self.view;
        whole_kind(what).filter(|it| view.lone_kinds.contains(it) || view.anchors.contains(it))
    }

    /// A condition for each action of a move that has no slide or pattern. Just one of them holds.
    pub(super) fn anchorings(&mut self, operator: &Operator, scene: &Scene) -> Vec<Term> {
        let view = self.view;
        let named = || named_kinds(operator, &self.model.rules);
        let anchor = (!view.anchors.is_empty())
            .then(|| named().into_iter().find(|kind| view.anchors.contains(kind)));
        let Some(kind) = anchor.flatten() else { return vec![Term::TRUE] };
        let mut conditions = vec![];
        for (code, _) in view.palette.parts().filter(|(_, part)| part.thing.kind == kind) {
            let fields = (0..view.frame.cell_count()).map(|cell| view.id(Field::Piece(cell)));
            conditions.extend(fields.map(|field| self.terms.is(scene.get(field), code)));
        }
        conditions
    }

    /// Where a lone piece is, if the action has settled that.
    pub(super) fn settled_spot(&mut self, what: &Selector, scene: &Scene) -> Option<Spot> {
        let kind = self.lone_kind(what)?;
        let cell = scene.changed.iter().find_map(|(&field, &code)| {
            let Field::Piece(cell) = self.view.fields[field].0 else { return None };
            is_of(self.view, kind, self.terms.as_constant(code)?).then_some(cell)
        })?;
        Some(self.cell_spot(cell))
    }

    /// Gives up unless a phase plainly leaves as many of each anchor as it found.
    pub(super) fn keep_anchors(&mut self, draft: &Draft) -> Lowered<()> {
        let view = self.view;
        for &kind in view.anchors.iter().filter(|kind| !view.lone_kinds.contains(kind)) {
            let mut parts = vec![];
            for (&field, &after) in &draft.next.changed {
                let before = draft.before.get(field);
                if before != after && self.is_piece_field(field) {
                    parts.extend([(self.shows(kind, after), 1), (self.shows(kind, before), -1)]);
                }
            }
            let known = self.known_of(kind, &parts);
            for (part, _) in &mut parts {
                for (truth, opposite) in [(Term::FALSE, *part), (Term::TRUE, self.terms.not(*part))]
                {
                    if self.terms.all([known, opposite]) == Term::FALSE {
                        *part = truth;
                    }
                }
            }
            if known != Term::FALSE && self.terms.sum(parts, 0) != Term::ZERO {
                return unfit("a piece that a move names may appear or go");
            }
        }
        Ok(())
    }

    /// The path, and if that puts the lone piece in one cell, that these terms' other cells lack it.
    fn known_of(&mut self, kind: KindId, parts: &[(Term, i64)]) -> Term {
        let path = self.terms.all(self.path.iter().copied());
        let mut known = self.terms.conjuncts(path);
        let mut pinned = known.iter().filter_map(|&test| self.terms.pinned(test));
        let own = pinned.find(|it| self.is_piece_field(it.0) && is_of(self.view, kind, it.1));
        for field in self.terms.fields(parts.iter().map(|part| part.0)) {
            if own.is_some_and(|own| own.0 != field) && self.is_piece_field(field) {
                let code = self.terms.field(field, self.view.fields[field].1);
                let is_there = self.shows(kind, code);
                known.push(self.terms.not(is_there));
            }
        }
        self.terms.all(known)
    }

    fn shows(&mut self, kind: KindId, code: Term) -> Term {
        let view = self.view;
        self.terms.map(code, |code| is_of(view, kind, code).into())
    }

    fn is_piece_field(&self, field: FieldId) -> bool {
        matches!(self.view.fields.get(field), Some((Field::Piece(_), _)))
    }
}
