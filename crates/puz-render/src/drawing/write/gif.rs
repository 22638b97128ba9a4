//! A film as an animated GIF. Each image holds only the pixels that have changed, and only the
//! patches around them are drawn again.

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::Catalogue;
use super::palette::{CLEAR, Palette};
use super::raster::{Area, Stamp};
use crate::drawing::colour::{Colour, PAPER};
use crate::drawing::film::Film;
use crate::drawing::mark::{ORIGIN, Point};

// Times are in hundredths of a second.
const FIRST_PAUSE: usize = 80;
const LAST_PAUSE: usize = 200;
/// Browsers slow down what is much quicker.
const TICK: usize = 4;
const LONGEST_STEP: usize = 40;
const WHOLE: usize = 800;

/// What lies beyond is cut off.
const LARGEST: Point = Point { x: 4000, y: 4000 };

/// The number of a stamp, and its place.
type Placed = Option<(usize, Point)>;

/// The pixels of an area, in reading order.
type Patch = (Area, Vec<Colour>);

pub fn write(film: &Film) -> Vec<u8> {
    let mut catalogue = Catalogue::default();
    let frames = Vec::from_iter(film.frames.iter().map(|changes| {
        Vec::from_iter(changes.iter().map(|(actor, pose)| {
            (*actor, pose.as_ref().map(|pose| (catalogue.number(&pose.sprite), pose.at)))
        }))
    }));
    let stamps: Vec<_> = catalogue.sprites.iter().map(|sprite| Stamp::of(sprite)).collect();
    let new_set = || Set::new(&stamps, film);
    let mut reel = Reel::new(film.size.min(LARGEST), sample(new_set(), &frames));

    let mut set = new_set();
    let step = (WHOLE / frames.len().max(1)).clamp(TICK, LONGEST_STEP);
    for (at, changes) in frames.iter().enumerate() {
        let glides = set.glides(changes);
        let ticks = if glides.is_empty() { 1 } else { (step / TICK).min(5) };
        for tick in 1..ticks {
            for &(actor, stamp, from, to) in &glides {
                set.put(actor, Some((stamp, from + (to - from).scaled(tick as i32, ticks as i32))));
            }
            reel.add(&set.redraw(), TICK);
        }
        changes.iter().for_each(|&(actor, placed)| set.put(actor, placed));
        let pause = match at {
            _ if at + 1 == frames.len() => LAST_PAUSE,
            0 => FIRST_PAUSE,
            _ => step - (ticks - 1) * TICK,
        };
        reel.add(&set.redraw(), pause);
    }
    reel.finish()
}

pub fn still(size: Point, pixels: &[Colour]) -> Vec<u8> {
    let mut reel = Reel::new(size, Palette::of(pixels));
    reel.add(&[(Area(ORIGIN, size), pixels.to_vec())], 0);
    reel.finish()
}

/// A palette for the frames at the start, the end and a few places between.
fn sample(mut set: Set, frames: &[Vec<(usize, Placed)>]) -> Palette {
    let mut pixels = vec![PAPER; 1 << 10];
    for (at, changes) in frames.iter().enumerate() {
        changes.iter().for_each(|&(actor, placed)| set.put(actor, placed));
        if at % frames.len().div_ceil(6) == 0 || at + 1 == frames.len() {
            pixels.extend(set.redraw().into_iter().flat_map(|(_, pixels)| pixels));
        }
    }
    Palette::of(&pixels)
}

/// The actors as they stand, and the areas in which they have changed.
struct Set<'a> {
    stamps: &'a [Stamp],
    actors: Vec<Placed>,
    whole: Area,
    stale: Vec<Area>,
}

impl<'a> Set<'a> {
    fn new(stamps: &'a [Stamp], film: &Film) -> Self {
        let whole = Area(ORIGIN, film.size.min(LARGEST));
        Self { stamps, actors: vec![None; film.actors], whole, stale: vec![whole] }
    }

    /// The actors that these changes move: each with its stamp, and from where to where.
    fn glides(&self, changes: &[(usize, Placed)]) -> Vec<(usize, usize, Point, Point)> {
        let glide = |&(actor, placed): &(usize, Placed)| {
            let ((stamp, from), (_, to)) = self.actors[actor].zip(placed)?;
            (from != to).then_some((actor, stamp, from, to))
        };
        changes.iter().filter_map(glide).collect()
    }

    fn put(&mut self, actor: usize, placed: Placed) {
        let before = std::mem::replace(&mut self.actors[actor], placed);
        for (stamp, at) in before.into_iter().chain(placed) {
            let area = self.stamps[stamp].area.shifted(at).within(self.whole);
            match self.stale.iter_mut().find(|stale| stale.within(area).pixel_count() > 0) {
                Some(stale) => *stale = stale.around(area),
                None => self.stale.extend((area.pixel_count() > 0).then_some(area)),
            }
        }
    }

    fn redraw(&mut self) -> Vec<Patch> {
        let patch = |area| {
            let mut canvas = Stamp::plain(area, PAPER);
            let actors = self.actors.iter().flatten();
            actors.for_each(|&(stamp, at)| canvas.press(&self.stamps[stamp], at));
            (area, canvas.colours())
        };
        std::mem::take(&mut self.stale).into_iter().map(patch).collect()
    }
}

/// The file so far, and what its last image leaves on the screen.
struct Reel {
    encoder: Encoder<Vec<u8>>,
    palette: Palette,
    whole: Area,
    screen: Vec<u8>,
}

const IN_MEMORY: &str = "a drawing fits a GIF, and memory takes any bytes";

impl Reel {
    fn new(size: Point, palette: Palette) -> Self {
        let mut encoder =
            Encoder::new(vec![], size.x as u16, size.y as u16, &palette.bytes()).expect(IN_MEMORY);
        encoder.set_repeat(Repeat::Infinite).expect(IN_MEMORY);
        let whole = Area(ORIGIN, size);
        Self { encoder, palette, whole, screen: vec![CLEAR; whole.pixel_count()] }
    }

    fn add(&mut self, patches: &[Patch], pause: usize) {
        let area = patches.iter().map(|&(area, _)| area).reduce(Area::around);
        // An image needs at least one pixel.
        let area = area.unwrap_or(Area(ORIGIN, Point { x: 1, y: 1 }));
        let mut image = vec![CLEAR; area.pixel_count()];
        for (patch, pixels) in patches {
            let indices = self.palette.indices(pixels);
            let places = area.rows_of(*patch).zip(self.whole.rows_of(*patch));
            let places = places.flat_map(|(in_image, on_screen)| in_image.zip(on_screen));
            for ((in_image, on_screen), index) in places.zip(indices) {
                if std::mem::replace(&mut self.screen[on_screen], index) != index {
                    image[in_image] = index;
                }
            }
        }
        let frame = Frame {
            left: area.0.x as u16,
            top: area.0.y as u16,
            width: area.size().x as u16,
            height: area.size().y as u16,
            delay: pause as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(CLEAR),
            buffer: image.into(),
            ..Frame::default()
        };
        self.encoder.write_frame(&frame).expect(IN_MEMORY);
    }

    fn finish(self) -> Vec<u8> {
        self.encoder.into_inner().expect(IN_MEMORY)
    }
}
