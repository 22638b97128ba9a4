//! Keeps users' text from steering a terminal.

use std::borrow::Cow;

/// The text, with a visible stand-in for each control character.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.chars().any(is_control) { text.chars().map(visible).collect() } else { text.into() }
}

/// Those that reorder the text around them count too.
pub(crate) fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn visible(character: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match character {
        '\t' => ' ',
        ..' ' => char::from_u32(CONTROL_PICTURES + u32::from(character)).unwrap_or('?'),
        _ if is_control(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_become_visible_and_other_text_is_kept() {
        assert_eq!(printable("a\x1b[2J\tb\u{9b}\u{202e}"), "a␛[2J b��");
        assert_eq!(printable("迷宫 🐭"), "迷宫 🐭");
    }
}
