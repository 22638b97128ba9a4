//! Results as pictures: a still SVG, an animated GIF, or a page that plays.
//!
//! A report becomes a [`Figure`], whose panels are films of plain shapes. Each [`Medium`] is
//! written from those films, and knows nothing of puzzles.

mod colour;
mod figure;
mod film;
mod mark;
mod panel;
mod stage;
mod write;

use self::colour::INK;
pub use self::figure::Figure;
use self::film::Film;
use self::mark::{ORIGIN, Point, Text, point};
use self::write::{gif, page, svg};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Svg,
    Gif,
    Page,
}

impl Medium {
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "svg" => Some(Self::Svg),
            "gif" => Some(Self::Gif),
            "html" | "htm" => Some(Self::Page),
            _ => None,
        }
    }

    /// How many cases it has room for, if their boards have so many cells.
    pub fn most_cases(self, cells: u32) -> usize {
        const MOST_CELLS: u32 = 4_000_000;
        let most = match self {
            Self::Svg => 60,
            Self::Gif => 1,
            Self::Page => 500,
        };
        (MOST_CELLS / cells.clamp(1, MOST_CELLS / 10)).min(most) as usize
    }

    fn most_frames(self, is_alone: bool) -> usize {
        match self {
            Self::Svg | Self::Gif => 300,
            Self::Page if is_alone => 2000,
            Self::Page => 1000,
        }
    }

    /// The space for a board.
    fn room(self, has_company: bool, is_filmstrip: bool) -> Point {
        match self {
            _ if has_company => point(440, 440),
            Self::Svg if is_filmstrip => point(320, 320),
            Self::Gif => point(720, 560),
            Self::Svg | Self::Page => point(1100, 800),
        }
    }

    /// The whole file. A GIF shows one figure: the first that moves.
    pub fn write(self, title: Option<&str>, figures: &[Figure]) -> Vec<u8> {
        let name = Text::new(title.unwrap_or("Puzzle"), ORIGIN, 20, INK).bold().clipped(1000);
        let framed = |film| {
            let title = title.map(|_| Film::label(name.clone()));
            Film::stack(title.into_iter().chain([film]), 2).with_margin(20)
        };
        match self {
            Self::Svg => {
                let stills = figures.iter().map(|figure| figure.still(figures.len() > 2));
                svg::write(&framed(Film::flow(stills, point(44, 32), figure::WIDTH)), &name).into()
            }
            Self::Gif => {
                let figure = figures.iter().find(|figure| figure.moves()).or(figures.first());
                gif::write(&framed(figure.map(Figure::animated).unwrap_or_default()))
            }
            Self::Page => {
                let differ = figures.windows(2).any(|pair| pair[0].question != pair[1].question);
                page::write(&Vec::from_iter(figures.iter().map(|each| each.entry(differ))), &name)
                    .into()
            }
        }
    }
}
