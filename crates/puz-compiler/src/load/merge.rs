//! What a file replaces of the files before it.

use hashbrown::{HashMap, HashSet};
use puz_syntax::ast::{Statement, StatementKind, Word};

use crate::problem::{Checked, all, declared_twice, problem};

/// The statements that stand once every file has had its say.
#[derive(Default)]
pub(crate) struct Merged {
    /// Each with the number of its file. Used files come first.
    pub statements: Vec<(usize, Statement)>,
    /// The statements of the groups that were replaced.
    pub replaced: Vec<Statement>,
    /// Whether an option stands in for a statement, which may have been the only use of some name.
    pub is_overridden: bool,
    files: usize,
}

/// Statements that replace all of their group in earlier files.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Group {
    Title,
    Board,
    Starts,
    Input,
    Goals,
    Estimate,
    Objective,
    Questions,
}

impl Group {
    fn of(statement: &Statement) -> Option<Self> {
        Some(match statement.kind {
            StatementKind::Title(_) => Self::Title,
            StatementKind::GridPicture(_)
            | StatementKind::GridSize(_)
            | StatementKind::Graph(_) => Self::Board,
            StatementKind::Start { .. } => Self::Starts,
            StatementKind::Input(_) => Self::Input,
            StatementKind::Goal(_) | StatementKind::GoalPicture(_) => Self::Goals,
            StatementKind::Estimate(_) => Self::Estimate,
            StatementKind::Maximize(_) | StatementKind::Minimize(_) => Self::Objective,
            StatementKind::Question(_) => Self::Questions,
            _ => return None,
        })
    }

    /// What to call it, if a file may have only one.
    fn only_one(self) -> Option<&'static str> {
        match self {
            Self::Title => Some("title"),
            Self::Board => Some("board"),
            Self::Input => Some("`input`"),
            Self::Estimate => Some("`estimate`"),
            Self::Objective => Some("`maximize` or `minimize`"),
            Self::Starts | Self::Goals | Self::Questions => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Namespace {
    Values,
    Moves,
}

/// The name by which a statement replaces one in an earlier file.
fn name_of(statement: &Statement) -> Option<(Namespace, &Word)> {
    match &statement.kind {
        StatementKind::Param { name, .. } => Some((Namespace::Values, name)),
        StatementKind::Let(definition) => Some((Namespace::Values, &definition.name)),
        StatementKind::Var { declaration, .. } | StatementKind::Choose(declaration) => {
            Some((Namespace::Values, &declaration.name))
        }
        StatementKind::Move(named) | StatementKind::Auto(named) => {
            Some((Namespace::Moves, &named.name))
        }
        _ => None,
    }
}

fn key_of(statement: &Statement) -> Option<(Namespace, String)> {
    name_of(statement).map(|(namespace, name)| (namespace, name.text.clone()))
}

fn refuse_repeats(statements: &[Statement]) -> Checked<()> {
    let (mut groups, mut names) = (HashMap::new(), HashMap::new());
    let checks = statements.iter().map(|statement| {
        if let Some(what) = Group::of(statement).and_then(Group::only_one)
            && let Some(first) = groups.insert(what, statement.head())
        {
            let message = format!("a file has only one {what}");
            return Err(problem(statement.head(), message)
                .also(first, "the first is here")
                .help("remove one of them"));
        }
        if let Some((namespace, name)) = name_of(statement)
            && let Some(first) = names.insert((namespace, &name.text), name.span)
        {
            return Err(declared_twice(name, first));
        }
        Ok(())
    });
    all(checks).map(drop)
}

impl Merged {
    pub fn add_file(&mut self, statements: Vec<Statement>) -> Checked<()> {
        refuse_repeats(&statements)?;
        let groups: HashSet<Group> = statements.iter().filter_map(Group::of).collect();
        self.remove(|group| groups.contains(&group));
        let earlier = self.statements.iter().enumerate();
        let earlier: HashMap<_, _> =
            earlier.filter_map(|(at, (_, statement))| Some((key_of(statement)?, at))).collect();
        for statement in statements {
            match key_of(&statement).and_then(|key| earlier.get(&key)) {
                Some(&at) => self.statements[at] = (self.files, statement),
                None => self.statements.push((self.files, statement)),
            }
        }
        self.files += 1;
        Ok(())
    }

    /// The number of the file that was asked for, which comes after all that it uses.
    pub fn main_file(&self) -> usize {
        self.files - 1
    }

    pub fn replace_questions(&mut self, question: Statement) {
        self.is_overridden = true;
        self.remove(|group| group == Group::Questions);
        self.statements.push((self.files, question));
    }

    pub fn replace_input(&mut self, input: Option<Statement>) {
        self.is_overridden = true;
        self.remove(|group| group == Group::Input);
        self.statements.extend(input.map(|input| (self.files, input)));
    }

    fn remove(&mut self, is_replaced: impl Fn(Group) -> bool) {
        let removed = self
            .statements
            .extract_if(.., |(_, statement)| Group::of(statement).is_some_and(&is_replaced));
        self.replaced.extend(removed.map(|(_, statement)| statement));
    }

    pub fn kinds(&self) -> impl Iterator<Item = &StatementKind> + Clone {
        self.statements.iter().map(|(_, statement)| &statement.kind)
    }
}
