//! A film's first frame as SVG.

use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::encode_text;

use super::Catalogue;
use crate::drawing::colour::PAPER;
use crate::drawing::film::Film;
use crate::drawing::mark::{Mark, Point, Text};

/// What the marks inherit.
pub const STYLE: &str = r#"font-family="system-ui, 'Segoe UI', Helvetica, Arial, sans-serif" stroke-linecap="round" stroke-linejoin="round""#;

pub fn write(film: &Film, title: &Text) -> String {
    let mut catalogue = Catalogue::default();
    let mut body = String::new();
    for pose in film.poses(0).into_iter().flatten() {
        let (number, Point { x, y }) = (catalogue.number(&pose.sprite), pose.at);
        body += &format!("<use xlink:href=\"#s{number}\" x=\"{x}\" y=\"{y}\"/>\n");
    }
    let sprites = catalogue.sprites.iter().enumerate();
    let sprites: String =
        sprites.map(|(at, sprite)| format!("<g id=\"s{at}\">{}</g>\n", markup(sprite))).collect();
    let (Point { x: width, y: height }, title) = (film.size, encode_text(&title.words));
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" {STYLE}>
<title>{title}</title>
<defs>
{sprites}</defs>
<rect width="{width}" height="{height}" fill="{PAPER}"/>
{body}</svg>
"#
    )
}

pub fn markup(marks: &[Mark]) -> String {
    marks.iter().map(element).collect()
}

fn element(mark: &Mark) -> String {
    match mark {
        Mark::Fill(outline, colour) => format!(r#"<path d="{}" fill="{colour}"/>"#, outline.0),
        Mark::Stroke(outline, colour, width) => format!(
            r#"<path d="{}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#,
            outline.0
        ),
        Mark::Text(text) => format!(
            r#"<text x="{}" y="{}" font-size="{}" fill="{}"{}{}>{}</text>"#,
            text.at.x,
            text.baseline(),
            text.size,
            text.colour,
            if text.is_centred { r#" text-anchor="middle""# } else { "" },
            if text.is_bold { r#" font-weight="600""# } else { "" },
            encode_text(&text.words),
        ),
        Mark::Bitmap(size, pixels) => format!(
            r#"<image width="{}" height="{}" xlink:href="data:image/gif;base64,{}"/>"#,
            size.x,
            size.y,
            BASE64_STANDARD.encode(super::gif::still(*size, pixels)),
        ),
    }
}
