//! Weights, as people and spreadsheets write them.

use puz_model::{Cost, Value};

use super::edges::Collector;
use crate::Diagnostic;
use crate::read::text::quoted;
use crate::read::{Read, Text};

const MARKS: [char; 2] = ['.', ','];

/// Reads the weights of one graph, and notes which decimal mark they use.
pub struct Weights<'a> {
    file: Text<'a>,
    uses: [Uses<'a>; MARKS.len()],
}

#[derive(Clone, Copy, Default)]
struct Uses<'a> {
    /// The first weight in which the mark may part thousands, and the separator of its line.
    doubtful: Option<(&'a str, u8)>,
    /// Whether some weight shows it to be a decimal mark.
    is_decimal: bool,
}

impl<'a> Weights<'a> {
    pub fn new(file: Text<'a>) -> Self {
        Self { file, uses: Default::default() }
    }

    pub fn read(&mut self, word: &'a str, separator: u8, collector: &mut Collector) -> Read<Cost> {
        let error = |message| Diagnostic::error(message).at(self.file.label(word));
        let Some(number) = number(word, separator) else {
            let error = error(format!("the weight {} is not a number", quoted(word)));
            let help = "write it like `12` or `1.5`, with no unit or thousands mark";
            return Err(error.help(help).into());
        };
        let weight = collector.measure(&number).map_err(|mistake| Diagnostic {
            help: mistake.help().map(Into::into),
            ..error(mistake.to_string())
        })?;
        if matches!(number, Value::Decimal(_)) && allows_decimal_comma(separator) {
            self.note_mark(word, separator);
        }
        Ok(weight)
    }

    fn note_mark(&mut self, word: &'a str, separator: u8) {
        for (mark, uses) in MARKS.into_iter().zip(&mut self.uses) {
            match word.split_once(mark) {
                Some((high, low)) if may_be_thousands(high, low) => {
                    uses.doubtful.get_or_insert((word, separator));
                }
                Some(_) => uses.is_decimal = true,
                None => {}
            }
        }
    }

    /// Refuses `1,234` or `1.234` where the rest of the file suggests a thousand and more.
    pub fn finish(self) -> Read<()> {
        let [point, comma] = self.uses;
        for (mark, uses, other, suspect) in [('.', point, comma, b';'), (',', comma, point, b'\t')]
        {
            if let Some((word, separator)) = uses.doubtful
                && !uses.is_decimal
                && (separator == suspect || other.is_decimal)
            {
                let whole = word.replace(mark, "");
                let message = format!("the weight `{word}` could be a decimal, or {whole}");
                let help = format!("write `{whole}`; or if it is a decimal, `{word}0`");
                return Err(Diagnostic::error(message).at(self.file.label(word)).help(help).into());
            }
        }
        Ok(())
    }
}

fn allows_decimal_comma(separator: u8) -> bool {
    matches!(separator, b';' | b'\t')
}

fn may_be_thousands(high: &str, low: &str) -> bool {
    (1..=3).contains(&high.len())
        && !high.starts_with('0')
        && low.len() == 3
        && high.bytes().chain(low.bytes()).all(|byte| byte.is_ascii_digit())
}

pub fn number(word: &str, separator: u8) -> Option<Value> {
    if let Ok(whole) = word.parse() {
        return Some(Value::Int(whole));
    }
    let decimal: f64 = match word.contains(',') && allows_decimal_comma(separator) {
        true => word.replacen(',', ".", 1).parse().ok()?,
        false => word.parse().ok()?,
    };
    decimal.is_finite().then_some(Value::Decimal(decimal))
}
