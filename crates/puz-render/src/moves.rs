//! Moves in words: `push right x3`, `shift 7 up`, `jump (2, 3) up`, `pour 1 2`.

use std::{fmt, iter};

use puz_model::{
    Clause, Distance, Instance, Matcher, Model, Moves, Operator, Pair, Path, Selector, State, Step,
};

use crate::trail::lone_piece;
use crate::{Replay, Scene};

/// A direction's name, or else its pair.
pub fn direction(pair: Pair) -> String {
    let name = match (pair.row, pair.col) {
        (-1, 0) => "up",
        (1, 0) => "down",
        (0, -1) => "left",
        (0, 1) => "right",
        (-1, -1) => "up-left",
        (-1, 1) => "up-right",
        (1, -1) => "down-left",
        (1, 1) => "down-right",
        (row, col) => return format!("({row}, {col})"),
    };
    name.into()
}

/// The words that tell a step from the others in its scene. The piece goes unnamed where only one
/// could be meant, and goes by its symbol where no other has that.
pub fn words(scene: &Scene, step: &Step) -> Vec<String> {
    let with_place = !has_one_mover(scene.model, &scene.state, step);
    let mut words = spell(scene.model, step, with_place);
    if let Some(symbol) = with_place.then(|| own_symbol(scene, step)).flatten() {
        words[1] = symbol;
    }
    words
}

/// The symbol of the piece that a step starts from, if it is that piece's alone and reads as a name.
fn own_symbol(scene: &Scene, step: &Step) -> Option<String> {
    let model = scene.model;
    let cell = model.board.grid().ok()?.cell(step.site.as_ref()?.from.as_pair().ok()?)?;
    scene.content(cell).piece?;
    let symbol = scene.symbol(cell);
    let mut pieces = scene.state.pieces.iter().filter(|&&(other, _)| other != cell);
    let mut blocks = scene.blocks().filter(|(block, _)| !block.cells.contains(&cell));
    let is_shared = pieces.any(|&(other, _)| scene.symbol_of(scene.content(other)) == symbol)
        || blocks.any(|(_, code)| model.legend[code].symbol.as_ref() == Some(&symbol));
    let word = symbol.to_string();
    let is_name = word.chars().all(char::is_alphanumeric)
        && (word.chars().count() == 1 || word.parse::<u64>().is_ok())
        && model.rules.moves().moves.iter().all(|operator| operator.name != word);
    (is_name && !is_shared && step.arguments.is_empty()).then_some(word)
}

/// The step's name and arguments; then its place if wanted, and where and how far it goes.
pub fn spell(model: &Model, step: &Step, with_place: bool) -> Vec<String> {
    let rules = &model.rules;
    let operator = &rules.moves().moves[step.operator];
    let mut words = vec![operator.name.clone()];
    words.extend(step.arguments.iter().map(|argument| match argument.as_pair() {
        // A pair with a part below 1 is no cell.
        Ok(pair) if pair.row.min(pair.col) < 1 => direction(pair),
        _ => rules.show(argument),
    }));
    let Some(site) = &step.site else { return words };
    words.extend(with_place.then(|| rules.show(&site.from)));
    match site.direction {
        Some(pair) => words.push(direction(pair)),
        None if model.board.graph().is_some() => words.push(rules.show(&site.to)),
        None => {}
    }
    let length_is_chosen = match &operator.matcher {
        Some(Matcher::Slide(slide)) => slide.distance == Distance::Any,
        Some(Matcher::Pattern(pattern)) => pattern.run.is_some(),
        None => false,
    };
    words.extend((length_is_chosen && site.length > 1).then(|| site.length.to_string()));
    words
}

/// Whether the move is tied to a piece of which there is only one.
fn has_one_mover(model: &Model, state: &State, step: &Step) -> bool {
    let is_lone = |what: &Selector| {
        let pieces = state.pieces.iter().map(|(_, piece)| piece.kind);
        let kinds = pieces.chain(state.blocks.iter().map(|block| block.kind));
        what.needs_piece() && kinds.filter(|&kind| what.kinds.contains(kind)).take(2).count() == 1
    };
    match &model.rules.moves().moves[step.operator].matcher {
        Some(Matcher::Slide(slide)) => is_lone(&slide.what),
        Some(Matcher::Pattern(pattern)) => {
            pattern.left.iter().filter_map(|test| test.what.as_ref()).any(is_lone)
        }
        None => true,
    }
}

/// A move that is made one or more times in a row.
pub struct Run {
    words: String,
    pub times: usize,
}

/// `push right x3`
impl fmt::Display for Run {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.words)?;
        if self.times > 1 { write!(out, " x{}", self.times) } else { Ok(()) }
    }
}

/// The nodes that the one piece on a graph passes, if that is all that the path does.
pub fn route(model: &Model, path: &Path) -> Option<impl Iterator<Item = String>> {
    model.board.graph()?;
    let has_one_move = matches!(&model.rules.moves().moves[..], [only] if only.binders.is_empty());
    (has_one_move && is_lone_slider(model, path)).then(|| {
        let start = model.board.name(path.start.pieces[0].0);
        let later = path.steps.iter().filter_map(|step| Some(&step.site.as_ref()?.to));
        iter::once(model.rules.show(&start)).chain(later.map(|node| model.rules.show(node)))
    })
}

/// A path in short form, for reading and for `puzc verify`.
pub fn of_path(instance: &Instance, path: &Path) -> Vec<String> {
    runs(instance, path).map(|run| run.to_string()).collect()
}

/// The same, worked out only as far as it is read.
pub fn runs<'a>(instance: &'a Instance, path: &'a Path) -> impl Iterator<Item = Run> {
    let model = &*instance.model;
    let mut replay = (!is_lone_slider(model, path)).then(|| Replay::new(instance, path));
    let in_words = path.steps.iter().enumerate().map(move |(at, step)| {
        let words = match &replay {
            _ if at == 0 && instance.several.is_some() => spell(model, step, true),
            Some(replay) => words(replay.scene(), step),
            None => spell(model, step, false),
        };
        replay.as_mut().map(Replay::advance);
        words.join(" ")
    });
    let mut in_words = in_words.peekable();
    iter::from_fn(move || {
        let words = in_words.next()?;
        let times = 1 + iter::from_fn(|| in_words.next_if_eq(&words)).count();
        Some(Run { words, times })
    })
}

/// Whether a path has one piece, which is always where the last step's slide left it.
pub fn is_lone_slider(model: &Model, path: &Path) -> bool {
    let Moves { moves, autos, .. } = model.rules.moves();
    let only_slides = |operator: &Operator| {
        let spares_the_board = |clause: &Clause| {
            matches!(
                clause,
                Clause::When(_) | Clause::Let(..) | Clause::Set { .. } | Clause::Cost(_)
            )
        };
        matches!(operator.matcher, Some(Matcher::Slide(_)))
            && operator.clauses.iter().chain(&operator.then).all(spares_the_board)
    };
    lone_piece(path).is_some() && autos.is_empty() && moves.iter().all(only_slides)
}
