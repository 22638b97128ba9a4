//! Moves, taken apart into table look-ups and a remainder that is worth remembering.
//!
//! Each condition or part of a cost that reads one cell at a fixed offset becomes a [`Probe`]. The
//! rest is bytecode. If that reads at most two cells, its result is kept by their codes.

use puz_model::{Cost, Distance, Matcher, Model};
use search_core::grid::{Offset, Shape};

use super::slides::{ignores_length, longest_legal, moves_pieces};
use crate::ground::{Action, Bytecode, FieldId, Op, Routine, System, Term, Terms};
use crate::method::Refusal;

/// In a probe's table, for a code that makes the move illegal.
pub const BARRED: i64 = i64::MIN;

/// What the cell at one offset adds to a move's cost, by its code.
#[derive(PartialEq)]
pub struct Probe {
    pub offset: Offset,
    pub costs: Box<[i64]>,
}

pub enum Landing {
    At(Offset),
    /// After so many steps over open cells: any number of them, or only the most.
    Along {
        direction: Offset,
        steps: [i64; 2],
        until_blocked: bool,
    },
    /// At the row and column in these registers.
    Computed([usize; 2]),
}

/// The part of a move that no probe covers.
pub struct Rest {
    pub routine: Routine,
    /// The register that holds its share of the cost.
    pub cost: usize,
    /// Each variable that it sets, and the register that holds the value.
    pub effects: Vec<(FieldId, usize)>,
    pub reads_variables: bool,
    /// The cells that it reads, if at most two and if it does not care where the walker is.
    pub cells: Option<Vec<Offset>>,
    /// Where its results begin among those that are kept for each layer.
    pub memo: Option<usize>,
}

pub struct Stride {
    pub landing: Landing,
    pub probes: Vec<Probe>,
    pub rest: Rest,
    pub fails: Option<Routine>,
    /// The least and the most that it can cost.
    pub costs: [Cost; 2],
    /// A bit of its own, for a slide whose legality, effects and cost are the same at any length.
    pub track: u8,
}

pub struct Strides {
    pub list: Vec<Stride>,
    /// By the code of the walker's own cell, the strides that this does not bar.
    pub from_code: Vec<Vec<u32>>,
    pub code: Bytecode,
    /// By code: whether the walker can slide over it, and whether `require` lets it stand there.
    pub open: Vec<bool>,
    pub allowed: Vec<bool>,
    /// The rest of `require`, which reads more than that code.
    pub require: Option<Routine>,
    /// No probe reaches farther.
    pub reach: Offset,
    pub memo_length: usize,
}

/// Reads terms as seen from the walker.
#[derive(Clone, Copy)]
pub struct Viewpoint {
    pub shape: Shape,
    pub place: [FieldId; 2],
}

impl Viewpoint {
    /// How far a row and a column lie from the walker's, if that is constant.
    fn offset(self, terms: &Terms, coordinates: [Term; 2]) -> Option<Offset> {
        let along = |axis: usize, size: usize| {
            let term = match terms[coordinates[axis]] {
                Op::Wrap { term, size: lap } if lap == size as i64 => term,
                _ => coordinates[axis],
            };
            match terms.linear(term) {
                (parts, place) if parts.is_empty() && size == 1 => Some(place - 1),
                (parts, offset) => {
                    matches!(parts[..], [(own, 1)] if terms.as_field(own) == Some(self.place[axis]))
                        .then_some(offset)
                }
            }
        };
        // Farther offsets could overflow.
        let offset = along(0, self.shape.height).zip(along(1, self.shape.width))?;
        (offset.0.abs().max(offset.1.abs()) < i32::MAX.into()).then_some(offset)
    }

    /// The offset of the one cell whose code decides a term.
    pub fn only_cell(self, terms: &Terms, term: Term) -> Option<Offset> {
        let Op::Terrain { row, col } = terms[terms.base(term)] else { return None };
        self.offset(terms, [row, col])
    }

    /// The cells that terms read at fixed offsets, unless they read others too, and the fields that
    /// they read otherwise.
    fn footprint(self, terms: &Terms, roots: &[Term]) -> (Option<Vec<Offset>>, Vec<FieldId>) {
        let (mut cells, mut fields, mut reads_others) = (Vec::new(), Vec::new(), false);
        let (mut waiting, mut seen) = (roots.to_vec(), hashbrown::HashSet::new());
        while let Some(term) = waiting.pop() {
            match self.only_cell(terms, term) {
                _ if !seen.insert(term) => {}
                Some(offset) => cells.push(offset),
                None => {
                    reads_others |= matches!(terms[term], Op::Terrain { .. });
                    fields.extend(terms.as_field(term));
                    waiting.extend(terms[term].operands());
                }
            }
        }
        cells.sort_unstable();
        cells.dedup();
        ((!reads_others).then_some(cells), fields)
    }
}

struct Builder<'a> {
    system: &'a mut System,
    model: &'a Model,
    viewpoint: Viewpoint,
    code: Bytecode,
    codes: usize,
    /// The most results that one stride may keep for a layer.
    longest_memo: usize,
    memo_length: usize,
}

impl Strides {
    pub fn new(system: &mut System, place: [FieldId; 2], model: &Model) -> Result<Self, Refusal> {
        let (terms, view) = (&system.terms, &system.view);
        let viewpoint = Viewpoint { shape: view.frame.into(), place };
        let reads_own_cell = |&test: &Term| viewpoint.only_cell(terms, test) == Some((0, 0));
        let (tests, wider_tests): (Vec<_>, Vec<_>) =
            terms.conjuncts(system.require.value).into_iter().partition(reads_own_cell);
        if !system.autos.is_empty() {
            return Err(Refusal::unfit("there are autos"));
        } else if system.require.fails != Term::FALSE {
            return Err(Refusal::unfit("a `require` may fail"));
        } else if view.tokens.len() > 1
            && system.moves.iter().any(|action| action.longest.is_some())
        {
            return Err(Refusal::unfit("an added piece may block a long slide"));
        }
        let operators = &model.rules.moves().moves;
        let mut long_slides = system.moves.iter().filter(|action| action.longest.is_some());
        if long_slides.any(|action| moves_pieces(&operators[action.operator])) {
            return Err(Refusal::unfit("a long slide goes on to move pieces"));
        }
        let entries = model.legend.entries();
        let allowed = (0..entries.len() as i64)
            .map(|code| tests.iter().all(|&test| terms.value_at(test, code) == 1));
        let allowed: Vec<bool> = allowed.collect();
        let open = entries.iter().map(|entry| {
            !model.is_wall(entry.content.ground)
                && entry.content.piece.is_none_or(|piece| !view.census.is_still(piece.kind))
        });
        let open = open.collect();

        let has_variables = view.live_fields().any(|field| !place.contains(&field));
        let longest_memo =
            (viewpoint.shape.cells() / if has_variables { 16 } else { 1 }).clamp(64, 1 << 16);
        let (code, actions) = (Bytecode::new(view), system.moves.clone());
        let mut builder = Builder {
            system,
            model,
            viewpoint,
            code,
            codes: entries.len() + 1,
            longest_memo,
            memo_length: 0,
        };
        let mut list: Vec<Stride> = actions.iter().map(|action| builder.stride(action)).collect();
        let wider = builder.system.terms.all(wider_tests);
        let require =
            (wider != Term::TRUE).then(|| builder.code.routine(&builder.system.terms, wider, &[]));
        if !viewpoint.shape.wrap && !allowed.contains(&false) && require.is_none() {
            let even = list.iter_mut().zip(&actions).filter(|(stride, action)| {
                matches!(stride.landing, Landing::Along { steps: [1, _], until_blocked: false, .. })
                    && stride.costs[0] == stride.costs[1]
                    && ignores_length(&operators[action.operator], model)
            });
            even.zip(0..u8::BITS).for_each(|((stride, _), bit)| stride.track = 1 << bit);
        }
        let from_code = (0..entries.len()).map(|code| {
            let bars = |probe: &Probe| probe.offset == (0, 0) && probe.costs[code] == BARRED;
            let is_tried =
                |stride: &Stride| stride.fails.is_some() || !stride.probes.iter().any(bars);
            (0..)
                .zip(&list)
                .filter(|(_, stride)| is_tried(stride))
                .map(|(index, _)| index)
                .collect()
        });
        let from_code = from_code.collect();
        let offsets = list.iter().flat_map(|stride| {
            stride
                .probes
                .iter()
                .map(|probe| probe.offset)
                .chain(stride.rest.cells.iter().flatten().copied())
        });
        let reach = offsets.fold((0, 0), |reach, offset| {
            (offset.0.abs().max(reach.0), offset.1.abs().max(reach.1))
        });
        Ok(Self {
            list,
            from_code,
            code: builder.code,
            open,
            allowed,
            require,
            reach,
            memo_length: builder.memo_length,
        })
    }

    /// Each step with the least that it can cost, unless a move may land anywhere.
    pub fn cheapest_steps(&self) -> Option<Vec<(Offset, Cost)>> {
        let step = |stride: &Stride| match stride.landing {
            Landing::At(step) => Some((step, stride.costs[0])),
            // A slide is a run of steps that share its cost.
            Landing::Along { direction, steps, .. } => {
                Some((direction, stride.costs[0] / steps[1] as Cost))
            }
            Landing::Computed(_) => None,
        };
        self.list.iter().map(step).collect()
    }

    /// Whether each has a fixed step and a fixed cost.
    pub fn are_regular(&self) -> bool {
        self.list.iter().all(|stride| {
            matches!(stride.landing, Landing::At(_)) && stride.costs[0] == stride.costs[1]
        })
    }
}

impl Builder<'_> {
    fn stride(&mut self, action: &Action) -> Stride {
        let place = self.viewpoint.place;
        let legal = longest_legal(self.system, action);
        let (probes, guard, cost) = self.split(action);
        let System { terms, view, .. } = &mut *self.system;
        let mut results = vec![cost];
        let effects = action.effects.iter().filter(|(field, _)| !place.contains(field));
        let effects: Vec<_> = effects.copied().collect();
        results.extend(effects.iter().map(|effect| effect.1));
        let target = place.map(|field| {
            let moved = action.effects.iter().find(|effect| effect.0 == field);
            moved.map_or_else(|| terms.field(field, view.fields[field].1), |effect| effect.1)
        });
        let landing = if let Some(longest) = action.longest {
            let matcher = &self.model.rules.moves().moves[action.operator].matcher;
            let until_blocked = matches!(matcher, Some(Matcher::Slide(slide)) if slide.distance == Distance::UntilBlocked);
            let longest = legal.filter(|_| !until_blocked).unwrap_or(longest.into());
            Landing::Along {
                direction: (action.direction.row, action.direction.col),
                steps: [action.length.into(), longest],
                until_blocked,
            }
        } else if let Some(offset) = self.viewpoint.offset(terms, target) {
            Landing::At(offset)
        } else {
            results.extend(target);
            Landing::Computed(target.map(|term| self.code.register(terms, term)))
        };

        let (cells, fields) = self.viewpoint.footprint(terms, &[&results[..], &[guard]].concat());
        let is_local =
            matches!(landing, Landing::At(_)) && !fields.iter().any(|field| place.contains(field));
        let cells = cells.filter(|cells| is_local && cells.len() <= 2);
        let kept = cells.as_ref().map(|cells| self.codes.saturating_pow(cells.len() as u32));
        let memo = kept.filter(|&kept| kept <= self.longest_memo).map(|kept| {
            self.memo_length += kept;
            self.memo_length - kept
        });
        let rest = Rest {
            routine: self.code.routine(terms, guard, &results),
            cost: self.code.register(terms, cost),
            effects: effects
                .iter()
                .map(|&(field, term)| (field, self.code.register(terms, term)))
                .collect(),
            reads_variables: !fields.is_empty(),
            cells,
            memo,
        };
        let fails =
            (action.fails != Term::FALSE).then(|| self.code.routine(terms, action.fails, &[]));
        let bounds = terms.bounds(action.cost);
        Stride {
            landing,
            probes,
            rest,
            fails,
            track: 0,
            costs: [bounds.low, bounds.high].map(|cost| cost.max(0) as Cost),
        }
    }

    /// The probes, nearest first, and what is left of the guard and of the cost.
    fn split(&mut self, action: &Action) -> (Vec<Probe>, Term, Term) {
        let terms = &mut self.system.terms;
        let mut probes: Vec<Probe> = Vec::new();
        let mut absorb = |terms: &Terms, term, update: &dyn Fn(i64, i64) -> i64| {
            let Some(offset) = self.viewpoint.only_cell(terms, term) else { return false };
            let index =
                probes.iter().position(|probe| probe.offset == offset).unwrap_or_else(|| {
                    probes.push(Probe { offset, costs: vec![0; self.codes].into() });
                    probes.len() - 1
                });
            for (code, cost) in (0..).zip(&mut probes[index].costs) {
                *cost = update(*cost, terms.value_at(term, code));
            }
            true
        };
        let (mut parts, constant) = terms.linear(action.cost);
        parts.retain(|&(part, factor)| {
            !absorb(terms, part, &|cost, value| cost.wrapping_add(factor.wrapping_mul(value)))
        });
        let mut tests = terms.conjuncts(action.guard);
        tests.retain(|&test| {
            !absorb(terms, test, &|cost, holds| if holds == 1 { cost } else { BARRED })
        });
        probes.sort_by_key(|probe| probe.offset.0.abs() + probe.offset.1.abs());
        (probes, terms.all(tests), terms.sum(parts, constant))
    }
}
