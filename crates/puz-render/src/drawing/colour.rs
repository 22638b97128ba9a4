//! The colours of drawings.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Colour(pub [u8; 3]);

pub const PAPER: Colour = Colour::hex(0xffffff);
pub const INK: Colour = Colour::hex(0x1f2937);
pub const MUTED: Colour = Colour::hex(0x667085);
pub const RULE: Colour = Colour::hex(0xdcd8ce);
pub const FLOOR: Colour = Colour::hex(0xf6f3ec);
pub const WALL: Colour = Colour::hex(0x3d4759);
pub const TRAIL: Colour = Colour::hex(0xf0642f);
pub const VISITED: Colour = Colour::hex(0xa9d3f5);

pub const BLUE: Colour = Colour::hex(0x2f74d8);
pub const GREEN: Colour = Colour::hex(0x2a9d68);
pub const RED: Colour = Colour::hex(0xdc3f45);
pub const GOLD: Colour = Colour::hex(0xf2b632);
pub const WOOD: Colour = Colour::hex(0xd0954f);
const PURPLE: Colour = Colour::hex(0x8b5fd0);
const TEAL: Colour = Colour::hex(0x1ba3b0);
const PINK: Colour = Colour::hex(0xdf6aa8);
const ORANGE: Colour = Colour::hex(0xee8434);
const OLIVE: Colour = Colour::hex(0x8aa93a);
const GREY: Colour = Colour::hex(0x8791a1);

impl Colour {
    const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8])
    }

    /// One of a series whose neighbours are easy to tell apart. Red is left for what is named so.
    pub fn nth(index: usize) -> Self {
        const SERIES: [Colour; 10] =
            [BLUE, GOLD, GREEN, PURPLE, ORANGE, TEAL, PINK, OLIVE, WOOD, GREY];
        SERIES[index % SERIES.len()].towards(INK, (index / SERIES.len() % 3) as u32 * 22)
    }

    /// The colour that a name calls to mind, if any: `red_car`, `water`.
    pub fn named(name: &str) -> Option<Self> {
        name.to_lowercase().split('_').find_map(|word| {
            Some(match word {
                "red" | "lava" | "fire" | "guard" | "enemy" | "monster" | "mine" => RED,
                "blue" | "water" | "sea" | "lake" | "river" => BLUE,
                "green" | "grass" | "tree" | "forest" | "land" | "exit" | "target" => GREEN,
                "yellow" | "gold" | "coin" | "key" | "lamp" | "sand" | "cheese" => GOLD,
                "brown" | "box" | "crate" | "door" | "dirt" | "mud" => WOOD,
                "purple" | "portal" => PURPLE,
                "ice" | "cyan" => Self::hex(0x4cc3ea),
                "pink" => PINK,
                "orange" => ORANGE,
                "grey" | "gray" | "rock" | "stone" | "boulder" => GREY,
                "black" | "oil" | "hole" | "pit" => INK,
                "white" => PAPER,
                _ => return None,
            })
        })
    }

    pub fn towards(self, other: Self, percent: u32) -> Self {
        let mix = |at: usize| {
            (u32::from(self.0[at]) * (100 - percent) + u32::from(other.0[at]) * percent) / 100
        };
        Self([0, 1, 2].map(|at| mix(at) as u8))
    }

    pub fn pale(self) -> Self {
        self.towards(PAPER, 62)
    }

    pub fn dark(self) -> Self {
        self.towards(INK, 35)
    }

    /// The colour for text on this one.
    pub fn lettering(self) -> Self {
        let [red, green, blue] = self.0.map(u32::from);
        if 3 * red + 6 * green + blue > 1560 { INK } else { PAPER }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}
