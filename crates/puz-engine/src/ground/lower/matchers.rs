//! An action for each binding of an operator, and each way that its slide or pattern may match.

use puz_model::{
    Along, Cell, Distance, LocalId, Matcher, Operator, Pair, Pattern, PieceWrite, Selector, Slide,
    Value, Write,
};

use super::edits::{Draft, Source};
use super::scene::Spot;
use super::symbolic::{Scalar, Symbolic};
use super::{Lowered, Lowering, Scene, Stop, unfit};
use crate::ground::{Action, Bounds, Field, Style, Term};
use crate::method::Refusal;

/// One binding of one operator, and the actions found so far.
struct Binding<'b> {
    operator: &'b Operator,
    scene: &'b Scene,
    actions: &'b mut Vec<Action>,
    blank: Action,
}

/// A piece or a block that may slide.
struct Slider {
    /// Whether it is there.
    present: Term,
    /// Its cells, the first in reading order first. A block's come with their codes.
    cells: Vec<(Spot, Option<i64>)>,
    token: Option<usize>,
    lengthwise: Vec<Pair>,
}

impl Lowering<'_> {
    /// In the language's order, except that tokens come in their own.
    pub fn actions(
        &mut self,
        operators: &[Operator],
        in_order: bool,
        scene: &Scene,
    ) -> Result<Vec<Action>, Refusal> {
        let (mut actions, mut bindings) = (vec![], 0);
        for (index, operator) in operators.iter().enumerate() {
            let ordered = self.under(Term::TRUE, |this| {
                this.for_each_binding(&operator.binders, scene, &mut |this, present| {
                    bindings += 1;
                    let binding = &mut Binding {
                        operator,
                        scene,
                        actions: &mut actions,
                        blank: Action::blank(index, bindings),
                    };
                    this.under(present, |this| this.match_all(binding))?;
                    Ok(())
                })
            })?;
            if in_order && ordered == Some(false) {
                return Err(Refusal::unfit("an auto goes by the order of the moving pieces"));
            }
            // A failure outside any match is an action that is never legal.
            let fails = self.terms.any(std::mem::take(&mut self.failures));
            actions.extend((fails != Term::FALSE).then_some(Action {
                matched: fails,
                fails,
                ..Action::blank(index, 0)
            }));
        }
        self.tick()?;
        Ok(actions)
    }

    fn match_all(&mut self, binding: &mut Binding) -> Lowered<()> {
        match &binding.operator.matcher {
            Some(Matcher::Slide(slide)) => self.slides(slide, binding),
            Some(Matcher::Pattern(pattern)) => self.patterns(pattern, binding),
            None => self.emit(binding, binding.blank.clone(), &mut |_, _| Ok(())),
        }
    }

    /// Adds the action for a match, whose conditions are on the path or assumed by `write`.
    fn emit(
        &mut self,
        binding: &mut Binding,
        mut action: Action,
        write: &mut dyn FnMut(&mut Self, &mut Draft) -> Lowered<()>,
    ) -> Lowered<()> {
        let (operator, outer_failures) = (binding.operator, std::mem::take(&mut self.failures));
        action.matched = self.terms.all(self.path.iter().copied());
        let mut draft =
            Draft::new(binding.scene, self.terms.constant(self.model.unit.one() as i64));
        let guard = self.under(action.matched, |this| {
            this.pin(action.matched, &mut draft);
            write(this, &mut draft)?;
            for phase in [&operator.clauses, &operator.then] {
                this.clauses(phase, Term::TRUE, &mut draft)?;
                this.commit(&mut draft)?;
            }
            Ok(this.terms.all(this.path.iter().copied()))
        })?;
        action.fails = self.terms.any(std::mem::replace(&mut self.failures, outer_failures));
        (action.guard, action.cost) = (guard.unwrap_or(Term::FALSE), draft.cost);
        let mut unchanged = Draft::new(binding.scene, Term::ZERO);
        self.pin(action.guard, &mut unchanged);
        let is_changed = |&(field, term): &_| {
            term != binding.scene.get(field)
                && term != unchanged.before.get(field)
                && self.view.fields[field].1.size() > 1
        };
        action.effects = draft
            .next
            .changed
            .into_iter()
            .filter(|_| action.guard != Term::FALSE)
            .filter(is_changed)
            .collect();
        binding
            .actions
            .extend((action.guard != Term::FALSE || action.fails != Term::FALSE).then_some(action));
        Ok(self.tick()?)
    }

    /// Makes constants of the cells' fields that a condition leaves one value.
    fn pin(&mut self, condition: Term, draft: &mut Draft) {
        for test in self.terms.conjuncts(condition) {
            if let Some((field, value)) = self.terms.pinned(test)
                && matches!(
                    self.view.fields.get(field),
                    Some((Field::Piece(_) | Field::Ground(_), _))
                )
            {
                draft.before.set(field, self.terms.constant(value));
            }
        }
        draft.next = draft.before.clone();
    }

    fn enter(
        &mut self,
        from: Spot,
        to: Spot,
        direction: Pair,
        length: i64,
        binding: &Binding,
    ) -> Action {
        let names = [(LocalId::FROM, self.name(from)), (LocalId::TO, self.name(to))];
        names.into_iter().for_each(|(local, name)| self.bind(local, name));
        self.bind(LocalId::DIR, Symbolic::Known(Value::Pair(direction)));
        self.bind(LocalId::STEPS, Symbolic::Known(Value::Int(length)));
        let from = self.wrapped(from);
        Action {
            from: [from.row, from.col],
            direction,
            length: length as u32,
            ..binding.blank.clone()
        }
    }

    fn sliders(&mut self, what: &Selector, scene: &Scene) -> Lowered<Vec<Slider>> {
        let (view, frame) = (self.view, self.view.frame);
        let wanted =
            |code| view.palette.part(code).filter(|part| what.kinds.contains(part.thing.kind));
        let piece = |present, spot, token| Slider {
            present,
            cells: vec![(spot, None)],
            token,
            lengthwise: Pair::ORTHOGONAL.into(),
        };
        if view.style == Style::Tokens {
            let tokens =
                (0..view.tokens.len()).filter(|&token| wanted(view.tokens[token]).is_some());
            return Ok(tokens
                .map(|token| piece(Term::TRUE, self.token_spot(token, scene), Some(token)))
                .collect());
        }
        let mut sliders: Vec<(Cell, Slider)> = vec![];
        for cell in 0..frame.cell_count() {
            let code = scene.get(view.id(Field::Piece(cell)));
            let present = self
                .terms
                .map(code, |code| wanted(code).is_some_and(|part| part.shape.is_empty()).into());
            sliders.push((cell, piece(present, self.cell_spot(cell), None)));
            for (first, part) in view.palette.parts().filter(|&(code, part)| {
                wanted(code).is_some() && !part.shape.is_empty() && part.place == 0
            }) {
                let cells = part
                    .shape
                    .iter()
                    .zip(first..)
                    .map(|(&offset, code)| Some((frame.step(cell, offset)?, code)));
                let Some(mut cells) = cells.collect::<Option<Vec<_>>>() else { continue };
                cells.sort_unstable();
                let parts: Vec<_> = cells
                    .iter()
                    .map(|&(cell, code)| {
                        self.terms.is(scene.get(view.id(Field::Piece(cell))), code)
                    })
                    .collect();
                let lengthwise =
                    frame.lengthwise(&cells.iter().map(|part| part.0).collect::<Vec<_>>());
                let spots =
                    cells.iter().map(|&(cell, code)| (self.cell_spot(cell), Some(code))).collect();
                sliders.push((
                    cells[0].0,
                    Slider {
                        present: self.terms.all(parts),
                        cells: spots,
                        token: None,
                        lengthwise,
                    },
                ));
            }
            self.tick()?;
        }
        sliders.sort_by_key(|slider| slider.0);
        Ok(sliders.into_iter().map(|slider| slider.1).collect())
    }

    fn slides(&mut self, slide: &Slide, binding: &mut Binding) -> Lowered<()> {
        let scene = binding.scene;
        let listed = if let Along::Directions(list) = slide.along {
            self.directions(list, scene)?
        } else {
            vec![]
        };
        for slider in self.sliders(&slide.what, scene)? {
            self.under(slider.present, |this| {
                if slide.what.label.is_some() {
                    this.expect(&slide.what, slider.cells[0].0, scene)?;
                }
                let lengthwise: Vec<_> =
                    slider.lengthwise.iter().map(|&way| (Term::TRUE, way)).collect();
                match slide.along {
                    Along::Edges => this.slide_on_graph(&slider, binding),
                    along => (if along == Along::Lengthwise { &lengthwise } else { &listed })
                        .iter()
                        .try_for_each(|&(listed, way)| {
                            this.under(listed, |this| {
                                this.slide_on_grid(&slider, way, slide.distance, binding)
                            })?;
                            Ok(())
                        }),
                }
            })?;
        }
        Ok(())
    }

    fn slide_on_graph(&mut self, slider: &Slider, binding: &mut Binding) -> Lowered<()> {
        let (view, one, from) = (self.view, self.model.unit.one(), slider.cells[0].0);
        let graph = self.model.board.graph().ok_or(Stop::Dead)?;
        let edges: Vec<_> = if slider.token.is_some() {
            let weights =
                graph.weights.iter().flatten().map(|&weight| weight.min(i64::MAX as u64) as i64);
            let weights = Bounds::new(
                weights.clone().min().unwrap_or(one as i64),
                weights.max().unwrap_or(one as i64),
            );
            self.terms.constant(weights.high);
            vec![(
                self.terms.field(view.edge_target(), Bounds::new(1, view.frame.width.into())),
                self.terms.field(view.edge_weight(), weights),
            )]
        } else {
            let leaving = graph.adjacency().leaving(self.terms.bounds(from.col).low as Cell - 1);
            leaving
                .map(|(to, weight)| {
                    (
                        self.terms.constant(i64::from(to) + 1),
                        self.terms.constant(weight.unwrap_or(one) as i64),
                    )
                })
                .collect()
        };
        for (col, weight) in edges {
            let to = Spot { row: Term::ONE, col };
            let is_open = self.is_open(to, binding.scene)?;
            self.under(is_open, |this| {
                let action = Action {
                    along_edges: slider.token,
                    ..this.enter(from, to, Pair::ZERO, 1, binding)
                };
                let passed = this.named(vec![(Term::TRUE, to)], true);
                this.bind(LocalId::PASSED, passed);
                this.emit(binding, action, &mut |this, draft| {
                    draft.cost = weight;
                    this.place(Term::TRUE, from, Source::Code(Term::ZERO), draft)?;
                    this.place(Term::TRUE, to, Source::Spot(from), draft)
                })
            })?;
        }
        Ok(())
    }

    /// Whether each cell that it would cover is open or its own.
    fn fits(
        &mut self,
        slider: &Slider,
        direction: Pair,
        steps: i64,
        scene: &Scene,
    ) -> Lowered<Term> {
        let mut free = vec![];
        for &(cell, _) in &slider.cells {
            let spot = self.shifted(cell, direction, steps);
            if !slider.cells.iter().any(|own| self.same_spot(own.0, spot) == Term::TRUE) {
                free.push(self.is_open(spot, scene)?);
            }
        }
        Ok(self.terms.all(free))
    }

    fn slide_on_grid(
        &mut self,
        slider: &Slider,
        direction: Pair,
        distance: Distance,
        binding: &mut Binding,
    ) -> Lowered<()> {
        let (scene, from) = (binding.scene, slider.cells[0].0);
        let longest = self.longest_line(direction);
        for steps in 1..=if distance == Distance::One { longest.min(1) } else { longest } {
            if distance != Distance::One && steps > self.view.spelt_steps && steps < longest {
                return self.long_slide(from, direction, Bounds::new(steps, longest), binding);
            }
            self.fits(slider, direction, steps, scene).and_then(|fits| self.assume(fits))?;
            let goes_on = if distance == Distance::UntilBlocked {
                self.fits(slider, direction, steps + 1, scene)?
            } else {
                Term::FALSE
            };
            let stops = self.terms.not(goes_on);
            self.under(stops, |this| {
                let to = this.shifted(from, direction, steps);
                let action = this.enter(from, to, direction, steps, binding);
                if this.model.rules.exprs.reads_passed() {
                    let passed = (1..=steps)
                        .map(|times| (Term::TRUE, this.shifted(from, direction, times)))
                        .collect();
                    let passed = this.named(passed, true);
                    this.bind(LocalId::PASSED, passed);
                }
                this.emit(binding, action, &mut |this, draft| {
                    slider.cells.iter().try_for_each(|cell| {
                        this.place(Term::TRUE, cell.0, Source::Code(Term::ZERO), draft)
                    })?;
                    slider.cells.iter().try_for_each(|&(cell, code)| {
                        let source = code.map_or(Source::Spot(cell), |code| {
                            Source::Code(this.terms.constant(code))
                        });
                        let to = this.shifted(cell, direction, steps);
                        this.place(Term::TRUE, to, source, draft)
                    })
                })
            })?;
        }
        Ok(())
    }

    /// One action for all of a token's slides with so many steps.
    fn long_slide(
        &mut self,
        from: Spot,
        direction: Pair,
        lengths: Bounds,
        binding: &mut Binding,
    ) -> Lowered<()> {
        // A field has the same bounds wherever it is read.
        let frame = self.view.frame;
        let most = if frame.wrap { frame.cell_count() } else { frame.height.max(frame.width) };
        let steps = self.terms.field(self.view.long_steps(), Bounds::new(lengths.low, most.into()));
        let mut along = |place, step| self.terms.sum([(place, 1), (steps, step)], 0);
        let to = Spot { row: along(from.row, direction.row), col: along(from.col, direction.col) };
        self.is_open(to, binding.scene).and_then(|is_open| self.assume(is_open))?;
        let action = self.enter(from, to, direction, lengths.low, binding);
        // `passed` is then no list, and reading it is refused.
        for local in [LocalId::STEPS, LocalId::PASSED] {
            self.bind(local, Symbolic::Scalar(Scalar::Int, steps));
        }
        self.emit(
            binding,
            Action { longest: Some(lengths.high as u32), ..action },
            &mut |this, draft| {
                this.place(Term::TRUE, from, Source::Code(Term::ZERO), draft)?;
                this.place(Term::TRUE, to, Source::Spot(from), draft)
            },
        )
    }

    fn patterns(&mut self, pattern: &Pattern, binding: &mut Binding) -> Lowered<()> {
        let (view, scene) = (self.view, binding.scene);
        let directions = pattern
            .directions
            .map_or(Ok(vec![(Term::TRUE, Pair::ZERO)]), |list| self.directions(list, scene))?;
        let mut places = vec![];
        if view.style == Style::Tokens {
            let moves = |what: &Selector| {
                what.needs_piece()
                    && what.kinds.ids().iter().all(|&kind| !view.census.is_still(kind))
            };
            let fixed = pattern.left[..pattern.run.map_or(pattern.left.len(), |run| run.left + 1)]
                .iter()
                .enumerate();
            let anchor = fixed
                .filter_map(|(element, test)| Some((element, test.what.as_ref()?)))
                .find(|(_, what)| moves(what));
            let Some((element, what)) = anchor else {
                return unfit("a pattern holds no moving piece");
            };
            for slider in self.sliders(what, scene)? {
                places.extend(directions.iter().map(|&(listed, way)| {
                    (self.shifted(slider.cells[0].0, way, -(element as i64)), listed, way)
                }));
            }
        } else {
            let origins = |&(listed, way): &(Term, Pair)| {
                pattern
                    .origins(view.frame, way, None)
                    .into_iter()
                    .map(move |from| (from, listed, way))
            };
            let mut origins: Vec<_> = directions.iter().flat_map(origins).collect();
            origins.sort_by_key(|place| place.0);
            places.extend(
                origins.into_iter().map(|(from, listed, way)| (self.spot_at(from), listed, way)),
            );
        }
        for (from, listed, direction) in places {
            self.under(listed, |this| this.pattern_at(pattern, from, direction, binding))?;
        }
        Ok(())
    }

    fn pattern_at(
        &mut self,
        pattern: &Pattern,
        from: Spot,
        direction: Pair,
        binding: &mut Binding,
    ) -> Lowered<()> {
        let (view, scene) = (self.view, binding.scene);
        let room = self.longest_line(direction) + 1
            - if view.frame.wrap { pattern.left.len() as i64 - 1 } else { 0 };
        let is_of_tokens = |what: &Selector| {
            view.style == Style::Tokens
                && what.needs_piece()
                && what.kinds.ids().iter().all(|&kind| !view.census.is_still(kind))
        };
        let longest = match pattern.run {
            Some(run) if pattern.left[run.left].what.as_ref().is_some_and(is_of_tokens) => {
                view.tokens.len() as i64
            }
            Some(_) => i64::MAX,
            None => 1,
        };
        for length in 1..=room.min(longest) as usize * usize::from(room > 0) {
            let spots: Vec<_> = (0..pattern.left.len() + length - 1)
                .map(|offset| self.shifted(from, direction, offset as i64))
                .collect();
            let mut matched = 0;
            self.under(Term::TRUE, |this| {
                let to = this.shifted(from, direction, 1);
                let action = this.enter(from, to, direction, length as i64, binding);
                for (&spot, (element, _)) in
                    spots.iter().zip(pattern.spread(pattern.run.map(|run| run.left), length))
                {
                    this.test(pattern, element, spot, scene)?;
                    matched += 1;
                }
                this.emit(binding, action, &mut |this, draft| {
                    spots
                        .iter()
                        .zip(pattern.spread(pattern.run.map(|run| run.right), length))
                        .try_for_each(|(&spot, (element, repeat))| {
                            let write = pattern.right[element];
                            let copied = if let PieceWrite::Copy(source) = write.piece {
                                spots[pattern.source(source, repeat, length)]
                            } else {
                                spot
                            };
                            let stays = write == Write::KEEP
                                || (write.ground.is_none()
                                    && matches!(write.piece, PieceWrite::Copy(_))
                                    && copied == spot
                                    && this.view.style == Style::Tokens);
                            if stays {
                                Ok(())
                            } else {
                                this.write(Term::TRUE, write, spot, copied, draft)
                            }
                        })
                })
            })?;
            if pattern.run.is_some_and(|run| matched < run.left + length) {
                break;
            }
        }
        Ok(())
    }

    fn test(
        &mut self,
        pattern: &Pattern,
        element: usize,
        spot: Spot,
        scene: &Scene,
    ) -> Lowered<()> {
        let test = &pattern.left[element];
        let is_run = pattern.run.is_some_and(|run| run.left == element);
        if test.selectors().next().is_none() || (is_run && test.matches_off_board()) {
            let on_board = self.on_board(spot);
            self.assume(on_board)?;
        }
        if test.what.is_some() {
            let uncovered = self.under_block(spot, scene).map(|covered| self.terms.not(covered))?;
            self.assume(uncovered)?;
        }
        test.selectors().try_for_each(|what| self.expect(what, spot, scene))
    }
}
