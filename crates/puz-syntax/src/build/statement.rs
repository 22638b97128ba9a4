//! Statements.

use super::{Builder, Built, Children, Pair};
use crate::Span;
use crate::ast::{
    Declaration, Definition, Edge, Graph, InputItem, InputKind, LegendEntry, Move, Nodes, Picture,
    Size, Sort, Statement, StatementKind,
};
use crate::parser::Rule;
use crate::token::PICTURE_QUOTES;

impl Builder {
    pub fn statement(&self, pair: Pair) -> Built<Statement> {
        let name = || self.new_name(&pair.one(Rule::name));
        let value = || self.value(&pair);
        let kind = match pair.as_rule() {
            Rule::title => StatementKind::Title(self.word(&pair.one(Rule::string))),
            Rule::use_statement => match pair.optional(Rule::string) {
                Some(path) => StatementKind::UseFile(self.word(&path)),
                None => StatementKind::UseBundled(self.word(&pair.one(Rule::bundled_name))),
            },
            Rule::param => StatementKind::Param { name: name()?, value: value()? },
            Rule::definition => {
                let parameters = pair
                    .optional(Rule::parameters)
                    .map_or(Ok(Vec::new()), |list| self.new_names(&list))?;
                StatementKind::Let(Definition { name: name()?, parameters, value: value()? })
            }
            Rule::enumeration => {
                let mut values = self.new_names(&pair)?;
                StatementKind::Enum { name: values.remove(0), values }
            }
            Rule::legend => StatementKind::Legend(
                pair.all(Rule::legend_entry)
                    .map(|entry| self.legend_entry(&entry))
                    .collect::<Built<_>>()?,
            ),
            Rule::grid => match pair.optional(Rule::picture) {
                Some(picture) => StatementKind::GridPicture(self.picture(&picture)),
                None => StatementKind::GridSize(self.size(&pair)?),
            },
            Rule::wrap => StatementKind::Wrap,
            Rule::graph => StatementKind::Graph(self.graph(&pair)?),
            Rule::undirected => StatementKind::Undirected,
            Rule::start => StatementKind::Start {
                thing: self.thing(&pair.one(Rule::thing))?,
                any: pair.has(Rule::kw_any),
                place: value()?,
            },
            Rule::input => StatementKind::Input(self.input_items(pair.one(Rule::input_items))?),
            Rule::variable => {
                StatementKind::Var { declaration: self.declaration(&pair)?, initial: value()? }
            }
            Rule::move_statement => StatementKind::Move(self.named_move(&pair)?),
            Rule::auto_statement => StatementKind::Auto(self.named_move(&pair)?),
            Rule::require => StatementKind::Require(value()?),
            Rule::goal => match pair.optional(Rule::picture) {
                Some(picture) => StatementKind::GoalPicture(self.picture(&picture)),
                None => StatementKind::Goal(value()?),
            },
            Rule::estimate => StatementKind::Estimate(value()?),
            Rule::choose => StatementKind::Choose(self.declaration(&pair)?),
            Rule::fill => StatementKind::Fill(self.kind(&pair.one(Rule::kind))?),
            Rule::place => {
                StatementKind::Place { count: value()?, kind: self.kind(&pair.one(Rule::kind))? }
            }
            Rule::maximize => StatementKind::Maximize(value()?),
            Rule::minimize => StatementKind::Minimize(value()?),
            Rule::find | Rule::count => StatementKind::Question(self.question(pair.clone())?),
            other => unreachable!("{other:?} is no statement"),
        };
        Ok(Statement { kind, span: self.span(&pair) })
    }

    fn legend_entry(&self, pair: &Pair) -> Built<LegendEntry> {
        let sort = pair.clone().into_inner().find_map(|part| match part.as_rule() {
            Rule::kw_wall => Some(Sort::Wall),
            Rule::kw_floor => Some(Sort::Floor),
            Rule::kw_piece => Some(Sort::Piece),
            Rule::kw_block => Some(Sort::Block),
            _ => None,
        });
        let floor = |floor: Pair| {
            Ok((self.new_name(&floor.one(Rule::name))?, self.value_in(&floor, Rule::label)?))
        };
        Ok(LegendEntry {
            symbols: self.values(pair)?,
            sort: sort.expect("the grammar demands a sort"),
            name: self.new_names(pair)?.pop(),
            label: self.value_in(pair, Rule::label)?,
            floor: pair.optional(Rule::legend_floor).map(floor).transpose()?,
            span: self.span(pair),
        })
    }

    fn picture(&self, pair: &Pair) -> Picture {
        let span = self.span(pair);
        let quotes = PICTURE_QUOTES.len() as u32;
        Picture { span, body: Span { start: span.start + quotes, end: span.end - quotes } }
    }

    fn size(&self, parent: &Pair) -> Built<Size> {
        let (rows, columns) = self.two_values(&parent.one(Rule::size))?;
        Ok(Size { rows, columns })
    }

    fn graph(&self, pair: &Pair) -> Built<Graph> {
        let mut graph = Graph::default();
        for edge in pair.all(Rule::edge) {
            let mut ends = edge.all(Rule::node).map(|node| self.word(&node));
            let (from, to) = ends.next().zip(ends.next()).expect("the grammar demands two nodes");
            let both_ways = edge.has(Rule::both_ways);
            graph.edges.push(Edge { from, to, both_ways, weight: self.optional_value(&edge)? });
        }
        for item in pair.all(Rule::nodes).flat_map(Pair::into_inner) {
            match item.as_rule() {
                Rule::node => graph.nodes.push(Nodes::One(self.word(&item))),
                Rule::expression => graph.nodes.push(Nodes::Many(self.expression(item)?)),
                _ => {}
            }
        }
        Ok(graph)
    }

    pub fn input_items(&self, pair: Pair) -> Built<Vec<InputItem>> {
        let item = |item: Pair| {
            let kind = match item.as_rule() {
                Rule::input_grid => InputKind::Grid(self.size(&item)?),
                Rule::input_goal => InputKind::Goal(self.size(&item)?),
                Rule::input_edges => InputKind::Edges(self.value(&item)?),
                Rule::input_matrix => InputKind::Matrix(self.value(&item)?),
                Rule::input_distances => InputKind::Distances(self.value(&item)?),
                Rule::kw_skip => InputKind::Skip,
                Rule::kw_rest => InputKind::Rest,
                _ => InputKind::Param(self.word(&item)),
            };
            Ok(InputItem { kind, span: self.span(&item) })
        };
        pair.into_inner().filter(|part| part.as_rule() != Rule::comma).map(item).collect()
    }

    fn declaration(&self, parent: &Pair) -> Built<Declaration> {
        let pair = parent.one(Rule::declaration);
        let name = self.new_name(&pair.one(Rule::name))?;
        Ok(Declaration { name, indices: self.indices(&pair)?, range: self.value(&pair)? })
    }

    fn named_move(&self, pair: &Pair) -> Built<Move> {
        Ok(Move {
            name: self.word(&pair.one(Rule::word)),
            binders: self.binders(pair)?,
            clauses: self.block(pair)?,
        })
    }
}
