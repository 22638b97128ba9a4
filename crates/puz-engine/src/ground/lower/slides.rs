//! The ways in which a slide may match.

use puz_model::{Along, Cell, Distance, LocalId, Pair, Selector, Slide};

use super::actions::Binding;
use super::edits::{Draft, Source};
use super::scene::Spot;
use super::symbolic::{Scalar, Symbolic};
use super::{Lowered, Lowering, Scene, Stop};
use crate::ground::{Action, Bounds, Field, Style, Term};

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
            return Ok(view
                .tokens_of(&what.kinds)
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

    pub(super) fn slides(&mut self, slide: &Slide, binding: &mut Binding) -> Lowered<()> {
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
            // As a constant, a weight that is too large is refused.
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
                    this.carry(from, to, draft)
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
        let action = Action { longest: Some(lengths.high as u32), ..action };
        self.emit(binding, action, &mut |this, draft| this.carry(from, to, draft))
    }

    fn carry(&mut self, from: Spot, to: Spot, draft: &mut Draft) -> Lowered<()> {
        self.place(Term::TRUE, from, Source::Code(Term::ZERO), draft)?;
        self.place(Term::TRUE, to, Source::Spot(from), draft)
    }
}
