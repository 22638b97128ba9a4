use puz_syntax::{MAX_NESTING, parse_file};

fn nested(opener: &str, closer: &str, levels: usize) -> String {
    format!("goal {}1{}", opener.repeat(levels), closer.repeat(levels))
}

#[test]
fn nesting_is_limited() {
    let wrappers =
        [("(", ")"), ("[", "]"), ("f(", ")"), ("a[", "]"), ("not ", ""), ("- ", ""), ("", "[1]")];
    for (opener, closer) in
        wrappers.into_iter().chain([("if ", " then 1 else 2"), ("1 + if a then 1 else ", "")])
    {
        assert!(parse_file(&nested(opener, closer, MAX_NESTING), 0).is_ok(), "{opener}{closer}");
        for levels in [MAX_NESTING + 1, 20_000] {
            let errors = parse_file(&nested(opener, closer, levels), 0).unwrap_err();
            assert!(errors[0].message.contains("256 levels"), "{opener}{closer}");
        }
    }
}

#[test]
fn chains_are_not_nesting() {
    for link in ["1 + ", "a and ", "if a then 1 else "] {
        assert!(parse_file(&nested(link, "", 20_000), 0).is_ok(), "{link}");
    }
    assert!(
        parse_file(&format!("move m {{ {} {{}} }}", "if a { when b } else ".repeat(1000)), 0)
            .is_ok()
    );
}

#[test]
fn a_mistake_deep_inside_does_not_backtrack() {
    for (opener, closer) in [("(", ")"), ("[", "]"), ("f(", ")"), ("{1: ", "}")] {
        assert!(
            parse_file(
                &nested(opener, closer, 200)
                    .replacen("1)", "1 1)", 1)
                    .replace("1]", "+]")
                    .replace("1}", "}"),
                0
            )
            .is_err()
        );
    }
}
