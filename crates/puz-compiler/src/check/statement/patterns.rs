//! Patterns, and the things that `put` and `start` write.

use puz_model::{
    KindId, LabelTest, LocalId, NewThing, Pattern, PieceWrite, Run, Selector, Sort, Test, Write,
};
use puz_syntax::Span;
use puz_syntax::ast::{self, ExprKind, Thing};

use crate::check::expression::builtins;
use crate::check::expression::kinds::{alternatives, name_and_label};
use crate::check::names::Binding;
use crate::check::types::Type;
use crate::check::{Checker, Shape};
use crate::problem::{Checked, all, both, problem};

fn side_span(side: &[Thing]) -> Span {
    side[0].span.to(side[side.len() - 1].span)
}

/// Which element of a side is the run.
fn run_of(side: &[Thing]) -> Checked<Option<usize>> {
    let mut runs = side.iter().enumerate().filter(|(_, element)| element.run);
    match (runs.next(), runs.next()) {
        (Some((_, first)), Some((_, second))) => {
            Err(problem(second.span, "a pattern has at most one run")
                .also(first.span, "the first is here")
                .help("write a move for each length of the other run"))
        }
        (run, _) => Ok(run.map(|(at, _)| at)),
    }
}

fn runs(left: &[Thing], right: &[Thing]) -> Checked<Option<Run>> {
    if left.len() != right.len() {
        let message = format!(
            "the pattern has {} elements on the left, but {} on the right",
            left.len(),
            right.len()
        );
        return Err(problem(side_span(right), message)
            .saying(format!("{} here", right.len()))
            .also(side_span(left), format!("{} here", left.len()))
            .help(
                "both sides describe the same cells; write `_` for one left open, \
                 or `?` for one left as it is",
            ));
    }
    let one_sided = |run: &Thing| {
        problem(run.span, "this run has no partner on the other side")
            .help("a run covers the same number of cells on both sides, so each needs one `+`")
    };
    match (run_of(left)?, run_of(right)?) {
        (Some(left), Some(right)) => Ok(Some(Run { left, right })),
        (Some(run), None) => Err(one_sided(&left[run])),
        (None, Some(run)) => Err(one_sided(&right[run])),
        (None, None) => Ok(None),
    }
}

impl<'a> Checker<'a> {
    pub(super) fn pattern(
        &mut self,
        left: &'a [Thing],
        right: &'a [Thing],
        along: Option<&'a ast::Expr>,
        span: Span,
    ) -> Checked<Pattern> {
        let is_one_cell = matches!(left, [Thing { run: false, .. }]);
        let shape =
            self.need_shape(Shape::Grid, span, "a pattern").map_err(|error| match self.shape {
                Shape::Graph => error.help("write `slide KIND along edges`"),
                _ => error,
            });
        let directions = match along {
            _ if shape.is_err() => Ok(None),
            Some(along) => {
                self.directions(along).and_then(|directions| self.arena.exact(directions)).map(Some)
            }
            None if is_one_cell => Ok(None),
            None => Err(problem(
                span,
                "a pattern of several cells needs `along` to say which way they lie",
            )
            .help("add `along orthogonal`, or other directions")),
        };
        self.provide(
            if along.is_none() && is_one_cell {
                &[LocalId::FROM]
            } else {
                &[LocalId::FROM, LocalId::TO, LocalId::DIR]
            },
            span,
        );
        shape?;
        let tests = all(left.iter().map(|element| self.test(element)));
        let ((tests, run), directions) = both(both(tests, runs(left, right)), directions)?;
        let writes = all((0..right.len()).map(|at| self.rewrite(left, &tests, right, at, run)))?;
        Ok(Pattern { left: tests, right: writes, run, directions })
    }

    fn test(&mut self, element: &'a Thing) -> Checked<Test> {
        let what = element.kind.as_ref().map(|kind| {
            let what = self.binding_selector(kind, element.run)?;
            self.refuse_non_elements(&what, kind).map(|()| what)
        });
        let on = element.floor.as_ref().map(|floor| {
            let on = self.binding_selector(floor, element.run)?;
            self.need_floors(&on, floor).map(|()| on)
        });
        let (what, on) = both(what.transpose(), on.transpose())?;
        if on.is_some() && what.as_ref().is_some_and(|what| what.kinds.has(Sort::Wall)) {
            return Err(problem(element.span, "a wall is never on a floor").help("remove the `on`"));
        }
        Ok(Test { what, on })
    }

    /// A selector in which a new name as the label takes any label's value.
    fn binding_selector(&mut self, kind: &'a ast::Expr, is_run: bool) -> Checked<Selector> {
        let Some((name, arguments @ [ast::Expr { kind: ExprKind::Name(label), span }])) =
            name_and_label(kind)
        else {
            return self.selector(kind);
        };
        if !self.spells_a_kind(kind)
            || self.is_own(label)
            || builtins::VALUES.contains(&label.as_str())
        {
            return self.selector(kind);
        }
        let local = self.arena.exprs.new_local();
        self.scope.push(label, *span, Binding::Local(local, Type::Whole, None));
        let selector = self.named_selector(name, kind.span)?;
        self.label_of(&selector, arguments, kind)?;
        if is_run {
            return Err(problem(
                *span,
                format!("a run has many labels, so `{label}` cannot name one"),
            )
            .help(format!("write `{name}+`; the run keeps its labels")));
        }
        Ok(Selector { label: Some(LabelTest::Bind(local)), ..selector })
    }

    fn refuse_non_elements(&self, what: &Selector, written: &ast::Expr) -> Checked<()> {
        let kinds = &self.rules.kinds;
        if let Some(&floor) = what.kinds.ids().iter().find(|&&kind| kinds[kind].sort == Sort::Floor)
        {
            let floor = &kinds[floor].name;
            Err(problem(
                written.span,
                format!("`{floor}` is a floor, so it cannot stand alone here"),
            )
            .help(format!(
                "write `_ on {floor}` for an open one, \
                 or `? on {floor}` to leave aside what stands on it"
            )))
        } else if what.kinds.has(Sort::Block)
            && !(what.kinds.has(Sort::Piece)
                && alternatives(written).iter().any(|word| self.is_keyword(word, "piece")))
        {
            Err(problem(written.span, "only `slide` moves a block").help(
                "patterns, `put` and `start` work on single cells; draw blocks in the picture",
            ))
        } else {
            Ok(())
        }
    }

    fn need_floors(&self, on: &Selector, written: &ast::Expr) -> Checked<()> {
        if on.open || on.kinds.has_pieces() || on.kinds.has(Sort::Wall) {
            return Err(problem(
                written.span,
                format!("`on` needs a floor, and {} is not one", self.quote(written.span)),
            )
            .help("only what the legend calls a `floor` can be stood on"));
        }
        Ok(())
    }

    /// What makes two kinds the same word: their text, in any order of `|` and with any spaces.
    fn spelling(&self, kind: Option<&ast::Expr>) -> Vec<String> {
        let each = kind.into_iter().flat_map(alternatives);
        let mut words: Vec<String> =
            each.map(|word| self.text(word.span).split_whitespace().collect()).collect();
        words.sort();
        words
    }

    /// What the element `at` on the right leaves.
    fn rewrite(
        &mut self,
        left: &[Thing],
        tests: &[Test],
        right: &'a [Thing],
        at: usize,
        run: Option<Run>,
    ) -> Checked<Write> {
        let element = &right[at];
        // Between two runs in different places, an element faces different ones as the run grows.
        let is_aligned = run.is_none_or(|run| {
            run.left == run.right || at < run.left.min(run.right) || at > run.left.max(run.right)
        });
        let opposite = is_aligned.then_some(&left[at]);
        let floor_stays = opposite.is_some_and(|opposite| {
            self.spelling(opposite.floor.as_ref()) == self.spelling(element.floor.as_ref())
        });
        let floor = element.floor.as_ref().filter(|_| !floor_stays);

        let word = self.spelling(element.kind.as_ref());
        let is_alike =
            |other: &Thing| other.run == element.run && self.spelling(other.kind.as_ref()) == word;
        let rank = right[..at].iter().filter(|other| is_alike(other)).count();
        let partner = (0..left.len()).filter(|&other| is_alike(&left[other])).nth(rank);
        let has = |test: &Test, sort| test.what.as_ref().is_some_and(|what| what.kinds.has(sort));
        if has(&tests[at], Sort::Wall) && floor.is_none() && opposite.is_some_and(is_alike) {
            return Ok(Write::KEEP);
        }
        if let Some(partner) = partner.filter(|&partner| {
            has(&tests[partner], Sort::Piece) && !has(&tests[partner], Sort::Wall)
        }) {
            return Ok(Write {
                piece: PieceWrite::Copy(partner),
                ground: floor.map(|floor| self.new_floor(floor)).transpose()?,
            });
        }
        let is_within = |other: &&Thing| {
            let choices = self.spelling(other.kind.as_ref());
            matches!(&word[..], [word] if choices.len() > 1 && choices.contains(word))
        };
        let within = left.iter().find(is_within).filter(|_| !left.iter().any(is_alike));
        let write = self.write(element, floor)?;
        match (within, write.piece) {
            (Some(union), PieceWrite::New(_)) => {
                let quoted = self.quote(element.span);
                let message =
                    format!("{quoted} could mean the piece that was matched, or a new one");
                let help = "to move what was matched, spell it the same on both sides; \
                            to make a new piece, write a move for each kind";
                Err(problem(element.span, message)
                    .also(union.span, "it is matched here")
                    .help(help))
            }
            _ => Ok(write),
        }
    }

    pub(super) fn put(&mut self, thing: &'a Thing) -> Checked<Write> {
        if thing.run {
            return Err(problem(thing.span, "a run belongs in a pattern").help("remove the `+`"));
        }
        self.write(thing, thing.floor.as_ref())
    }

    /// What a thing leaves where it has no partner to copy.
    fn write(&mut self, thing: &'a Thing, floor: Option<&'a ast::Expr>) -> Checked<Write> {
        let ground = floor.map(|floor| self.new_floor(floor)).transpose()?;
        let Some(written) = &thing.kind else {
            return Ok(Write { piece: PieceWrite::Keep, ground });
        };
        let what = self.selector(written)?;
        self.refuse_non_elements(&what, written)?;
        if what == Selector::open() {
            return Ok(Write { piece: PieceWrite::Clear, ground });
        }
        let new = self.new_thing(&what, written)?;
        match (self.rules.kinds[new.kind].sort, ground) {
            (Sort::Wall, Some(_)) => {
                Err(problem(thing.span, "a wall is never on a floor").help("remove the `on`"))
            }
            (Sort::Wall, None) => Ok(Write { piece: PieceWrite::Clear, ground: Some(new) }),
            _ => Ok(Write { piece: PieceWrite::New(new), ground }),
        }
    }

    fn new_floor(&mut self, written: &'a ast::Expr) -> Checked<NewThing> {
        let floor = self.selector(written)?;
        self.need_floors(&floor, written)?;
        self.new_thing(&floor, written)
    }

    /// The one thing that a selector describes. The words `wall` and `floor` make the plain ones.
    fn new_thing(&self, what: &Selector, written: &ast::Expr) -> Checked<NewThing> {
        let (label, quoted) = (what.label_expr(), self.quote(written.span));
        let is_one_word = matches!(name_and_label(written), Some(("wall" | "floor", _)));
        match what.kinds.ids() {
            [kind @ (KindId::WALL | KindId::FLOOR), ..] if is_one_word => {
                Ok(NewThing { kind: *kind, label })
            }
            &[kind] if !what.open && (label.is_some() || !self.rules.kinds[kind].labelled) => {
                Ok(NewThing { kind, label })
            }
            &[kind] if !what.open => {
                Err(problem(written.span, format!("a new {quoted} needs a label")).help(format!(
                    "write `{}(1)`; in a pattern, spell it the same on both sides \
                     to keep the label",
                    self.rules.kinds[kind].name
                )))
            }
            _ => Err(problem(written.span, format!("{quoted} does not say which kind to make"))
                .help(
                    "name one kind; in a pattern, spell it the same on both sides \
                     to move what was matched",
                )),
        }
    }
}
