//! Parses a file and all that it uses, and merges them into one list of statements.

mod merge;

use std::sync::Arc;

use hashbrown::HashSet;
pub(crate) use merge::Merged;
use puz_syntax::ast::{Statement, StatementKind, Word};
use puz_syntax::{MAX_NESTING, Span, parse_file, parse_input, parse_question};

use crate::problem::{Checked, all, both, problem};
use crate::{Loader, Overrides, Source, Sources, Use};

/// Every text that it reads is added to `sources`, even when it fails.
pub(crate) fn load(
    source: Source,
    loader: &dyn Loader,
    overrides: &Overrides,
    sources: &mut Sources,
) -> Checked<Merged> {
    let mut files =
        Files { loader, sources, open: vec![], seen: HashSet::new(), merged: Merged::default() };
    let loaded = files.take_in(source, Span::default());
    let ask = overrides.ask.as_deref().map(|text| files.ask(text)).transpose();
    let input = overrides.input.as_deref().map(|text| files.input(text)).transpose();
    both(loaded, both(ask, input))?;
    Ok(files.merged)
}

struct Files<'a> {
    loader: &'a dyn Loader,
    sources: &'a mut Sources,
    /// The files whose `use`s are being followed.
    open: Vec<Arc<Source>>,
    seen: HashSet<String>,
    merged: Merged,
}

impl Files<'_> {
    fn add(&mut self, source: &Arc<Source>, wanted_at: Span) -> Checked<u32> {
        self.sources.add(Arc::clone(source)).ok_or_else(|| {
            problem(wanted_at, "the puzzle's files are past the limit of 4 GB in all")
                .help("put a large board in an input file")
        })
    }

    fn take_in(&mut self, source: Source, wanted_at: Span) -> Checked<()> {
        let source = Arc::new(source);
        self.seen.insert(source.name().into());
        let statements = parse_file(source.text(), self.add(&source, wanted_at)?)?;
        self.open.push(Arc::clone(&source));
        let used = all(statements.iter().map(|statement| match &statement.kind {
            StatementKind::UseBundled(name) => self.follow(name, Use::Bundled(&name.text)),
            StatementKind::UseFile(path) => {
                self.follow(path, Use::File { path: &path.text, from: &source })
            }
            _ => Ok(()),
        }));
        self.open.pop();
        both(used, self.merged.add_file(statements)).map(drop)
    }

    fn follow(&mut self, name: &Word, wanted: Use) -> Checked<()> {
        let Word { text, span } = name;
        let bundled = self.loader.bundled();
        let source = self.loader.load(wanted).map_err(|reason| match wanted {
            Use::Bundled(_) => {
                problem(*span, format!("there is no bundled puzzle called `{text}`"))
                    .help(format!(
                        "`puzc list` shows them; for a file of your own, write `use \"{text}.puz\"`"
                    ))
                    .suggest(text, bundled)
            }
            Use::File { .. } => {
                let stem = text.trim_end_matches(".puz");
                problem(*span, format!("cannot use \"{text}\": {reason}")).help(
                    match bundled.contains(&stem) {
                        true => {
                            format!("for the bundled puzzle, write `use {stem}` without quotes")
                        }
                        false => "the path is relative to the file that says `use`".into(),
                    },
                )
            }
        })?;
        if let Some(first) = self.open.iter().position(|open| open.name() == source.name()) {
            let circle: Vec<&str> =
                self.open[first..].iter().map(|open| open.name()).chain([source.name()]).collect();
            Err(problem(*span, format!("\"{text}\" ends up using itself"))
                .help(format!("{}; remove one of these `use`s", circle.join(" uses "))))
        } else if self.seen.contains(source.name()) {
            Ok(())
        } else if self.open.len() > MAX_NESTING {
            Err(problem(*span, format!("this is past the limit of {MAX_NESTING} levels of `use`")))
        } else {
            self.take_in(source, *span)
        }
    }

    fn option(&mut self, name: &str, text: &str) -> Checked<(Arc<Source>, Span)> {
        let source = Arc::new(Source::new(name, text));
        let start = self.add(&source, Span::default())?;
        let end = start + source.text().len() as u32;
        Ok((source, Span { start, end }))
    }

    fn ask(&mut self, text: &str) -> Checked<()> {
        let (source, span) = self.option("--ask", text)?;
        let kind = StatementKind::Question(parse_question(source.text(), span.start)?);
        self.merged.replace_questions(Statement { kind, span });
        Ok(())
    }

    fn input(&mut self, text: &str) -> Checked<()> {
        let (source, span) = self.option("--input", text)?;
        let text = source.text();
        let items =
            (text.trim() != "pictures").then(|| parse_input(text, span.start)).transpose()?;
        self.merged.replace_input(
            items.map(|items| Statement { kind: StatementKind::Input(items), span }),
        );
        Ok(())
    }
}
