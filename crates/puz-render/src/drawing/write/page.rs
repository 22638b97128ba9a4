//! Films as one page, which needs nothing else to play them.

use html_escape::encode_text;
use serde_json::{Value, json};

use super::{Catalogue, svg};
use crate::drawing::film::{Change, Film};
use crate::drawing::mark::Text;

/// One of the things that the page can show.
pub struct Entry {
    /// As the picker lists it.
    pub name: String,
    pub summary: String,
    pub status: &'static str,
    pub film: Film,
    /// One for each frame.
    pub captions: Vec<String>,
}

/// `page.js` describes the data.
pub fn write(entries: &[Entry], title: &Text) -> String {
    let mut catalogue = Catalogue::default();
    let entries = Vec::from_iter(entries.iter().map(|entry| {
        let Entry { name, summary, status, film, captions } = entry;
        let frames = Vec::from_iter(film.frames.iter().map(|changes| {
            Vec::from_iter(changes.iter().map(|change| numbers(change, &mut catalogue)))
        }));
        json!({
            "name": name, "summary": summary, "status": status, "captions": captions,
            "width": film.size.x, "height": film.size.y, "actors": film.actors, "frames": frames,
        })
    }));
    let sprites = Vec::from_iter(catalogue.sprites.iter().map(|sprite| svg::markup(sprite)));
    // Without a `<`, nothing in the data can end its element.
    let data =
        json!({ "sprites": sprites, "entries": entries }).to_string().replace('<', r"\u003c");
    format!(
        include_str!("page.html"),
        title = encode_text(&title.words),
        style = include_str!("page.css"),
        inherited = svg::STYLE,
        data = data,
        script = include_str!("page.js"),
    )
}

fn numbers<'a>((actor, pose): &'a Change, catalogue: &mut Catalogue<'a>) -> Value {
    match pose {
        Some(pose) => json!([actor, catalogue.number(&pose.sprite), pose.at.x, pose.at.y]),
        None => json!([actor]),
    }
}
