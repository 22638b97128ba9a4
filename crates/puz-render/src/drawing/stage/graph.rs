//! A graph, or of a big one the part around the answer.

use std::collections::{BTreeMap, HashMap, HashSet};

use puz_model::{Cell, Cost, Graph};

use super::troupe::Troupe;
use super::{Board, Hop, Overlay, Wardrobe, layout, variables};
use crate::Scene;
use crate::drawing::colour::{Colour, FLOOR, INK, MUTED, PAPER, RED, TRAIL, WALL};
use crate::drawing::film::{Camera, Layer};
use crate::drawing::mark::{Mark, ORIGIN, Outline, Point, Text, lozenge, point};
use crate::text::look::grouped;

const MOST_NODES: usize = 80;
/// Of a graph with more, so many are shown around a short answer.
const NEARBY_NODES: usize = 30;
/// A longer answer is shown alone.
const SHORT: usize = 10;
/// Room for a piece on top of a node.
const MARGIN: Point = point(16, 26);

pub struct GraphStage<'a> {
    wardrobe: &'a Wardrobe<'a>,
    overlay: Overlay<'a>,
    nodes: BTreeMap<Cell, Node>,
    /// The lightest between each two nodes that are shown.
    edges: BTreeMap<(Cell, Cell), Option<Cost>>,
    size: Point,
    /// Says what is left out.
    note: Option<Text>,
    is_set: bool,
    /// The latest node on the trail that is shown. A trail starts the focus.
    last_passed: Cell,
}

struct Node {
    name: Text,
    centre: Point,
    size: Point,
}

impl<'a> GraphStage<'a> {
    pub fn new(
        graph: &Graph,
        wardrobe: &'a Wardrobe<'a>,
        overlay: Overlay<'a>,
        focus: &[Cell],
        room: Point,
    ) -> Self {
        let focus = Vec::from_iter(spread_over(focus));
        let count = graph.nodes.count() as usize;
        let is_whole = count <= MOST_NODES;
        let is_alone = !is_whole && focus.len() > SHORT;
        let shown = choose(
            graph,
            &focus,
            if is_whole {
                count
            } else if is_alone {
                0
            } else {
                NEARBY_NODES
            },
        );
        let index: HashMap<Cell, usize> = shown.iter().copied().zip(0..).collect();
        let mut edges = BTreeMap::new();
        for &from in &shown {
            let leaving = graph.adjacency().leaving(from);
            edges.extend(
                leaving
                    .filter(|edge| index.contains_key(&edge.0))
                    .map(|(to, weight)| ((from, to), weight)),
            );
        }
        let height = if shown.len() > 30 { 22 } else { 32 };
        let names = Vec::from_iter(shown.iter().map(|&node| {
            let name = wardrobe.model().rules.show(&graph.nodes.name(node));
            Text::new(&name, ORIGIN, height / 5 + 7, INK).centred().bold().clipped(130)
        }));
        let sizes = Vec::from_iter(
            names.iter().map(|name| point(height.max(name.width() / 2 * 2 + 12), height)),
        );

        let link = |from, to, length| (index[&from], index[&to], length);
        let mut links = Vec::from_iter(
            edges.iter().map(|(&(from, to), weight)| link(from, to, weight.unwrap_or(1) as f64)),
        );
        links.retain(|link| link.0 != link.1);
        let room = room - MARGIN - MARGIN;
        let centres = if is_alone {
            layout::snake(&sizes, room)
        } else {
            layout::place(&sizes, &links, room)
        };
        let boxes = || {
            centres.iter().zip(&sizes).map(|(&centre, size)| (centre, size.scaled(1, 2) + MARGIN))
        };
        let corner =
            boxes().map(|(centre, half)| centre - half).reduce(Point::min).unwrap_or(ORIGIN);
        let mut size =
            boxes().map(|(centre, half)| centre + half - corner).fold(ORIGIN, Point::max);

        let note = (!is_whole).then(|| {
            let words = format!("{} of {} nodes", shown.len(), grouped(count as u64));
            Text::new(&words, point(0, size.y - 8), 12, MUTED)
        });
        size.x = size.x.max(note.as_ref().map_or(0, Text::width));
        let node =
            |(at, name)| (shown[at], Node { name, centre: centres[at] - corner, size: sizes[at] });
        let nodes = names.into_iter().enumerate().map(node).collect();
        Self {
            wardrobe,
            overlay,
            nodes,
            edges,
            size,
            note,
            is_set: false,
            last_passed: focus.first().copied().unwrap_or(0),
        }
    }

    /// A line between two nodes, with a head at its end if it goes one way.
    fn edge(&self, outline: Outline, (from, to): (Cell, Cell), has_head: bool) -> Outline {
        let (start, Node { centre: end, size, .. }) = (self.nodes[&from].centre, &self.nodes[&to]);
        if from == to {
            let corner = *end + point(size.x / 2 - 12, -size.y / 2 - 10);
            return outline.rounded(corner, point(20, 20), 10);
        }
        let outline = outline.line(&[start, *end]);
        if !has_head {
            return outline;
        }
        let [x, y] = [start.x - end.x, start.y - end.y].map(f64::from);
        let length = x.hypot(y).max(1.0);
        let at = |back: f64, aside: f64| {
            *end + point(
                ((x * back - y * aside) / length).round() as i32,
                ((y * back + x * aside) / length).round() as i32,
            )
        };
        // The node is a line with a half disc at each end.
        let is_inside = |&back: &f64| {
            let Point { x, y } = at(back, 0.0) - *end;
            (x.abs() - (size.x - size.y) / 2).max(0).pow(2) + y * y < (size.y / 2 + 3).pow(2)
        };
        let tip = (0..size.x).map(f64::from).find(|back| !is_inside(back)).unwrap_or(0.0);
        outline.line(&[at(tip + 9.0, 5.0), at(tip, 0.0), at(tip + 9.0, -5.0)])
    }

    fn set_up(&self, camera: &mut Camera) {
        let most_weights = self.nodes.len() + 24;
        let back = |&(from, to): &(Cell, Cell)| self.edges.get(&(to, from));
        let is_twin = |(ends, weight): &(&(Cell, Cell), &Option<Cost>)| {
            ends.0 > ends.1 && back(ends) == Some(weight)
        };
        let edges = Vec::from_iter(self.edges.iter().filter(|edge| !is_twin(edge)));
        let lines = edges.iter().fold(Outline::default(), |all, (ends, _)| {
            self.edge(all, **ends, back(ends).is_none())
        });
        let lines = match edges.len() > 3 * self.nodes.len() {
            true => lines.stroke(MUTED.towards(PAPER, 78), 1),
            false => lines.stroke(MUTED.towards(PAPER, 45), 2),
        };
        camera.leave(
            Layer::Backdrop,
            [lines].into_iter().chain(self.note.clone().map(Mark::from)).collect(),
        );

        if let Overlay::Cycle(cycle) = self.overlay {
            let ends = cycle.iter().copied().zip(cycle.iter().copied().cycle().skip(1));
            let shown = ends.filter(|ends| self.edges.contains_key(ends));
            let lines = shown.fold(Outline::default(), |all, ends| self.edge(all, ends, true));
            camera.leave(Layer::Trail, vec![lines.stroke(RED, 3)]);
        }
        let mut weights = vec![];
        for &(ends, weight) in edges.iter().filter(|_| edges.len() <= most_weights) {
            let Some(weight) = weight.filter(|_| ends.0 != ends.1) else { continue };
            let (start, end) = (self.nodes[&ends.0].centre, self.nodes[&ends.1].centre);
            // Off the middle, where edges cross; and nearer its start, if the way back differs.
            let at = start
                + (end - start).scaled(
                    if back(ends).is_some_and(|back| *back != Some(weight)) { 33 } else { 44 },
                    100,
                );
            let text = Text::new(&self.wardrobe.model().unit.show(weight), at, 12, MUTED).centred();
            weights.extend([lozenge(at, point(text.width() + 6, 16), 8).fill(PAPER), text.into()]);
        }
        camera.fix((Layer::Scenery, 0), weights, ORIGIN);
    }

    fn node_marks(&self, cell: Cell, node: &Node, scene: &Scene) -> Vec<Mark> {
        let colour = self.overlay.tint(cell, variables::colour_at(scene, cell).unwrap_or(FLOOR));
        let shape = lozenge(ORIGIN, node.size, node.size.y);
        let name = Text { colour: colour.lettering(), ..node.name.clone() };
        let mut marks = vec![shape.clone().fill(colour), shape.stroke(WALL, 2), name.into()];
        if let Overlay::Order(order) = self.overlay
            && let Some(place) = order.iter().position(|&each| each == cell)
        {
            marks.extend(badge(
                &(place + 1).to_string(),
                point(4, 0) - node.size.scaled(1, 2),
                TRAIL,
            ));
        }
        marks
    }
}

impl Board for GraphStage<'_> {
    fn size(&self) -> Point {
        self.size
    }

    fn effort(&self) -> usize {
        self.nodes.len() + self.wardrobe.setting.state.pieces.len()
    }

    fn shoot(&mut self, scene: &Scene, troupe: &Troupe, camera: &mut Camera) {
        if !std::mem::replace(&mut self.is_set, true) {
            self.set_up(camera);
        }
        for (&cell, node) in &self.nodes {
            camera.show(
                (Layer::Scenery, 1 + cell as usize),
                self.node_marks(cell, node, scene),
                node.centre,
            );
        }
        for member in &troupe.members {
            let Some(node) = self.nodes.get(&member.cell) else { continue };
            let at = node.centre - point(0, node.size.y / 2 + 6);
            camera.show(
                (Layer::Piece, member.number),
                self.wardrobe.piece(member.piece, 32, true),
                at,
            );
        }
    }

    /// A thin line stands for several steps, over nodes that are not shown.
    fn trail(&mut self, from: Cell, hops: &[Hop]) -> Vec<Mark> {
        let (mut steps, mut skips) = (Outline::default(), Outline::default());
        let mut before = from;
        for &(cell, _) in hops {
            if let Some(node) = self.nodes.get(&cell) {
                match std::mem::replace(&mut self.last_passed, cell) {
                    last if last == before => steps = self.edge(steps, (last, cell), true),
                    last => skips = skips.line(&[self.nodes[&last].centre, node.centre]),
                }
            }
            before = cell;
        }
        vec![skips.stroke(TRAIL, 1), steps.stroke(TRAIL, 4)]
    }

    fn trailhead(&self, cell: Cell) -> Vec<Mark> {
        let ring =
            |node: &Node| lozenge(node.centre, node.size + point(10, 10), node.size.y).fill(TRAIL);
        Vec::from_iter(self.nodes.get(&cell).map(ring))
    }
}

fn badge(words: &str, at: Point, colour: Colour) -> [Mark; 2] {
    let text = Text::new(words, at, 11, colour.lettering()).centred().bold();
    [lozenge(at, point(18.max(text.width() + 4), 18), 9).fill(colour), text.into()]
}

/// As many of these nodes as there is room for, evenly spaced, with the first and the last.
fn spread_over(nodes: &[Cell]) -> impl Iterator<Item = Cell> {
    let every = nodes.len().div_ceil(MOST_NODES - 1).max(1);
    nodes.iter().step_by(every).chain(nodes.last()).copied()
}

/// The nodes in focus, and then those nearest to them until there are `least`.
fn choose(graph: &Graph, focus: &[Cell], least: usize) -> Vec<Cell> {
    let (mut shown, mut seen) = (vec![], HashSet::new());
    shown.extend(focus.iter().filter(|&&node| seen.insert(node)));
    let (mut expanded, mut others) = (0, 0..graph.nodes.count());
    while shown.len() < least {
        let Some(&node) = shown.get(expanded) else {
            shown.extend(others.find(|&node| seen.insert(node)));
            continue;
        };
        let neighbours = graph.adjacency().leaving(node).map(|(next, _)| next);
        shown.extend(neighbours.filter(|&next| seen.insert(next)).take(least - shown.len()));
        expanded += 1;
    }
    shown
}
