use puz_syntax::ast::{Expr, ExprKind, StatementKind};
use puz_syntax::{Span, parse_file};

fn parse(text: &str) -> Expr {
    match parse_file(&format!("goal {text}"), 100).unwrap().remove(0).kind {
        StatementKind::Goal(expr) => expr,
        other => panic!("{other:?} is no goal"),
    }
}

/// The tree with every operator in front of its operands.
fn shape(expr: &Expr) -> String {
    let (operator, operands): (String, Vec<&Expr>) = match &expr.kind {
        ExprKind::Name(name) | ExprKind::Quoted(name) => return name.clone(),
        ExprKind::Whole(number) => return number.to_string(),
        ExprKind::Or(operands) => ("or".into(), operands.iter().collect()),
        ExprKind::And(operands) => ("and".into(), operands.iter().collect()),
        ExprKind::Union(operands) => ("|".into(), operands.iter().collect()),
        ExprKind::List(items) => ("list".into(), items.iter().collect()),
        ExprKind::Not(operand) => ("not".into(), vec![operand]),
        ExprKind::Negate(operand) => ("-".into(), vec![operand]),
        ExprKind::Range(low, high) => ("..".into(), vec![low, high]),
        ExprKind::Compare(comparison, left, right) => {
            (format!("{comparison:?}"), vec![left, right])
        }
        ExprKind::Field(target, field) => (format!(".{}", field.text), vec![target]),
        ExprKind::Index(target, indices) => {
            ("index".into(), [&**target].into_iter().chain(indices).collect())
        }
        ExprKind::Arithmetic(first, rest) => (
            rest.iter().map(|(operator, _)| format!("{operator:?}")).collect(),
            [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect(),
        ),
        ExprKind::If(arms, otherwise) => (
            "if".into(),
            arms.iter()
                .flat_map(|(condition, value)| [condition, value])
                .chain([&**otherwise])
                .collect(),
        ),
        other => panic!("{other:?} has no shape"),
    };
    format!("({operator} {})", operands.into_iter().map(shape).collect::<Vec<_>>().join(" "))
}

#[test]
fn operators_bind_by_precedence() {
    for (text, expected) in [
        ("a or b and not c == d or e", "(or a (and b (not (Equal c d))) e)"),
        ("a in 1..n - 1", "(In a (.. 1 (Subtract n 1)))"),
        ("a - b + c * d div e", "(SubtractAdd a b (MultiplyFloorDivide c d e))"),
        ("-a[1].row * 2", "(Multiply (- (.row (index a 1))) 2)"),
        ("a + up is not box|keg", "(IsNot (Add a up) (| box keg))"),
        ("a is nothing", "(Is a nothing)"),
        ("a not in b", "(NotIn a b)"),
        ("if a then 1 else if b then 2 else 3 + 4", "(if a 1 b 2 (Add 3 4))"),
        ("(a or b) and index", "(and (or a b) index)"),
        ("[''', '', '//', '\"']", "(list '  // \")"),
    ] {
        assert_eq!(shape(&parse(text)), expected, "{text}");
    }
}

#[test]
fn spans_count_from_the_base_and_hold_no_blanks() {
    assert_eq!(parse("a + bc   // why").span, Span { start: 105, end: 111 });
}
