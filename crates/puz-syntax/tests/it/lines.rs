use puz_syntax::ast::{StatementKind, Subject, Want};
use puz_syntax::{parse_file, parse_input, parse_question};

#[test]
fn statements_go_on_where_they_cannot_end() {
    for text in [
        "goal a and // first\n\n  b",
        "let x =\r\n  [1,\r\n 2\r\n]",
        "let x = if a\n then b\n else c",
        "let guess = {\n 'a': 1,\n 'b': 2,\n}",
        "move m\n{\n if a { when b }\n else if c { when d }\n else { when e }\n then { when f }\n}",
        "move m { [a, b+] ->\n [b+, a] along up }",
        "graph {\r de -> at\r at -- is : 2\r nodes -> else\r else -> if\r}",
        "enum e {\n a\n b,\n}",
        "grid \"\"\"\n // ' ( \n\"\"\"",
    ] {
        assert_eq!(
            parse_file(&format!("{text}\nwrap; wrap"), 0).map(|statements| statements.len()),
            Ok(3),
            "{text}"
        );
    }
}

#[test]
fn a_picture_keeps_its_text() {
    let text = "grid \"\"\"\n\t\"a\",\"b\"\"\"\"";
    let StatementKind::GridPicture(picture) = parse_file(text, 0).unwrap().remove(0).kind else {
        panic!()
    };
    assert_eq!(&text[picture.body.start as usize..picture.body.end as usize], "\n\t\"a\",\"b\"");
}

#[test]
fn independent_mistakes_are_all_reported() {
    let errors =
        parse_file("gaol a\nmove m {\n when a && b\n x = 1\n when ok\n}\nvar to in 1..2 = 1", 0)
            .unwrap_err();
    assert_eq!(errors.iter().map(|error| error.span.start).collect::<Vec<_>>(), [0, 24, 30, 51]);
}

#[test]
fn questions_and_layouts_parse_alone() {
    let question = parse_question("find all shortest paths using bfs", 0).unwrap();
    assert_eq!(
        (question.want, question.subject, question.span.end),
        (Want::All, Subject::ShortestPaths, 23)
    );
    assert_eq!(parse_input("skip, edges, edges edges, grid 6 by 6", 0).unwrap().len(), 4);
    assert!(parse_question("", 0).is_err() && parse_input("", 0).is_err());
}

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    let text = "puzzle \"é\"\nlegend { '🧱', 1..9 = piece 鼠(1) on a }\ngrid \"\"\"\n.\n\"\"\" // c\ngraph { a -> 'b' : 1.5 }\n\
        move m for x in [1] { [a+, ?] -> [_, b] along up; if x.row { set v[1] = {1: “2”} } }\n# c\ncount paths expect 1";
    let cuts: Vec<usize> = text.char_indices().map(|(offset, _)| offset).collect();
    for (index, &from) in cuts.iter().enumerate() {
        for &to in cuts[index..].iter().take(4).chain([&text.len()]) {
            let damaged = format!("{}{}", &text[..from], &text[to..]);
            for error in parse_file(&damaged, 0).err().unwrap_or_default() {
                assert!(
                    damaged.get(error.span.start as usize..error.span.end as usize).is_some(),
                    "{damaged}"
                );
            }
        }
    }
}
