//! Text as people save it, brought to the one form that everything else reads.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::{Diagnostic, Label};

type Bytes = Box<dyn Deref<Target = [u8]> + Send + Sync>;
type Str<'a> = Cow<'a, str>;

self_cell::self_cell!(
    struct Text {
        owner: Bytes,
        #[covariant]
        dependent: Str,
    }
);

/// A `.puz` file, an input file, or the text of an option. Its text is in NFC, with LF for every
/// line end, a space for a no-break space, and no variation selectors.
pub struct Source {
    name: String,
    text: Text,
}

impl Source {
    /// Messages call it `name`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let text = normalise(Cow::Owned(text.into()));
        Self { name: name.into(), text: Text::new(Box::new(Vec::new()), |_| text) }
    }

    /// Reads UTF-8, or UTF-16 with a byte-order mark. Clean ASCII is used where it lies.
    pub fn decode(
        name: impl Into<String>,
        bytes: impl Deref<Target = [u8]> + Send + Sync + 'static,
    ) -> Result<Self, Diagnostic> {
        let mut is_damaged = false;
        let mut text = Text::new(Box::new(bytes), |bytes| match as_clean_ascii(bytes) {
            Some(text) => Cow::Borrowed(text),
            None => {
                let text;
                (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
                normalise(text)
            }
        });
        if let Some(copy) = text.with_dependent_mut(|_, text| take_if_owned(text)) {
            text = Text::new(Box::new(Vec::new()), |_| Cow::Owned(copy));
        }
        let source = Self { name: name.into(), text };
        let nul = source.text().bytes().take(256).position(|byte| byte == 0);
        let damage = is_damaged.then(|| source.text().find(char::REPLACEMENT_CHARACTER)).flatten();
        let (range, what) = match (nul, damage) {
            (Some(at), _) => (at..at + 1, "a zero byte, as in UTF-16 with no byte-order mark"),
            (_, Some(at)) => (at..at + 3, "these bytes are not a character"),
            (None, None) => return Ok(source),
        };
        Err(Diagnostic::error("this file is not text in UTF-8, or UTF-16 with a byte-order mark")
            .at(Label::new(&Arc::new(source), range).saying(what))
            .help("save it again as plain text, with the encoding UTF-8"))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        self.text.borrow_dependent()
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}

fn take_if_owned(text: &mut Cow<str>) -> Option<String> {
    matches!(text, Cow::Owned(_)).then(|| std::mem::take(text).into_owned())
}

/// Looks for ASCII and CR in one pass, of 10 ms for 100 MB. `from_utf8` would add a second pass.
fn as_clean_ascii(bytes: &[u8]) -> Option<&str> {
    // With no early exit inside a chunk, this runs on vectors.
    let is_clean = |chunk: &[u8]| {
        let flags = |&byte: &u8| byte | u8::from(byte == b'\r').wrapping_neg();
        chunk.iter().map(flags).fold(0, |all, flag| all | flag).is_ascii()
    };
    // SAFETY: ASCII is UTF-8.
    bytes.chunks(4096).all(is_clean).then(|| unsafe { std::str::from_utf8_unchecked(bytes) })
}

fn normalise(text: Cow<str>) -> Cow<str> {
    let text = with_line_feeds(&text).map_or(text, Cow::Owned);
    let is_dropped = |c| matches!(c, '\u{FE0E}' | '\u{FE0F}' | '\u{FEFF}');
    let is_space = |c| matches!(c, '\u{A0}' | '\u{2007}' | '\u{202F}');
    let is_normal = |line: &str| {
        line.is_ascii()
            || !line.contains(|c| is_dropped(c) || is_space(c))
                && is_nfc_quick(line.chars()) == IsNormalized::Yes
    };
    if text.is_ascii() || text.split('\n').all(is_normal) {
        return text;
    }
    let mut normal = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        if is_normal(line) {
            normal.push_str(line);
        } else {
            let kept = line.chars().filter(|&c| !is_dropped(c));
            normal.extend(kept.map(|c| if is_space(c) { ' ' } else { c }).nfc());
        }
    }
    Cow::Owned(normal)
}

/// `None` if there is no CR to change.
fn with_line_feeds(text: &str) -> Option<String> {
    memchr::memchr(b'\r', text.as_bytes())?;
    let mut fed = String::with_capacity(text.len());
    let mut copied = 0;
    for at in memchr::memchr_iter(b'\r', text.as_bytes()) {
        fed.push_str(&text[copied..at]);
        copied = at + 1;
        if !text[copied..].starts_with('\n') {
            fed.push('\n');
        }
    }
    fed.push_str(&text[copied..]);
    Some(fed)
}
