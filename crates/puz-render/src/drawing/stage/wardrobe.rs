//! What each wall, floor and piece looks like. Sprites are centred on the origin.

use std::borrow::Cow;
use std::collections::BTreeMap;

use puz_model::{Content, Instance, Kind, KindId, Model, Sort, Symbol, Thing};

use crate::Scene;
use crate::drawing::colour::{BLUE, Colour, FLOOR, GOLD, INK, MUTED, PAPER, RED, WALL, WOOD};
use crate::drawing::film::Film;
use crate::drawing::mark::{Mark, ORIGIN, Text, disc, line, lozenge, point};

/// No lettering is legible in a smaller cell.
const LEAST_FOR_TEXT: i32 = 14;

pub struct Wardrobe<'a> {
    /// The case before any move. Unknowns have no values in it.
    pub setting: Scene<'a>,
    /// The kinds that are there at the start.
    census: BTreeMap<KindId, Presence>,
}

#[derive(Clone, Copy, Debug)]
struct Presence {
    count: usize,
    /// Those with the least label and the greatest.
    first: Thing,
    last: Thing,
}

impl<'a> Wardrobe<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        let model = &*instance.model;
        let mut setting = instance.setting();
        if model.rules.placement().is_some() {
            setting.values.clear();
        }
        let setting = Scene::new(instance, Cow::Owned(setting));
        let mut by_code = vec![0; model.legend.entries().len()];
        (0..model.board.cell_count()).for_each(|at| by_code[model.terrain.code(at) as usize] += 1);
        let grounds = model.legend.entries().iter().map(|entry| entry.content.ground).zip(by_code);
        let pieces = setting.pieces().map(|(piece, _)| piece);
        let pieces = pieces.chain(instance.several.as_ref().map(|several| several.piece));
        let mut census = BTreeMap::new();
        for (thing, count) in grounds.filter(|each| each.1 > 0).chain(pieces.map(|each| (each, 1)))
        {
            let known = census.entry(thing.kind).or_insert(Presence {
                count: 0,
                first: thing,
                last: thing,
            });
            known.count += count;
            (known.first, known.last) = (known.first.min(thing), known.last.max(thing));
        }
        Self { setting, census }
    }

    pub fn model(&self) -> &'a Model {
        self.setting.model
    }

    fn kind(&self, thing: Thing) -> &'a Kind {
        &self.model().rules.kinds[thing.kind]
    }

    fn count(&self, thing: Thing) -> usize {
        self.census.get(&thing.kind).map_or(0, |presence| presence.count)
    }

    /// Where its label lies among those of its kind, in percent.
    fn level(&self, thing: Thing) -> Option<u32> {
        let Presence { first, last, .. } = self.census.get(&thing.kind)?;
        let [label, least, most] = [thing.label?, first.label?, last.label?].map(i128::from);
        Some(((label - least) * 100 / (most - least).max(1)).clamp(0, 100) as u32)
    }

    /// By its kind's name, or else one that the other kinds of its sort do not have.
    fn hue(&self, thing: Thing) -> Colour {
        let (kinds, kind) = (&self.model().rules.kinds, self.kind(thing));
        let is_rival = |&id: &KindId| {
            id > KindId::FLOOR
                && kinds[id].sort == kind.sort
                && Colour::named(&kinds[id].name).is_none()
        };
        let before = kinds.ids().take_while(|&id| id < thing.kind).filter(is_rival).count();
        let first = if kind.sort == Sort::Floor { 2 } else { 0 };
        Colour::named(&kind.name).unwrap_or(Colour::nth(first + before))
    }

    /// Whether it covers much of the board.
    fn is_landscape(&self, ground: Thing) -> bool {
        let count = self.count(ground);
        count > 4
            && count
                > self.model().board.cell_count() as usize
                    / (if ground.label.is_some() { 2 } else { 6 })
    }

    /// Whether it is a floor that marks a few places.
    pub fn is_spot(&self, ground: Thing) -> bool {
        ground.kind > KindId::FLOOR
            && self.kind(ground).sort == Sort::Floor
            && !self.is_landscape(ground)
    }

    /// Whether a solution may put something on it.
    fn is_filled(&self, ground: Thing) -> bool {
        self.model().rules.placement().is_some() && self.kind(ground).sort == Sort::Floor
    }

    /// Whether its label tells one part of the board from the next, and is no amount.
    fn is_cage(&self, ground: Thing) -> bool {
        let symbol = || self.setting.symbol_of(Content { ground, piece: None });
        self.is_filled(ground) && ground.label.is_some() && matches!(*symbol(), Symbol::Text(_))
    }

    fn label_hue(&self, thing: Thing) -> Colour {
        thing.label.map_or(self.hue(thing), |label| Colour::nth(label.rem_euclid(30) as usize + 2))
    }

    pub fn ground_colour(&self, ground: Thing) -> Colour {
        match ground {
            Thing::FLOOR => FLOOR,
            Thing::WALL => WALL,
            _ if self.kind(ground).sort == Sort::Wall => self.hue(ground).towards(WALL, 25),
            _ if !self.is_landscape(ground) || self.is_cage(ground) => {
                self.label_hue(ground).towards(FLOOR, 72)
            }
            _ => match self.level(ground) {
                Some(level) => FLOOR.towards(self.hue(ground), 5 + level * 3 / 5),
                None => self.hue(ground).towards(FLOOR, 55),
            },
        }
    }

    /// What a cell has besides its colour.
    pub fn ground_marks(&self, ground: Thing, cell: i32) -> Vec<Mark> {
        let is_spot = self.is_spot(ground);
        let symbol = self.setting.symbol_of(Content { ground, piece: None }).to_string();
        let hue = self.label_hue(ground);
        let mut marks = vec![];
        if is_spot {
            let side = cell - 2 * (cell / 14).max(1);
            let shape = lozenge(ORIGIN, point(side, side), cell / 6);
            marks.extend(ground.label.map(|_| shape.clone().fill(self.ground_colour(ground))));
            marks.push(shape.stroke(hue, (cell / 20).max(1)));
        }
        if ground.label.is_some() || !symbol.is_ascii() && ground.kind > KindId::FLOOR {
            let colour = self.ground_colour(ground);
            let colour = if is_spot { hue.dark() } else { colour.lettering().towards(colour, 35) };
            let text = match self.is_filled(ground) {
                true => lettering(&symbol, cell, 22, colour)
                    .map(|text| Text { at: point(cell, cell).scaled(-3, 10), ..text }),
                false => lettering(&symbol, cell, 45, colour),
            };
            marks.extend(text.map(Mark::from));
        } else if is_spot {
            marks.push(disc(ORIGIN, cell / 8).fill(hue));
        }
        marks
    }

    pub fn piece_colour(&self, piece: Thing) -> Colour {
        self.level(piece)
            .map_or(self.hue(piece), |level| self.hue(piece).towards(PAPER, 70 - level / 2))
    }

    /// `is_given` tells what a puzzle with unknowns starts with from what was filled in.
    pub fn piece(&self, piece: Thing, cell: i32, is_given: bool) -> Vec<Mark> {
        let content = Content { piece: Some(piece), ..Content::FLOOR };
        let symbol = self.setting.symbol_of(content).to_string();
        let is_telling = !symbol.chars().all(|letter| letter.is_ascii_punctuation());
        let is_placed = self.model().rules.placement().is_some();
        let hue = self.hue(piece);
        match piece.label {
            Some(_) if is_placed && is_telling && cell >= LEAST_FOR_TEXT => {
                let colour = if is_given { INK } else { BLUE };
                Vec::from_iter(lettering(&symbol, cell, 55, colour).map(Mark::from))
            }
            Some(_) if is_telling => tile(self.piece_colour(piece), &symbol, cell),
            Some(0) => tile(WALL, "", cell),
            Some(1) => tile(GOLD, "", cell),
            Some(_) => tile(self.label_hue(piece), &symbol, cell),
            None if hue == WOOD => wooden_box(cell),
            None => {
                let radius = (cell * 36 / 100).max(2);
                let mut marks = vec![disc(ORIGIN, radius).fill(hue)];
                marks.push(disc(ORIGIN, radius).stroke(hue.dark(), (cell / 22).max(1)));
                if !symbol.is_ascii() || is_placed && is_telling {
                    marks.extend(lettering(&symbol, cell, 42, hue.lettering()).map(Mark::from));
                } else if self.count(piece) == 1 && !is_placed && cell >= LEAST_FOR_TEXT {
                    marks.extend(eyes(cell));
                }
                marks
            }
        }
    }

    /// A block that is alone of its kind stands out, and the rest differ by their symbols.
    pub fn block_colour(&self, kind: KindId, code: u32) -> Colour {
        let block = Thing::plain(kind);
        let by_symbol = || Colour::nth(code as usize).towards(PAPER, 25);
        let usual = || if self.count(block) == 1 { RED } else { by_symbol() };
        Colour::named(&self.kind(block).name).unwrap_or_else(usual)
    }

    /// A sample of each named kind on the board, with its name.
    pub fn key(&self) -> Vec<Film> {
        const MOST: usize = 12;
        const CELL: i32 = 20;
        let named = self.census.values().map(|presence| presence.first);
        let sample = |thing: Thing| {
            let marks = match self.kind(thing).sort {
                Sort::Piece if thing.label.is_none() => self.piece(thing, CELL, true),
                Sort::Block if self.count(thing) == 1 => {
                    tile(self.block_colour(thing.kind, 0), "", CELL)
                }
                Sort::Piece | Sort::Block => return None,
                Sort::Wall | Sort::Floor => {
                    let square =
                        lozenge(ORIGIN, point(CELL, CELL), 3).fill(self.ground_colour(thing));
                    [vec![square], self.ground_marks(thing, CELL)].concat()
                }
            };
            Some(Self::key_entry(marks, &self.kind(thing).name))
        };
        named.filter(|thing| thing.kind > KindId::FLOOR).filter_map(sample).take(MOST).collect()
    }

    pub fn key_entry(sample: Vec<Mark>, name: &str) -> Film {
        let name = Film::label(Text::new(name, ORIGIN, 13, MUTED).clipped(200));
        Film::flow([Film::centred(point(20, 20), sample), name], point(6, 0), i32::MAX)
    }
}

/// Its size is in percent of the cell's.
pub fn lettering(words: &str, cell: i32, percent: i32, colour: Colour) -> Option<Text> {
    let text = Text::new(words, ORIGIN, (cell * percent / 100).max(9), colour);
    (cell >= LEAST_FOR_TEXT && !words.is_empty())
        .then(|| text.centred().bold().within(cell * 9 / 10))
}

fn tile(colour: Colour, words: &str, cell: i32) -> Vec<Mark> {
    let side = cell - 2 * (cell / 16).max(1);
    let shape = lozenge(ORIGIN, point(side, side), cell / 7);
    let mut marks = vec![shape.clone().fill(colour), shape.stroke(colour.towards(INK, 20), 1)];
    marks.extend(lettering(words, cell, 45, colour.lettering()).map(Mark::from));
    marks
}

fn wooden_box(cell: i32) -> Vec<Mark> {
    let (half, brace, width) = (cell * 36 / 100, cell / 5, (cell / 20).max(1));
    let shape = lozenge(ORIGIN, point(2 * half, 2 * half), cell / 10);
    let braces = line(&[point(-brace, -brace), point(brace, brace)])
        .line(&[point(brace, -brace), point(-brace, brace)]);
    let edge = WOOD.dark();
    vec![shape.clone().fill(WOOD), shape.stroke(edge, width), braces.stroke(edge, width)]
}

fn eyes(cell: i32) -> impl Iterator<Item = Mark> {
    [-1, 1].into_iter().flat_map(move |side| {
        let centre = point(side * (cell * 14 / 100), -cell / 16);
        [disc(centre, (cell / 9).max(2)).fill(PAPER), disc(centre, (cell / 18).max(1)).fill(INK)]
    })
}
