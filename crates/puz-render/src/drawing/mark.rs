//! What drawings are made of. Lengths are in pixels, and y runs down.

use std::ops::{Add, Sub};
use std::sync::Arc;

use unicode_width::UnicodeWidthStr;

use super::colour::Colour;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

pub const ORIGIN: Point = point(0, 0);

pub const fn point(x: i32, y: i32) -> Point {
    Point { x, y }
}

impl Point {
    pub fn scaled(self, times: i32, over: i32) -> Self {
        point(self.x * times / over, self.y * times / over)
    }

    pub fn min(self, other: Self) -> Self {
        point(self.x.min(other.x), self.y.min(other.y))
    }

    pub fn max(self, other: Self) -> Self {
        point(self.x.max(other.x), self.y.max(other.y))
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

/// Marks that move as one, from back to front.
pub type Sprite = Arc<Vec<Mark>>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Fill(Outline, Colour),
    /// With round ends and corners, and of that width.
    Stroke(Outline, Colour, i32),
    Text(Text),
    /// The pixels of an area of that size at the origin, in reading order.
    Bitmap(Point, Vec<Colour>),
}

/// Lines and curves, as SVG path data.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Outline(pub String);

impl Outline {
    pub fn rectangle(mut self, corner: Point, size: Point) -> Self {
        self.0 += &format!("M{} {}h{}v{}h{}z", corner.x, corner.y, size.x, size.y, -size.x);
        self
    }

    pub fn rounded(mut self, corner: Point, size: Point, radius: i32) -> Self {
        let radius = radius.min(size.x / 2).min(size.y / 2);
        if radius < 1 {
            return self.rectangle(corner, size);
        }
        let Point { x: across, y: down } = size - point(2 * radius, 2 * radius);
        let turn =
            |x: i32, y: i32| format!("a{radius} {radius} 0 0 1 {} {}", x * radius, y * radius);
        self.0 += &format!("M{} {}h{across}{}", corner.x + radius, corner.y, turn(1, 1));
        self.0 += &format!("v{down}{}h{}{}", turn(-1, 1), -across, turn(-1, -1));
        self.0 += &format!("v{}{}z", -down, turn(1, -1));
        self
    }

    pub fn line(mut self, points: &[Point]) -> Self {
        for (at, Point { x, y }) in points.iter().enumerate() {
            self.0 += &format!("{}{x} {y}", if at == 0 { 'M' } else { 'L' });
        }
        self
    }

    pub fn fill(self, colour: Colour) -> Mark {
        Mark::Fill(self, colour)
    }

    pub fn stroke(self, colour: Colour, width: i32) -> Mark {
        Mark::Stroke(self, colour, width)
    }
}

/// A rectangle with round corners, by its centre.
pub fn lozenge(centre: Point, size: Point, radius: i32) -> Outline {
    Outline::default().rounded(centre - size.scaled(1, 2), size, radius)
}

pub fn disc(centre: Point, radius: i32) -> Outline {
    lozenge(centre, point(2 * radius, 2 * radius), radius)
}

pub fn line(points: &[Point]) -> Outline {
    Outline::default().line(points)
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Text {
    /// Without control characters.
    pub words: String,
    /// Halfway up the line: at its middle if it is centred, else at its left end.
    pub at: Point,
    pub size: i32,
    pub colour: Colour,
    pub is_centred: bool,
    pub is_bold: bool,
}

impl Text {
    pub fn new(words: &str, at: Point, size: i32, colour: Colour) -> Self {
        let words = crate::printable(words).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        Self { words, at, size, colour, is_centred: false, is_bold: false }
    }

    pub fn centred(self) -> Self {
        Self { is_centred: true, ..self }
    }

    pub fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }

    /// Smaller, and then cut short, as far as it takes.
    pub fn within(mut self, width: i32) -> Self {
        let fitting = self.size * width / self.width().max(1);
        self.size = fitting.max(self.size.min(9)).min(self.size);
        self.clipped(width)
    }

    pub fn clipped(mut self, width: i32) -> Self {
        let columns = width * 100 / (self.size.max(1) * self.column_percent());
        self.words = crate::text::look::clip(&self.words, columns.max(2) as usize);
        self
    }

    /// An estimate on the safe side, since the viewer picks the font.
    pub fn width(&self) -> i32 {
        (self.words.width().min(1 << 12) as i32 * self.size * self.column_percent() + 99) / 100
    }

    fn column_percent(&self) -> i32 {
        if self.is_bold { 64 } else { 57 }
    }

    pub fn baseline(&self) -> i32 {
        self.at.y + (self.size * 35 + 50) / 100
    }
}

impl From<Text> for Mark {
    fn from(text: Text) -> Self {
        Self::Text(text)
    }
}
