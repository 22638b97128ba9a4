//! Takes strides.

use puz_model::Cell;
use search_core::Limit;
use search_core::grid::Offset;
use search_core::packed::Trouble;
use search_core::space::Step;

use super::chart::Chart;
use super::nodes::{LayerId, Memo, Nodes};
use super::strides::{BARRED, Landing, Stride, Strides};
use crate::ground::{Routine, Terrain};

/// The state that is being expanded.
#[derive(Clone, Copy)]
struct Here {
    layer: LayerId,
    place: Offset,
    cell: i64,
    /// Whether every probe falls on the board.
    is_inland: bool,
}

pub struct Stepper<'a> {
    chart: &'a Chart,
    strides: &'a Strides,
    /// Empty for a picture whose codes are wide.
    bytes: &'a [u8],
    /// If slides are shared: for each node, the tracks of those that have come through it.
    tracks: Option<Vec<u8>>,
    terrain: Terrain<'a>,
    registers: Vec<i64>,
    /// The layer whose fields are in the registers.
    loaded: Option<LayerId>,
    next_fields: Vec<i64>,
}

impl<'a> Stepper<'a> {
    pub fn new(
        chart: &'a Chart,
        strides: &'a Strides,
        terrain: Terrain<'a>,
        shares_slides: bool,
    ) -> Self {
        Self {
            chart,
            strides,
            bytes: chart.bytes(),
            tracks: shares_slides.then(Vec::new),
            terrain,
            registers: strides.code.registers(),
            loaded: None,
            next_fields: Vec::new(),
        }
    }

    #[inline]
    pub fn expand(
        &mut self,
        layer: LayerId,
        place: Offset,
        nodes: &mut Nodes,
        steps: &mut Vec<Step>,
    ) -> Result<(), Trouble> {
        let (shape, reach) = (self.chart.shape, self.strides.reach);
        let is_inland = (reach.0..shape.height as i64 - reach.0).contains(&place.0)
            && (reach.1..shape.width as i64 - reach.1).contains(&place.1);
        let here = Here { layer, place, cell: place.0 * shape.width as i64 + place.1, is_inland };
        let strides = self.strides;
        for &index in &strides.from_code[self.code_of(here.cell as Cell)] {
            let stride = &strides.list[index as usize];
            match stride.landing {
                Landing::At(step) => self.attempt(stride, here, step, nodes, steps)?,
                Landing::Computed(_) => self.attempt(stride, here, (0, 0), nodes, steps)?,
                Landing::Along { direction, steps: lengths, until_blocked } => {
                    self.slide(stride, here, direction, lengths, until_blocked, nodes, steps)?;
                }
            }
        }
        Ok(())
    }

    #[expect(clippy::too_many_arguments, reason = "they are one landing, taken apart")]
    fn slide(
        &mut self,
        stride: &Stride,
        here: Here,
        direction: Offset,
        [shortest, longest]: [i64; 2],
        until_blocked: bool,
        nodes: &mut Nodes,
        steps: &mut Vec<Step>,
    ) -> Result<(), Trouble> {
        let chart = self.chart;
        let direction = chart.shape.shortest(direction).unwrap_or_default();
        let far = |length| (direction.0 * length, direction.1 * length);
        let strides = self.strides;
        let is_open = |&length: &i64| {
            let cell =
                chart.shape.cell((here.place.0 + far(length).0, here.place.1 + far(length).1));
            cell.is_some_and(|cell| strides.open[chart.picture.code(cell) as usize])
        };
        if stride.track > 0 && self.tracks.is_some() {
            for length in (1..=longest).take_while(is_open) {
                let before = steps.len();
                self.registers[chart.book.system.view.long_steps()] = length;
                self.attempt(stride, here, far(length), nodes, steps)?;
                let (Some(step), Some(tracks)) = (steps.get(before), &mut self.tracks) else {
                    break;
                };
                if tracks.len() < nodes.bound() {
                    nodes.budget.reserve(tracks, nodes.bound() - tracks.len())?;
                    tracks.resize(nodes.bound(), 0);
                }
                let tracks = &mut tracks[step.to as usize];
                if std::mem::replace(tracks, *tracks | stride.track) & stride.track > 0 {
                    break;
                }
            }
            return Ok(());
        }
        let clear = (1..=longest).take_while(is_open).count() as i64;
        let first = match until_blocked {
            true if chart.shape.wrap && clear == longest => return Ok(()),
            true => shortest.max(clear),
            false => shortest,
        };
        for length in first..=clear {
            self.registers[chart.book.system.view.long_steps()] = length;
            self.attempt(stride, here, far(length), nodes, steps)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn code_of(&self, cell: Cell) -> usize {
        match self.bytes.get(cell as usize) {
            Some(&code) => code.into(),
            None => self.chart.picture.code(cell) as usize,
        }
    }

    #[inline(always)]
    fn code(&self, here: Here, (down, right): Offset) -> usize {
        if here.is_inland {
            self.code_of((here.cell + down * self.chart.shape.width as i64 + right) as Cell)
        } else {
            self.terrain.code(here.place.0 + down + 1, here.place.1 + right + 1) as usize
        }
    }

    #[inline(always)]
    fn attempt(
        &mut self,
        stride: &Stride,
        here: Here,
        step: Offset,
        nodes: &mut Nodes,
        steps: &mut Vec<Step>,
    ) -> Result<(), Trouble> {
        if stride.fails.as_ref().is_some_and(|fails| self.run(fails, here.layer, here.place, nodes))
        {
            return Err(Trouble::Failed);
        }
        let mut index = stride.rest.memo;
        if let (Some(index), Some(cells)) = (&mut index, &stride.rest.cells) {
            let codes = self.strides.from_code.len() + 1;
            *index +=
                cells.iter().fold(0, |index, &offset| index * codes + self.code(here, offset));
        }
        let mut memo =
            index.map_or(Memo::Unknown, |index| nodes.layers[here.layer as usize].memos[index]);
        if let Memo::Illegal = memo {
            return Ok(());
        }
        let mut probed = 0;
        for probe in &stride.probes {
            match probe.costs[self.code(here, probe.offset)] {
                BARRED => return Ok(()),
                cost => probed += cost,
            }
        }
        if let Memo::Unknown = memo {
            memo = self.work_out(stride, here, nodes)?;
            if let Some(index) = index {
                nodes.layers[here.layer as usize].memos[index] = memo;
            }
        }
        let Memo::Legal { layer, cost } = memo else { return Ok(()) };
        let (shape, mut place) = (self.chart.shape, (here.place.0 + step.0, here.place.1 + step.1));
        if let Landing::Computed(registers) = stride.landing {
            place = registers.map(|register| self.registers[register] - 1).into();
        }
        let cell = shape.cell(place).ok_or(Trouble::Failed)?;
        if self.strides.allowed[self.code_of(cell)] {
            let place = if shape.wrap { shape.place(cell) } else { place };
            if let Some(require) = &self.strides.require
                && !self.run(require, layer, place, nodes)
            {
                return Ok(());
            }
            steps.push(Step { to: nodes.node(layer, place)?, cost: (probed + cost) as u64 });
        }
        Ok(())
    }

    fn run(&mut self, routine: &Routine, layer: LayerId, place: Offset, nodes: &Nodes) -> bool {
        if self.loaded.replace(layer) != Some(layer) {
            let fields = &nodes.layers[layer as usize].fields;
            self.registers[..fields.len()].copy_from_slice(fields);
        }
        self.chart.put_place(place, &mut self.registers);
        self.strides.code.run(routine, &mut self.registers, &self.terrain)
    }

    fn work_out(&mut self, stride: &Stride, here: Here, nodes: &mut Nodes) -> Result<Memo, Limit> {
        let rest = &stride.rest;
        if !self.run(&rest.routine, here.layer, here.place, nodes) {
            return Ok(Memo::Illegal);
        }
        let (registers, mut layer) = (&self.registers, here.layer);
        if rest.effects.iter().any(|&(field, value)| registers[field] != registers[value]) {
            self.next_fields.clear();
            self.next_fields.extend_from_slice(&nodes.layers[layer as usize].fields);
            rest.effects
                .iter()
                .for_each(|&(field, value)| self.next_fields[field] = registers[value]);
            layer = nodes.layer(&self.next_fields)?;
        }
        Ok(Memo::Legal { layer, cost: registers[rest.cost] })
    }
}
