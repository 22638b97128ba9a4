//! Sprites as pixels.

use ttf_parser::{Face, OutlineBuilder};
use zeno::{Cap, Command, Fill, Join, Mask, PathBuilder, PathData, Stroke, Style};

use crate::drawing::colour::Colour;
use crate::drawing::mark::{Mark, ORIGIN, Point, Text, point};

/// A rectangle of pixels: from the first corner up to the second, without it.
#[derive(Clone, Copy, Debug)]
pub struct Area(pub Point, pub Point);

impl Area {
    pub fn size(self) -> Point {
        (self.1 - self.0).max(ORIGIN)
    }

    pub fn pixel_count(self) -> usize {
        self.size().x as usize * self.size().y as usize
    }

    pub fn shifted(self, by: Point) -> Self {
        Self(self.0 + by, self.1 + by)
    }

    pub fn around(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    pub fn within(self, other: Self) -> Self {
        Self(self.0.max(other.0), self.1.min(other.1))
    }

    /// Where each row of a part of this area is among its pixels.
    pub fn rows_of(self, part: Self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let rows = if part.pixel_count() == 0 { 0..0 } else { part.0.y..part.1.y };
        rows.map(move |y| {
            let start = ((y - self.0.y) * self.size().x + part.0.x - self.0.x) as usize;
            start..start + part.size().x as usize
        })
    }
}

/// A sprite's pixels, each with how much of what is behind it is hidden, in percent.
pub struct Stamp {
    pub area: Area,
    pixels: Vec<(Colour, u8)>,
}

impl Stamp {
    pub fn of(marks: &[Mark]) -> Self {
        let layers: Vec<_> = marks.iter().flat_map(layers).collect();
        let areas = layers.iter().map(|layer| layer.area).filter(|area| area.pixel_count() > 0);
        let mut whole = Self::clear(areas.reduce(Area::around).unwrap_or(Area(ORIGIN, ORIGIN)));
        layers.iter().for_each(|layer| whole.press(layer, ORIGIN));
        whole
    }

    fn clear(area: Area) -> Self {
        Self { area, pixels: vec![(Colour([0; 3]), 0); area.pixel_count()] }
    }

    pub fn plain(area: Area, colour: Colour) -> Self {
        Self { area, pixels: vec![(colour, 100); area.pixel_count()] }
    }

    /// Lays another stamp over this one.
    pub fn press(&mut self, stamp: &Self, at: Point) {
        let area = stamp.area.shifted(at);
        let shared = area.within(self.area);
        for (under, over) in self.area.rows_of(shared).zip(area.rows_of(shared)) {
            for (under, &over) in self.pixels[under].iter_mut().zip(&stamp.pixels[over]) {
                match u32::from(over.1) {
                    0 => {}
                    100 => *under = over,
                    cover => {
                        let both = cover + u32::from(under.1) * (100 - cover) / 100;
                        *under = (under.0.towards(over.0, cover * 100 / both), both as u8);
                    }
                }
            }
        }
    }

    pub fn colours(&self) -> Vec<Colour> {
        self.pixels.iter().map(|&(colour, _)| colour).collect()
    }
}

fn layers(mark: &Mark) -> Vec<Stamp> {
    match mark {
        Mark::Fill(outline, colour) => vec![paint(outline.0.as_str(), Fill::NonZero, *colour)],
        Mark::Stroke(outline, colour, width) => {
            vec![paint(outline.0.as_str(), pen(*width as f32), *colour)]
        }
        Mark::Text(text) => {
            // The font is a light one, and gains its weight from a line around it.
            let weight = text.size as f32 * if text.is_bold { 0.075 } else { 0.035 };
            let letters = Letters::of(text);
            vec![
                paint(&letters[..], Fill::NonZero, text.colour),
                paint(&letters[..], pen(weight), text.colour),
            ]
        }
        Mark::Bitmap(size, pixels) => {
            let pixels = pixels.iter().map(|&colour| (colour, 100)).collect();
            vec![Stamp { area: Area(ORIGIN, *size), pixels }]
        }
    }
}

fn pen(width: f32) -> Stroke<'static> {
    *Stroke::new(width).cap(Cap::Round).join(Join::Round)
}

fn paint(path: impl PathData, style: impl Into<Style<'static>>, colour: Colour) -> Stamp {
    /// Few shades of edge leave few colours for the palette.
    const SHADES: u32 = 5;
    let (mask, placement) = Mask::new(path).style(style).render();
    let corner = point(placement.left, placement.top);
    let area = Area(corner, corner + point(placement.width as i32, placement.height as i32));
    let percent = |cover: u8| ((u32::from(cover) * SHADES + 127) / 255 * 100 / SHADES) as u8;
    Stamp { area, pixels: mask.into_iter().map(|cover| (colour, percent(cover))).collect() }
}

/// Collects the outlines of a line of text.
struct Letters {
    path: Vec<Command>,
    pen: zeno::Point,
    scale: f32,
}

impl Letters {
    fn of(text: &Text) -> Vec<Command> {
        use epaint_default_fonts::{HACK_REGULAR, NOTO_EMOJI_REGULAR, UBUNTU_LIGHT};
        let faces = [UBUNTU_LIGHT, HACK_REGULAR, NOTO_EMOJI_REGULAR]
            .map(|font| Face::parse(font, 0).expect("the bundled fonts are sound"));
        let find = |letter| faces.iter().find_map(|face| Some((face, face.glyph_index(letter)?)));
        let glyphs = text.words.chars().filter_map(|letter| find(letter).or_else(|| find('□')));
        let measured = Vec::from_iter(glyphs.map(|(face, glyph)| {
            let scale = text.size as f32 / f32::from(face.units_per_em());
            (face, glyph, scale, scale * f32::from(face.glyph_hor_advance(glyph).unwrap_or(0)))
        }));
        let width: f32 = measured.iter().map(|&(.., advance)| advance).sum();
        let left = text.at.x as f32 - if text.is_centred { width / 2.0 } else { 0.0 };
        let mut letters =
            Self { path: vec![], pen: (left, text.baseline() as f32).into(), scale: 1.0 };
        for (face, glyph, scale, advance) in measured {
            letters.scale = scale;
            face.outline_glyph(glyph, &mut letters);
            letters.pen.x += advance;
        }
        letters.path
    }

    fn place(&self, x: f32, y: f32) -> zeno::Point {
        self.pen + zeno::Point::new(x, -y) * self.scale
    }
}

impl OutlineBuilder for Letters {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.push(Command::MoveTo(self.place(x, y)));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.push(Command::LineTo(self.place(x, y)));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.push(Command::QuadTo(self.place(x1, y1), self.place(x, y)));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.push(Command::CurveTo(self.place(x1, y1), self.place(x2, y2), self.place(x, y)));
    }

    fn close(&mut self) {
        self.path.close();
    }
}
