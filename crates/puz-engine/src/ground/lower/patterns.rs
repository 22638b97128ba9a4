//! The ways in which a pattern may match.

use puz_model::{Pair, Pattern, PieceWrite, Selector, Write};

use super::actions::Binding;
use super::scene::Spot;
use super::{Lowered, Lowering, Scene, unfit};
use crate::ground::{Style, Term};

impl Lowering<'_> {
    /// Whether nothing but a token can pass.
    fn is_of_tokens(&self, what: &Selector) -> bool {
        self.view.style == Style::Tokens
            && what.needs_piece()
            && what.kinds.ids().iter().all(|&kind| !self.view.census.is_still(kind))
    }

    pub(super) fn patterns(&mut self, pattern: &Pattern, binding: &mut Binding) -> Lowered<()> {
        let (view, scene) = (self.view, binding.scene);
        let directions = pattern
            .directions
            .map_or(Ok(vec![(Term::TRUE, Pair::ZERO)]), |list| self.directions(list, scene))?;
        let mut places = vec![];
        if view.style == Style::Tokens {
            let fixed = pattern.left[..pattern.run.map_or(pattern.left.len(), |run| run.left + 1)]
                .iter()
                .enumerate();
            let anchor = fixed
                .filter_map(|(element, test)| Some((element, test.what.as_ref()?)))
                .find(|(_, what)| self.is_of_tokens(what));
            let Some((element, what)) = anchor else {
                return unfit("a pattern holds no moving piece");
            };
            for token in view.tokens_of(&what.kinds) {
                let spot = self.token_spot(token, scene);
                places.extend(directions.iter().map(|&(listed, way)| {
                    (self.shifted(spot, way, -(element as i64)), listed, way)
                }));
            }
        } else {
            let count = view.frame.cell_count() as usize * directions.len();
            self.steps += count as u64;
            self.tick()?;
            self.budget.admit::<[u64; 10]>(count)?;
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
        let longest = match pattern.run {
            Some(run)
                if let Some(what) = &pattern.left[run.left].what
                    && self.is_of_tokens(what) =>
            {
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
