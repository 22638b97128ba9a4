//! The pass before the grammar. It checks that quotes and brackets close and do not nest too deep, and blanks out
//! comments and the line ends that do not end a statement. No byte moves, so offsets hold for the original text.

use std::ops::Range;

use crate::token::{CURLY_DOUBLE_QUOTES, Class, LINE_ENDS, PICTURE_QUOTES, Token, tokens};
use crate::{MAX_NESTING, Span, SyntaxError, mistakes};

/// Text that is ready for the grammar.
pub(crate) struct Layout {
    pub text: String,
    /// The extent of each statement, clause or entry, inner ones before those around them.
    items: Vec<Range<usize>>,
}

impl Layout {
    pub fn new(source: &str, base: u32) -> Result<Layout, SyntaxError> {
        let mut scanner = Scanner {
            source,
            base,
            layout: Layout { text: String::with_capacity(source.len()), items: Vec::new() },
            frames: vec![Frame::default()],
            nesting: 0,
            last: "",
            line_start: 0,
            misaligned: None,
        };
        let mut tokens = tokens(source, 0).peekable();
        while let Some(token) = tokens.next() {
            if token.class == Class::LineEnd {
                let is_blank = |next: &Token| {
                    matches!(next.class, Class::Space | Class::LineEnd | Class::Comment)
                };
                while tokens.next_if(is_blank).is_some() {}
                if tokens.peek().is_none_or(|next| next.class != Class::Picture && next.text != "{")
                {
                    scanner.refuse_bare_picture(token)?;
                }
                scanner.line_end(token.start, tokens.peek());
            } else {
                scanner.token(token)?;
            }
        }
        scanner.finish()
    }

    /// The smallest statement, clause or entry that holds `offset`.
    pub fn item_at(&self, offset: usize) -> Option<Range<usize>> {
        self.items.iter().find(|item| item.start <= offset && offset <= item.end).cloned()
    }

    /// Blanks out the item at `offset`, so that the grammar can go on to find other mistakes.
    pub fn remove_item_at(&mut self, offset: usize) -> Option<()> {
        let item = self.item_at(offset)?;
        self.items.retain(|other| other.start < item.start || other.end > item.end);
        self.text.replace_range(item.clone(), &" ".repeat(item.len()));
        Some(())
    }
}

/// The inside of one pair of brackets, or the top level.
#[derive(Default)]
struct Frame<'a> {
    opener: &'a str,
    offset: usize,
    /// Where the opener's line begins.
    line_start: usize,
    item_start: Option<usize>,
    /// How many `if`s still wait for their `else`. Each is a level of nesting.
    open_ifs: usize,
    /// In a graph, words like `at` and `is` are nodes.
    is_graph: bool,
}

struct Scanner<'a> {
    source: &'a str,
    base: u32,
    layout: Layout,
    frames: Vec<Frame<'a>>,
    nesting: usize,
    /// The last token that was not blank.
    last: &'a str,
    line_start: usize,
    /// The first `{` whose `}` is indented less than it is: the likely culprit if a brace is missing.
    misaligned: Option<usize>,
}

impl<'a> Scanner<'a> {
    fn frame(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("the top level is never closed")
    }

    fn span(&self, range: Range<usize>) -> Span {
        Span::within(self.base, range)
    }

    fn blank(&mut self, length: usize) {
        self.layout.text.extend(std::iter::repeat_n(' ', length));
    }

    fn token(&mut self, token: Token<'a>) -> Result<(), SyntaxError> {
        match token.class {
            Class::Space | Class::Comment => {
                self.blank(token.text.len());
                return Ok(());
            }
            Class::Unclosed => return Err(mistakes::unclosed_quote(token, self.base)),
            Class::Picture if self.swallows_statements(token) => {
                return Err(mistakes::unclosed_quote(token, self.base));
            }
            _ => self.layout.text.push_str(token.text),
        }
        self.refuse_bare_picture(token)?;
        self.frame().item_start.get_or_insert(token.start);
        match token.text {
            "(" | "[" | "{" => self.open(token),
            ")" | "]" | "}" => self.close(token)?,
            ";" if !self.in_brackets() => self.end_item(token.start),
            "if" if !self.frame().is_graph => {
                self.frame().open_ifs += 1;
                self.nesting += 1;
            }
            "else" if self.frame().open_ifs > 0 => {
                self.frame().open_ifs -= 1;
                self.nesting -= 1;
            }
            _ => {}
        }
        self.last = token.text;
        if self.nesting > MAX_NESTING {
            return Err(SyntaxError::too_deep(self.span(token.range())));
        }
        Ok(())
    }

    /// A picture without its quotes would give an error for every row, so it ends the parse here.
    fn refuse_bare_picture(&self, token: Token) -> Result<(), SyntaxError> {
        let [top] = &self.frames[..] else { return Ok(()) };
        let keyword = top.item_start.map(|start| start..start + self.last.len());
        let opener = keyword
            .clone()
            .and_then(|keyword| self.source.get(keyword))
            .filter(|&word| word == self.last);
        let is_misquoted = token.text == "'''" || token.text.starts_with(CURLY_DOUBLE_QUOTES);
        let place = match opener {
            Some("grid") if token.class == Class::LineEnd => keyword,
            Some("grid") if is_misquoted || token.text == "{" => Some(token.range()),
            Some("goal")
                if is_misquoted
                    && self.source[token.range().end..]
                        .trim_start_matches([' ', '“', '”'])
                        .starts_with(LINE_ENDS) =>
            {
                Some(token.range())
            }
            None if top.item_start.is_none() && token.text.starts_with("###") => {
                Some(token.range())
            }
            _ => None,
        };
        place.map_or(Ok(()), |place| Err(mistakes::bare_picture(self.span(place), opener)))
    }

    /// Whether a picture lacks its end, and ran on to the start of the next one.
    fn swallows_statements(&self, picture: Token) -> bool {
        let last_line = picture.text.rsplit(LINE_ENDS).next().unwrap_or_default();
        matches!(last_line.trim_end_matches(PICTURE_QUOTES).trim(), "goal" | "grid")
            && self.source[picture.range().end..].matches(PICTURE_QUOTES).count() % 2 == 1
    }

    fn in_brackets(&mut self) -> bool {
        matches!(self.frame().opener, "(" | "[")
    }

    fn open(&mut self, token: Token<'a>) {
        // The block of an `if` clause is the same level as the `if`.
        if token.text == "{" && !self.continues() {
            self.forget_ifs();
        }
        let statement = self.frame().item_start.map_or("", |start| &self.source[start..]);
        let is_graph = token.text == "{" && self.last == "graph" && statement.starts_with("graph");
        let line_start = self.line_start;
        self.frames.push(Frame {
            opener: token.text,
            offset: token.start,
            line_start,
            is_graph,
            ..Frame::default()
        });
        self.nesting += 1;
    }

    fn close(&mut self, token: Token) -> Result<(), SyntaxError> {
        let &mut Frame { opener, offset, line_start, .. } = self.frame();
        if closer_of(opener) != token.text {
            let is_awaited = self.frames.iter().any(|frame| closer_of(frame.opener) == token.text);
            return Err(if is_awaited || self.in_brackets() {
                self.unclosed(offset)
            } else {
                SyntaxError::new(
                    self.span(token.range()),
                    format!("this `{}` has nothing to close", token.text),
                )
                .help("remove it, or add the bracket that should open it")
            });
        }
        if opener == "{"
            && self.misaligned.is_none()
            && self.indent(self.line_start) < self.indent(line_start)
        {
            self.misaligned = Some(offset);
        }
        self.end_item(token.start);
        self.frames.pop();
        self.nesting -= 1;
        Ok(())
    }

    fn indent(&self, line_start: usize) -> usize {
        const FURTHEST: usize = 1024;
        self.source[line_start..]
            .bytes()
            .take(FURTHEST)
            .take_while(|byte| matches!(byte, b' ' | b'\t'))
            .count()
    }

    fn unclosed(&self, offset: usize) -> SyntaxError {
        let opener = &self.source[offset..=offset];
        SyntaxError::new(self.span(offset..offset + 1), format!("this `{opener}` is never closed"))
            .label("opened here")
            .help(format!("add the missing `{}`", closer_of(opener)))
    }

    fn forget_ifs(&mut self) {
        self.nesting -= std::mem::take(&mut self.frame().open_ifs);
    }

    fn end_item(&mut self, end: usize) {
        self.forget_ifs();
        if let Some(start) = self.frame().item_start.take()
            && start < end
            && !self.in_brackets()
        {
            self.layout.items.push(start..end);
        }
    }

    /// Whether the last token needs something after it.
    fn continues(&mut self) -> bool {
        match self.last {
            "," | "=" | "->" | "--" | "==" | "!=" | "<" | "<=" | ">" | ">=" | ".." | "+" | "-"
            | "*" | "/" | "%" | "|" => true,
            "and" | "or" | "not" | "in" | "is" | "on" | "at" | "div" | "if" | "then" | "else" => {
                !self.frame().is_graph
            }
            _ => false,
        }
    }

    /// Handles a line end with all the blank lines after it, up to `next`.
    fn line_end(&mut self, start: usize, next: Option<&Token>) {
        let end = next.map_or(self.source.len(), |next| next.start);
        let joins = next.is_some_and(|next| match next.text {
            "else" => !self.frame().is_graph,
            "then" => self.frame().open_ifs > 0,
            "{" => true,
            _ => next.class == Class::Picture,
        });
        if next.is_some() && (joins || self.in_brackets() || self.continues()) {
            self.blank(end - start);
        } else {
            self.end_item(start);
            self.layout.text.push('\n');
            self.blank(end - start - 1);
        }
        self.line_start = self.source[..end].rfind(LINE_ENDS).map_or(0, |line_end| line_end + 1);
    }

    fn finish(mut self) -> Result<Layout, SyntaxError> {
        let &mut Frame { opener, offset, .. } = self.frame();
        match opener {
            "" => {
                self.end_item(self.source.len());
                Ok(self.layout)
            }
            "{" => {
                Err(self
                    .unclosed(self.misaligned.filter(|&inner| inner > offset).unwrap_or(offset)))
            }
            _ => Err(self.unclosed(offset)),
        }
    }
}

fn closer_of(opener: &str) -> &'static str {
    match opener {
        "(" => ")",
        "[" => "]",
        "{" => "}",
        _ => "",
    }
}
