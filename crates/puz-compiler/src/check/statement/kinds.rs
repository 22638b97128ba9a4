//! The kinds that the legend and the `start`s declare.

use hashbrown::HashMap;
use puz_model::{Kind, KindId, Sort};
use puz_syntax::ast::{self, ExprKind, LegendEntry, StatementKind, Word};
use puz_syntax::{Span, closest};

use crate::check::Checker;
use crate::check::expression::kinds::name_and_label;
use crate::check::names::{Global, Meaning};
use crate::problem::{Checked, all, place, problem, span_of};

pub(super) fn sort_of(entry: &LegendEntry) -> Sort {
    match entry.sort {
        ast::Sort::Wall => Sort::Wall,
        ast::Sort::Floor => Sort::Floor,
        ast::Sort::Piece => Sort::Piece,
        ast::Sort::Block => Sort::Block,
    }
}

pub(super) fn sort_word(sort: Sort) -> &'static str {
    match sort {
        Sort::Wall => "wall",
        Sort::Floor => "floor",
        Sort::Piece => "piece",
        Sort::Block => "block",
    }
}

fn is_range(symbols: &ast::Expr) -> bool {
    matches!(symbols.kind, ExprKind::Range(..))
}

/// `floor floor` is just a floor.
pub(super) fn own_name(name: Option<&Word>, sort: Sort) -> Option<&Word> {
    name.filter(|name| name.text != sort_word(sort))
}

impl<'a> Checker<'a> {
    pub(in crate::check) fn declare_kinds(&mut self) {
        let entries = self.legend_entries();
        let (overridden, standing): (Vec<_>, Vec<_>) =
            entries.iter().partition(|(_, is_overridden)| *is_overridden);
        for &(entry, _) in &standing {
            let declared = self.declare_entry(entry);
            self.report(declared);
        }
        // A used file's rules may still speak of the kinds whose symbols were overridden.
        for &(entry, _) in &overridden {
            drop(self.declare_entry(entry));
        }
        for &(entry, is_overridden) in &entries {
            let Some((floor, label)) = &entry.floor else { continue };
            let declared = self.declare_kind(Some(floor), Sort::Floor, label.is_some(), floor.span);
            self.report(if is_overridden { Ok(()) } else { declared });
        }
        let starts =
            self.merged.kinds().chain(self.merged.replaced.iter().map(|statement| &statement.kind));
        for statement in starts {
            if let StatementKind::Start { thing: ast::Thing { kind: Some(kind), .. }, .. } =
                statement
            {
                self.declare_started(kind);
            }
        }
    }

    /// Each entry, and whether later files give all its symbols other meanings.
    fn legend_entries(&self) -> Vec<(&'a LegendEntry, bool)> {
        let entries = self.merged.statements.iter().flat_map(|(file, statement)| match &statement
            .kind
        {
            StatementKind::Legend(entries) => entries.iter().map(|entry| (*file, entry)).collect(),
            _ => vec![],
        });
        let entries: Vec<_> = entries.collect();
        let spellings =
            |entry: &'a LegendEntry| entry.symbols.iter().map(|symbols| self.text(symbols.span));
        let last_file: HashMap<_, _> = entries
            .iter()
            .flat_map(|&(file, entry)| spellings(entry).map(move |text| (text, file)))
            .collect();
        entries
            .into_iter()
            .map(|(file, entry)| (entry, spellings(entry).all(|text| last_file[text] > file)))
            .collect()
    }

    fn declare_entry(&mut self, entry: &'a LegendEntry) -> Checked<()> {
        let sort = sort_of(entry);
        all(entry.symbols.iter().map(|symbols| {
            let labelled = sort != Sort::Block && (entry.label.is_some() || is_range(symbols));
            self.declare_kind(entry.name.as_ref(), sort, labelled, entry.span)
        }))
        .map(drop)
    }

    /// `on` may declare a floor. But one that no rule names, and that is nearly another's name, is a slip of the pen.
    pub(super) fn refuse_misspelt_floors(&self) -> Checked<()> {
        let is_floor = |meaning: &Meaning| match *meaning {
            Meaning::Kind(kind) => self.rules.kinds[kind].sort == Sort::Floor,
            _ => false,
        };
        let floors = self.own_names(is_floor);
        let (used, unused): (Vec<_>, Vec<_>) =
            floors.into_iter().partition(|&floor| self.globals[floor].is_used);
        let under_pieces =
            self.legend_entries().into_iter().filter_map(|(entry, _)| entry.floor.as_ref());
        let checks = under_pieces.map(|(Word { text, span }, _)| {
            let is_stray =
                unused.contains(&text.as_str()) && self.globals[text.as_str()].span == *span;
            match is_stray.then(|| closest(text, used.iter().copied())).flatten() {
                Some(meant) => Err(problem(*span, format!("unknown floor `{text}`"))
                    .help(format!("did you mean `{meant}`?"))),
                None => Ok(()),
            }
        });
        all(checks).map(drop)
    }

    fn declare_started(&mut self, written: &'a ast::Expr) {
        let Some((name, label)) = name_and_label(written) else { return };
        if !self.is_own(name) && !self.spells_a_kind(written) {
            let kind = Kind {
                name: name.into(),
                sort: Sort::Piece,
                labelled: !label.is_empty(),
                span: place(written.span),
            };
            let kind = self.rules.kinds.push(kind);
            self.globals.insert(name, Global::new(written.span, Meaning::Kind(kind)));
        }
    }

    fn declare_kind(
        &mut self,
        name: Option<&'a Word>,
        sort: Sort,
        labelled: bool,
        at: Span,
    ) -> Checked<()> {
        let Some(name) = own_name(name, sort) else {
            let kind = self.nameless(sort);
            self.rules.kinds[kind].labelled |= labelled;
            return Ok(());
        };
        let text = &name.text;
        let Some(kind) = self.kind_named(text) else {
            let kind = self.rules.kinds.push(Kind {
                name: text.clone(),
                sort,
                labelled,
                span: place(name.span),
            });
            self.declare(name, Meaning::Kind(kind));
            return Ok(());
        };
        let first = &self.rules.kinds[kind];
        if first.sort != sort {
            Err(problem(
                name.span,
                format!(
                    "`{text}` cannot be a {} and also a {}",
                    sort_word(sort),
                    sort_word(first.sort)
                ),
            )
            .also(span_of(first.span), format!("here it is a {}", sort_word(first.sort)))
            .help("give one of them another name"))
        } else if first.labelled != labelled {
            let (here, there) = if labelled { ("a label", "none") } else { ("no label", "one") };
            Err(problem(at, format!("`{text}` has {here} here, but {there} elsewhere"))
                .also(span_of(first.span), format!("here it has {there}"))
                .help(format!(
                    "a kind is labelled everywhere or nowhere; a range gives labels, \
                     and so does `{text}(1)`"
                )))
        } else {
            Ok(())
        }
    }

    pub(super) fn kind_named(&self, name: &str) -> Option<KindId> {
        if let Meaning::Kind(kind) = self.globals.get(name)?.meaning { Some(kind) } else { None }
    }

    /// The kind of an entry that gives only a sort.
    pub(super) fn nameless(&mut self, sort: Sort) -> KindId {
        let kinds = &mut self.rules.kinds;
        let known = kinds
            .ids()
            .find(|&kind| kinds[kind].sort == sort && kinds[kind].name == sort_word(sort));
        known.unwrap_or_else(|| {
            kinds.push(Kind {
                name: sort_word(sort).into(),
                sort,
                labelled: false,
                span: Default::default(),
            })
        })
    }
}
