//! A grid: as shapes where its cells are large enough, and else as a bitmap.

use std::collections::{BTreeMap, HashMap};

use puz_model::{
    Block, Cell, Content, Evaluator, Expr, Grid, GroundChange, Instance, Pair, Symbol, Thing,
};
use search_core::Budget;

use super::troupe::Troupe;
use super::wardrobe::lettering;
use super::{Board, Hop, Overlay, Wardrobe};
use crate::Scene;
use crate::drawing::colour::{Colour, FLOOR, PAPER, RULE, TRAIL, WALL};
use crate::drawing::film::{Camera, Layer};
use crate::drawing::mark::{Mark, ORIGIN, Outline, Point, Sprite, disc, lozenge, point};

const LARGEST_CELL: i32 = 52;
const SMALLEST_SHAPE: i32 = 6;
/// On a bitmap, up to so many pieces are drawn larger than life.
const MOST_DOTS: usize = 50;
const DOT: i32 = 16;

pub struct GridStage<'a> {
    grid: Grid,
    wardrobe: &'a Wardrobe<'a>,
    overlay: Overlay<'a>,
    size: Point,
    /// A cell's side, rounded down.
    cell: i32,
    /// The rows and columns of the rules' `boxes`.
    boxes: Option<(u32, u32)>,
    /// The terrain, once it is drawn.
    backdrop: Option<Sprite>,
    /// By the thing, and whether it was given.
    sprites: HashMap<(Thing, bool), Sprite>,
}

impl<'a> GridStage<'a> {
    pub fn new(
        instance: &Instance,
        grid: Grid,
        wardrobe: &'a Wardrobe<'a>,
        overlay: Overlay<'a>,
        room: Point,
    ) -> Self {
        let (width, height) = (f64::from(grid.width), f64::from(grid.height));
        let scale = match (f64::from(room.x) / width).min(f64::from(room.y) / height) {
            // An even side has a pixel's corner for its centre.
            scale @ 2.0.. => (scale.min(LARGEST_CELL.into()) / 2.0).floor() * 2.0,
            scale @ 1.0.. => scale.floor(),
            scale => scale,
        };
        let side = |cells: f64| ((cells * scale).round() as i32).max(SMALLEST_SHAPE);
        let (size, cell) = (point(side(width), side(height)), scale as i32);
        let (boxes, sprites) = (boxes(instance), HashMap::new());
        Self { grid, wardrobe, overlay, size, cell, boxes, backdrop: None, sprites }
    }

    /// A place in a cell, in halves of its side from its top left corner.
    fn place(&self, cell: Cell, halves: i64) -> Point {
        let along = |at: u32, cells: u32, pixels: i32| {
            ((2 * i64::from(at) + halves) * i64::from(pixels) / (2 * i64::from(cells))) as i32
        };
        let Grid { width, height, .. } = self.grid;
        point(along(cell % width, width, self.size.x), along(cell / width, height, self.size.y))
    }

    fn centre(&self, cell: Cell) -> Point {
        self.place(cell, 1)
    }

    /// The terrain's cells, with each run of one colour in a row as one rectangle.
    fn terrain(&self) -> Vec<Mark> {
        let (model, Grid { width, height, .. }) = (self.wardrobe.model(), self.grid);
        let (mut floors, mut walls) = (BTreeMap::new(), BTreeMap::new());
        let outside = self.outside();
        for first in (0..height).map(|row| row * width) {
            let cells = Vec::from_iter((first..first + width).map(|cell| {
                let ground = model.ground(cell);
                let colour = self.overlay.tint(cell, self.wardrobe.ground_colour(ground));
                (
                    cell,
                    if outside[cell as usize] {
                        (PAPER, true)
                    } else {
                        (colour, model.is_wall(ground))
                    },
                )
            }));
            for run in cells.chunk_by(|one, other| one.1 == other.1) {
                let (cell, (colour, is_wall)) = run[0];
                let outline: &mut Outline =
                    if is_wall { &mut walls } else { &mut floors }.entry(colour).or_default();
                let size = point(run.len() as i32 * self.cell, self.cell);
                *outline = std::mem::take(outline).rectangle(self.place(cell, 0), size);
            }
        }
        floors.remove(&FLOOR);
        let fill = |(colour, outline): (Colour, Outline)| outline.fill(colour);
        let mut marks = vec![Outline::default().rectangle(ORIGIN, self.size).fill(FLOOR)];
        marks.extend(floors.into_iter().map(fill));
        marks.extend((self.cell >= 12).then(|| self.rules((1, 1), 1).fill(RULE)));
        marks.extend(walls.into_iter().map(fill));
        marks.extend(self.boxes.map(|boxes| self.rules(boxes, 2).fill(WALL)));
        marks
    }

    /// For each cell, whether it is a blank between the edge and a level's outer wall.
    fn outside(&self) -> Vec<bool> {
        let (model, Grid { width, height, .. }) = (self.wardrobe.model(), self.grid);
        let setting = &self.wardrobe.setting;
        let blank =
            model.legend.code(&Symbol::new(" ")).filter(|_| !setting.state.pieces.is_empty());
        let is_blank = |cell| {
            Some(model.terrain.code(cell)) == blank && setting.content(cell) == Content::FLOOR
        };
        let is_edge = |&cell: &Cell| {
            [0, width - 1].contains(&(cell % width)) || [0, height - 1].contains(&(cell / width))
        };
        let mut outside = vec![false; self.grid.cell_count() as usize];
        let mut pending = Vec::from_iter((0..self.grid.cell_count()).filter(is_edge));
        while let Some(cell) = pending.pop() {
            if model.is_wall(model.ground(cell))
                || std::mem::replace(&mut outside[cell as usize], true)
            {
                continue;
            } else if !is_blank(cell) {
                return vec![false; outside.len()];
            }
            pending.extend(Pair::ORTHOGONAL.iter().filter_map(|&side| self.grid.step(cell, side)));
        }
        outside
    }

    /// Lines around each part of so many rows and columns.
    fn rules(&self, (rows, columns): (u32, u32), width: i32) -> Outline {
        let places = |cells: u32, every: u32, side: i32| {
            let place = move |at| (at as i32 * self.cell - width / 2).min(side - width).max(0);
            (0..=cells).step_by(every as usize).map(place)
        };
        let Point { x: across, y: down } = self.size;
        let level =
            places(self.grid.height, rows, down).map(|y| (point(0, y), point(across, width)));
        let upright =
            places(self.grid.width, columns, across).map(|x| (point(x, 0), point(width, down)));
        level.chain(upright).fold(Outline::default(), |all, (at, size)| all.rectangle(at, size))
    }

    fn ground_sprite(&mut self, ground: Thing, is_terrain: bool) -> Sprite {
        let Self { wardrobe, cell, .. } = *self;
        let make = || {
            let square = lozenge(ORIGIN, point(cell, cell), 0).fill(wardrobe.ground_colour(ground));
            let under = (!is_terrain).then_some(square);
            Sprite::new(under.into_iter().chain(wardrobe.ground_marks(ground, cell)).collect())
        };
        self.sprites.entry((ground, is_terrain)).or_insert_with(make).clone()
    }

    fn show_pieces(&mut self, troupe: &Troupe, side: i32, camera: &mut Camera) {
        let wardrobe = self.wardrobe;
        for member in &troupe.members {
            let given = wardrobe.setting.state.pieces.binary_search(&(member.cell, member.piece));
            let make = || wardrobe.piece(member.piece, side, given.is_ok()).into();
            let sprite = self.sprites.entry((member.piece, given.is_ok())).or_insert_with(make);
            camera.show((Layer::Piece, member.number), sprite.clone(), self.centre(member.cell));
        }
    }

    fn shoot_shapes(&mut self, scene: &Scene, troupe: &Troupe, camera: &mut Camera) {
        if self.backdrop.is_none() {
            self.backdrop = Some(self.terrain().into());
            for cell in 0..self.grid.cell_count() {
                let ground = scene.model.ground(cell);
                let marks = self.ground_sprite(ground, true);
                // A key or a door that will always be there stays legible over a trail.
                let is_on_top = self.wardrobe.is_spot(ground)
                    && ground.label.is_some()
                    && scene.model.ground_change != GroundChange::Written;
                let layer = if is_on_top { Layer::Scenery } else { Layer::Backdrop };
                if !marks.is_empty() {
                    camera.fix((layer, 1 + cell as usize), marks, self.centre(cell));
                }
            }
        }
        camera.show((Layer::Backdrop, 0), self.backdrop.clone().unwrap_or_default(), ORIGIN);
        for &(cell, ground) in &scene.state.ground {
            let sprite = self.ground_sprite(ground, false);
            camera.show((Layer::Ground, cell as usize), sprite, self.centre(cell));
        }
        for (block, code) in scene.blocks() {
            let colour = self.wardrobe.block_colour(block.kind, code);
            let mut marks = vec![self.block_outline(block).fill(colour)];
            let symbol =
                scene.model.legend[code].symbol.as_ref().map_or_default(ToString::to_string);
            let ink = colour.lettering().towards(colour, 25);
            marks.extend(lettering(&symbol, self.cell, 32, ink).map(Mark::from));
            camera.show((Layer::Block, code as usize), marks, self.centre(block.cells[0]));
        }
        self.show_pieces(troupe, self.cell, camera);
    }

    /// A rounded rectangle over each cell, each pair side by side and each square of four.
    fn block_outline(&self, block: &Block) -> Outline {
        let (gap, origin) = ((self.cell / 16).max(1), self.centre(block.cells[0]));
        let corners = Vec::from_iter(block.cells.iter().map(|&cell| self.place(cell, 0) - origin));
        let has =
            |at: Point| corners.binary_search_by_key(&(at.y, at.x), |at| (at.y, at.x)).is_ok();
        let mut outline = Outline::default();
        for &corner in &corners {
            for reach in
                [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| point(x, y).scaled(self.cell, 1))
            {
                if [reach, point(reach.x, 0), point(0, reach.y)].iter().all(|&by| has(corner + by))
                {
                    let size = reach + point(self.cell - 2 * gap, self.cell - 2 * gap);
                    outline = outline.rounded(corner + point(gap, gap), size, self.cell / 5);
                }
            }
        }
        outline
    }

    /// Each pixel is the mean of four samples.
    fn terrain_bitmap(&self) -> Vec<Colour> {
        let (model, Grid { width, height, .. }) = (self.wardrobe.model(), self.grid);
        let mut by_code = vec![None; model.legend.entries().len()];
        let mut colour = |cell: Cell| {
            let known = &mut by_code[model.terrain.code(cell) as usize];
            let plain =
                known.get_or_insert_with(|| self.wardrobe.ground_colour(model.ground(cell)));
            self.overlay.tint(cell, *plain)
        };
        let samples = |pixels: i32, cells: u32| {
            let sample = |quarters| (quarters * u64::from(cells) / (4 * pixels as u64)) as u32;
            Vec::from_iter((0..pixels as u64).map(|at| [sample(4 * at + 1), sample(4 * at + 3)]))
        };
        let columns = samples(self.size.x, width);
        let mut pixels = vec![];
        for rows in samples(self.size.y, height) {
            pixels.extend(columns.iter().map(|&[left, right]| {
                let [upper, lower] = rows
                    .map(|row| colour(row * width + left).towards(colour(row * width + right), 50));
                upper.towards(lower, 50)
            }));
        }
        pixels
    }

    fn shoot_bitmap(&mut self, scene: &Scene, troupe: &Troupe, camera: &mut Camera) {
        if self.backdrop.is_none() {
            self.backdrop = Some(vec![Mark::Bitmap(self.size, self.terrain_bitmap())].into());
        }
        let (wardrobe, state) = (self.wardrobe, &scene.state);
        let has_dots = state.pieces.len() <= MOST_DOTS;
        let grounds = state.ground.iter().map(|&(at, ground)| (at, wardrobe.ground_colour(ground)));
        let pieces = state.pieces.iter().filter(|_| !has_dots);
        let pieces = pieces.map(|&(at, piece)| (at, wardrobe.piece_colour(piece)));
        let blocks = scene.blocks().flat_map(|(block, code)| {
            block.cells.iter().map(move |&at| (at, wardrobe.block_colour(block.kind, code)))
        });
        let mut sprite = self.backdrop.clone().unwrap_or_default();
        for (cell, colour) in grounds.chain(pieces).chain(blocks) {
            let [Mark::Bitmap(size, pixels)] = &mut Sprite::make_mut(&mut sprite)[..] else {
                break;
            };
            let corner = self.place(cell, 0);
            let end = self.place(cell, 2).max(corner + point(1, 1));
            for row in (corner.y..end.y).map(|y| y * size.x) {
                pixels[(row + corner.x) as usize..(row + end.x) as usize].fill(colour);
            }
        }
        camera.show((Layer::Backdrop, 0), sprite, ORIGIN);
        if has_dots {
            self.show_pieces(troupe, DOT, camera);
        }
    }
}

impl Board for GridStage<'_> {
    fn size(&self) -> Point {
        self.size
    }

    fn effort(&self) -> usize {
        let start = &self.wardrobe.setting;
        let covered: usize = start.pieces().map(|(_, cells)| cells.len()).sum();
        let is_ground_fixed = start.model.ground_change != GroundChange::Written;
        let needs_bitmaps =
            covered > MOST_DOTS || !start.state.blocks.is_empty() || !is_ground_fixed;
        match self.cell {
            ..SMALLEST_SHAPE if needs_bitmaps => (self.size.x * self.size.y / 10) as usize,
            _ if is_ground_fixed => covered,
            _ => covered + self.grid.cell_count() as usize / 4,
        }
    }

    fn shoot(&mut self, scene: &Scene, troupe: &Troupe, camera: &mut Camera) {
        match self.cell {
            ..SMALLEST_SHAPE => self.shoot_bitmap(scene, troupe, camera),
            _ => self.shoot_shapes(scene, troupe, camera),
        }
    }

    /// A jump is a thin line, and a step over a joined edge leaves a stub at each side.
    fn trail(&mut self, mut from: Cell, hops: &[Hop]) -> Vec<Mark> {
        let width = (self.cell / 8).max(2);
        let (mut steps, mut jumps) = (Outline::default(), Outline::default());
        let mut points = vec![self.centre(from)];
        for &(to, direction) in hops {
            let (start, end) = (self.centre(from), self.centre(to));
            let flat = Grid { wrap: false, ..self.grid };
            match direction {
                Some(direction) if flat.step(from, direction) == Some(to) => {
                    extend(&mut points, end)
                }
                Some(direction) => {
                    let sign = point(direction.col.signum() as i32, direction.row.signum() as i32);
                    points.push(start + sign.scaled(self.cell, 2));
                    steps = steps.line(&points);
                    points = vec![end - sign.scaled(self.cell, 2), end];
                }
                None => {
                    jumps = jumps.line(&[start, end]);
                    steps = steps.line(&std::mem::replace(&mut points, vec![end]));
                }
            }
            from = to;
        }
        vec![
            jumps.stroke(TRAIL.towards(PAPER, 40), (width / 3).max(1)),
            steps.line(&points).stroke(TRAIL, width),
        ]
    }

    fn trailhead(&self, cell: Cell) -> Vec<Mark> {
        let ring = disc(self.centre(cell), (self.cell / 5).max(4));
        vec![ring.clone().fill(PAPER), ring.stroke(TRAIL, (self.cell / 10).max(2))]
    }
}

/// Adds a point to a line, in place of the last one if it goes straight on.
fn extend(points: &mut Vec<Point>, next: Point) {
    if let [.., before, last] = points[..] {
        let (old, new) = (last - before, next - last);
        if old.x * new.y == old.y * new.x && old.x * new.x + old.y * new.y >= 0 {
            points.pop();
        }
    }
    points.push(next);
}

fn boxes(instance: &Instance) -> Option<(u32, u32)> {
    let (exprs, budget) = (&instance.model.rules.exprs, Budget::unlimited(1));
    let mut evaluator = Evaluator::new(instance, &budget);
    let mut side = |id| {
        let is_known = exprs.free_locals(id).is_empty() && !evaluator.reads_state(id);
        let side = is_known.then(|| evaluator.int(id, &Default::default()))?.ok()?;
        u32::try_from(side).ok().filter(|&side| side > 0)
    };
    exprs.ids().find_map(|id| match exprs[id] {
        Expr::Boxes(rows, columns) => side(rows).zip(side(columns)),
        _ => None,
    })
}
