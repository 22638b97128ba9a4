//! The one description of a drawing, which every format is written from: actors, each of which
//! shows some sprite at some place, and what changes from frame to frame.

use std::collections::{BTreeMap, BTreeSet};

use super::mark::{Mark, ORIGIN, Point, Sprite, Text, point};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pose {
    pub sprite: Sprite,
    pub at: Point,
}

/// An actor's new pose, or `None` if it leaves.
pub type Change = (usize, Option<Pose>);

#[derive(Clone, Debug, Default)]
pub struct Film {
    pub size: Point,
    /// Actors are numbered from back to front.
    pub actors: usize,
    /// The first frame starts from an empty stage.
    pub frames: Vec<Vec<Change>>,
}

impl Film {
    pub fn still(size: Point, marks: Vec<Mark>) -> Self {
        Self::flip_book(size, [marks])
    }

    /// A frame for each set of marks.
    pub fn flip_book(size: Point, pages: impl IntoIterator<Item = Vec<Mark>>) -> Self {
        let frame = |marks: Vec<_>| vec![(0, Some(Pose { sprite: marks.into(), at: ORIGIN }))];
        Self { size, actors: 1, frames: pages.into_iter().map(frame).collect() }
    }

    /// For marks around the origin.
    pub fn centred(size: Point, marks: Vec<Mark>) -> Self {
        let mut whole = Self::default();
        whole.add(Self::still(ORIGIN, marks), size.scaled(1, 2));
        Self { size, ..whole }
    }

    /// One line of text.
    pub fn label(text: Text) -> Self {
        let size = point(text.width(), text.size * 3 / 2);
        Self::still(size, vec![Text { at: point(0, size.y / 2), ..text }.into()])
    }

    /// Each actor's pose in one frame.
    pub fn poses(&self, frame: usize) -> Vec<Option<&Pose>> {
        let mut poses = vec![None; self.actors];
        for (actor, pose) in self.frames.iter().take(frame + 1).flatten() {
            poses[*actor] = pose.as_ref();
        }
        poses
    }

    /// One frame, as a film of its own.
    pub fn frozen(&self, frame: usize) -> Self {
        let poses = self.poses(frame).into_iter().flatten();
        let changes: Vec<_> = poses.cloned().map(Some).enumerate().collect();
        Self { size: self.size, actors: changes.len(), frames: vec![changes] }
    }

    /// Side by side, in rows of at most `width`. They play together.
    pub fn flow(films: impl IntoIterator<Item = Self>, gap: Point, width: i32) -> Self {
        let (mut whole, mut next) = (Self::default(), ORIGIN);
        for film in films.into_iter().filter(|film| film.size.y > 0) {
            if next.x > 0 && next.x + film.size.x > width {
                next = point(0, whole.size.y + gap.y);
            }
            let advance = film.size.x.max(1) + gap.x;
            whole.add(film, next);
            next.x += advance;
        }
        whole
    }

    pub fn stack(films: impl IntoIterator<Item = Self>, gap: i32) -> Self {
        Self::flow(films, point(0, gap), 0)
    }

    pub fn with_margin(self, margin: i32) -> Self {
        let margin = point(margin, margin);
        let mut whole = Self { size: self.size + margin + margin, ..Self::default() };
        whole.add(self, margin);
        whole
    }

    fn add(&mut self, film: Self, offset: Point) {
        self.size = self.size.max(offset + film.size);
        self.frames.resize(self.frames.len().max(film.frames.len()), vec![]);
        for (frame, changes) in self.frames.iter_mut().zip(film.frames) {
            frame.extend(changes.into_iter().map(|(actor, pose)| {
                (self.actors + actor, pose.map(|pose| Pose { at: pose.at + offset, ..pose }))
            }));
        }
        self.actors += film.actors;
    }
}

/// From back to front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Backdrop,
    Ground,
    Trail,
    Trailhead,
    Scenery,
    Block,
    Piece,
}

/// What tells an actor from the others while a film is shot.
type Role = (Layer, usize);

/// Makes a film from whole frames, by finding what differs between them.
#[derive(Default)]
pub struct Camera {
    before: BTreeMap<Role, Pose>,
    now: BTreeMap<Role, Pose>,
    lasting: Vec<(Role, Option<Pose>)>,
    frames: Vec<Vec<(Role, Option<Pose>)>>,
}

impl Camera {
    /// Puts an actor in this frame.
    pub fn show(&mut self, role: Role, sprite: impl Into<Sprite>, at: Point) {
        self.now.insert(role, Pose { sprite: sprite.into(), at });
    }

    /// Puts an actor in this frame and all later ones.
    pub fn fix(&mut self, role: Role, sprite: impl Into<Sprite>, at: Point) {
        self.lasting.push((role, Some(Pose { sprite: sprite.into(), at })));
    }

    /// Fixes marks in front of those that earlier frames have left in the layer.
    pub fn leave(&mut self, layer: Layer, marks: Vec<Mark>) {
        self.fix((layer, self.frames.len()), marks, ORIGIN);
    }

    pub fn end_frame(&mut self) {
        let mut changes = std::mem::take(&mut self.lasting);
        let gone = self.before.keys().filter(|role| !self.now.contains_key(role));
        changes.extend(gone.map(|&role| (role, None)));
        let changed = self.now.iter().filter(|&(role, pose)| self.before.get(role) != Some(pose));
        changes.extend(changed.map(|(&role, pose)| (role, Some(pose.clone()))));
        self.frames.push(changes);
        self.before = std::mem::take(&mut self.now);
    }

    pub fn finish(self, size: Point) -> Film {
        let roles: BTreeSet<Role> = self.frames.iter().flatten().map(|&(role, _)| role).collect();
        let actors: BTreeMap<Role, usize> = roles.into_iter().zip(0..).collect();
        let numbered = |changes: Vec<(Role, _)>| {
            changes.into_iter().map(|(role, pose)| (actors[&role], pose)).collect()
        };
        Film { size, actors: actors.len(), frames: self.frames.into_iter().map(numbered).collect() }
    }
}
