//! Variables: as counters that move between lanes, or as rows of cells.

use puz_model::{Cell, List, Model, Slot, Value, Variable};

use crate::Scene;
use crate::drawing::colour::{BLUE, Colour, FLOOR, GREEN, INK, MUTED, RULE};
use crate::drawing::film::{Camera, Film, Layer};
use crate::drawing::mark::{Mark, ORIGIN, Outline, Point, Text, lozenge, point};
use crate::text::look::grouped;

const MOST_VARIABLES: usize = 12;
const MOST_SLOTS: usize = 100;
const GAP: i32 = 4;
/// The height of an index or a lane's name.
const LINE: i32 = 18;

pub struct Dashboard<'a> {
    gauges: Vec<Gauge<'a>>,
    width: i32,
}

/// Shows one variable.
struct Gauge<'a> {
    name: &'a str,
    variable: &'a Variable,
    /// What each slot that is shown is called.
    indices: Vec<String>,
    /// Of one cell or counter.
    unit: Point,
    form: Form,
    camera: Camera,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// A lane for each value, and a counter for each index.
    Lanes,
    /// Cells, so many to a row. Those that hold amounts fill up from below.
    Cells { columns: usize, is_amount: bool },
}

impl<'a> Dashboard<'a> {
    pub fn new(model: &'a Model, width: i32) -> Self {
        let named = model.rules.vars.iter().zip(&model.variables).take(MOST_VARIABLES);
        let gauge = |(declared, variable): (&'a puz_model::VarDeclaration, _)| {
            Gauge::new(model, &declared.name, variable, width)
        };
        Self { gauges: named.map(gauge).collect(), width }
    }

    pub fn effort(&self) -> usize {
        self.gauges.iter().map(|gauge| gauge.indices.len()).sum()
    }

    pub fn shoot(&mut self, scene: &Scene) {
        self.gauges.retain(|_| !scene.state.values.is_empty());
        self.gauges.iter_mut().for_each(|gauge| gauge.shoot(scene));
    }

    pub fn finish(self) -> Film {
        Film::flow(self.gauges.into_iter().map(Gauge::finish), point(22, 12), self.width)
    }
}

impl<'a> Gauge<'a> {
    fn new(model: &Model, name: &'a str, variable: &'a Variable, width: i32) -> Self {
        let show = |value: Value| model.rules.show(&value);
        let indices =
            Vec::from_iter(variable.slots().take(MOST_SLOTS).map(|slot| {
                Vec::from_iter(variable.indices_of(slot).into_iter().map(show)).join(",")
            }));
        let (range, has_board) = (&variable.range, model.board.cell_count() > 0);
        let is_amount = matches!(range.list(), List::Range { first: 0, last: 2.. });
        let has_lanes = !has_board && !is_amount && variable.indices.len() == 1;
        let is_flag = is_flag(variable) && !indices.iter().any(String::is_empty);
        let widest = |words: &mut dyn Iterator<Item = String>, size| {
            words
                .map(|words| Text::new(&words, ORIGIN, size, INK).bold().width())
                .max()
                .unwrap_or(0)
        };
        let index_width = widest(&mut indices.iter().cloned(), 12);
        let samples = (0..range.size().min(20)).chain(range.size().checked_sub(1));
        let value_width = widest(&mut samples.map(|at| show(range.value(at))), 14);

        let (unit, form) = if has_lanes && (2..=5).contains(&range.size()) && indices.len() <= 16 {
            (point((index_width + 24).clamp(88, 150), 24), Form::Lanes)
        } else {
            let is_amount = is_amount && model.rules.placement().is_none();
            let is_vessel = is_amount && !has_board && indices.len() <= 12;
            let least = if is_vessel { point(56, 96) } else { point(26, 26) };
            let across = if is_flag { index_width } else { index_width.max(value_width) };
            let unit = point((across + 10).clamp(least.x, 160) / 2 * 2, least.y);
            let fitting = (width / (unit.x + GAP)).max(1) as usize;
            let row = variable.indices.get(1).map(|index| index.size() as usize);
            let row = row.filter(|row| (1..=fitting).contains(row));
            let even = indices.len().div_ceil(indices.len().div_ceil(fitting).max(1)).max(1);
            (unit, Form::Cells { columns: row.unwrap_or(even), is_amount })
        };
        Self { name, variable, indices, unit, form, camera: Camera::default() }
    }

    /// From one cell or counter to the next, across and down.
    fn pitch(&self) -> Point {
        let has_captions = !self.variable.indices.is_empty() && !is_flag(self.variable);
        match self.form {
            Form::Lanes => self.unit + point(6 * GAP, GAP / 2),
            Form::Cells { .. } => self.unit + point(GAP, GAP + if has_captions { LINE } else { 0 }),
        }
    }

    fn size(&self) -> Point {
        let (count, Point { x, y }) = (self.indices.len(), self.pitch());
        match self.form {
            Form::Lanes => point(
                self.variable.range.size() as i32 * x - 2 * GAP,
                count as i32 * y + 4 * GAP + LINE,
            ),
            Form::Cells { columns, .. } => {
                point(columns as i32 * x - GAP, count.div_ceil(columns) as i32 * y)
            }
        }
    }

    fn shoot(&mut self, scene: &Scene) {
        match self.form {
            Form::Lanes => self.shoot_lanes(scene),
            Form::Cells { columns, is_amount } => {
                for (at, slot) in self.variable.slots().enumerate().take(MOST_SLOTS) {
                    let Point { x, y } = self.pitch();
                    let corner = point((at % columns) as i32 * x, (at / columns) as i32 * y);
                    let marks = self.cell(scene, slot, is_amount);
                    self.camera.show((Layer::Piece, at), marks, corner + self.unit.scaled(1, 2));
                }
            }
        }
        self.camera.end_frame();
    }

    /// Counters pile up with the first on top. Numbered ones grow with their numbers.
    fn shoot_lanes(&mut self, scene: &Scene) {
        let (range, pitch, count) = (&self.variable.range, self.pitch(), self.indices.len() as i32);
        let lane = point(self.unit.x + 4 * GAP, self.size().y - LINE);
        let middle = |value: u64| value as i32 * pitch.x + lane.x / 2;
        let lanes = (0..range.size()).flat_map(|value| {
            let name = scene.model.rules.show(&range.value(value));
            let name = Text::new(&name, point(middle(value), lane.y + 11), 12, MUTED).centred();
            [
                lozenge(point(middle(value), lane.y / 2), lane, 8).fill(FLOOR),
                name.within(lane.x).into(),
            ]
        });
        self.camera.show((Layer::Backdrop, 0), Vec::from_iter(lanes), ORIGIN);
        let mut piles = vec![0; range.size() as usize];
        for (at, index) in self.indices.iter().enumerate().rev() {
            let value = scene.state.values[self.variable.first_slot + at];
            let growth = (self.unit.x - 32) * (count - 1 - at as i32) / count;
            let width = self.unit.x - index.parse::<i64>().map_or(0, |_| growth / 2 * 2);
            let colour = Colour::named(index).unwrap_or(Colour::nth(at));
            let name =
                Text::new(index, ORIGIN, 12, colour.lettering()).centred().bold().within(width);
            let marks =
                vec![lozenge(ORIGIN, point(width, self.unit.y), 10).fill(colour), name.into()];
            let pile = &mut piles[value as usize];
            let y = lane.y - 2 * GAP - pitch.y / 2 - *pile * pitch.y;
            self.camera.show((Layer::Piece, at), marks, point(middle(value), y));
            *pile += 1;
        }
    }

    /// A flag is lit if it is true, and bears its index. Any other cell has its index below it.
    fn cell(&self, scene: &Scene, slot: Slot, is_amount: bool) -> Vec<Mark> {
        let (index, unit) = (&self.indices[slot - self.variable.first_slot], self.unit);
        let colour =
            if is_amount { FLOOR } else { colour_of(scene, self.variable, slot).unwrap_or(FLOOR) };
        let shape = lozenge(ORIGIN, unit, 6);
        let mut marks = vec![shape.clone().fill(colour)];
        if is_amount {
            let share = scene.state.values[slot] as f64 / (self.variable.range.size() - 1) as f64;
            let level = (share * f64::from(unit.y)).round() as i32;
            let corner = point(-unit.x / 2, unit.y / 2 - level);
            marks.push(
                Outline::default().rounded(corner, point(unit.x, level), 6).fill(BLUE.pale()),
            );
        }
        marks.extend((colour == FLOOR).then(|| shape.stroke(RULE, 1)));
        let text = |words: &str, at, size, colour| Text::new(words, at, size, colour).centred();
        if is_flag(self.variable) && !index.is_empty() {
            let colour = if colour == FLOOR { MUTED } else { colour.lettering() };
            marks.push(text(index, ORIGIN, 12, colour).bold().within(unit.x).into());
            return marks;
        }
        marks.push(
            text(&scene.value(slot), ORIGIN, 14, colour.lettering()).bold().within(unit.x).into(),
        );
        let caption = text(index, point(0, unit.y / 2 + LINE / 2), 11, MUTED).within(unit.x);
        marks.extend((!index.is_empty()).then(|| caption.into()));
        marks
    }

    fn finish(self) -> Film {
        let name = match self.variable.slots().len() {
            ..=MOST_SLOTS => self.name.into(),
            all => format!("{}: the first {MOST_SLOTS} of {}", self.name, grouped(all as u64)),
        };
        let name = Film::label(Text::new(&name, ORIGIN, 13, MUTED).bold().clipped(360));
        let size = self.size();
        Film::stack([name, self.camera.finish(size)], GAP)
    }
}

fn is_flag(variable: &Variable) -> bool {
    matches!(variable.range.list().get(0), Some(Value::Bool(_)))
}

/// Values have colours where there are few of them.
fn colour_of(scene: &Scene, variable: &Variable, slot: Slot) -> Option<Colour> {
    const FEW: u64 = 10;
    let position = *scene.state.values.get(slot)?;
    match variable.range.value(position) {
        Value::Bool(truth) => truth.then_some(GREEN),
        _ if variable.range.size() > FEW => None,
        _ => Colour::named(&scene.value(slot)).or(Some(Colour::nth(position as usize))),
    }
}

/// The colour of the value at a cell, of the first variable that has one for every cell.
pub fn colour_at(scene: &Scene, cell: Cell) -> Option<Colour> {
    let board = &scene.model.board;
    scene.model.variables.iter().find_map(|variable| {
        let [index] = &variable.indices[..] else { return None };
        let at = index
            .position(&board.name(cell))
            .filter(|_| index.size() == u64::from(board.cell_count()))?;
        colour_of(scene, variable, variable.first_slot + at as usize)
    })
}
