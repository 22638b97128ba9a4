use crate::*;

const GRAPH: &str = "graph { 1 -> 2 }\n";
const COUNTED: &str = "param n = 1\nparam m = 0\ninput n, m, edges m\ngraph { nodes 1..n }\n";

fn square(item: &str) -> String {
    format!("param n = 1\ninput n, {item} n\ngraph {{ nodes 1..n }}")
}

#[test]
fn nodes_come_in_declared_numeric_or_code_point_order() {
    assert_eq!(read_own("graph { nodes b, a, 1..2; a -- 2 : 3 }"), ["b a 1 2 | a>2:3 2>a:3"]);
    assert_eq!(read(GRAPH, "10 9\n-3 9000000000\n"), ["-3 9 10 9000000000 | 10>9 -3>9000000000"]);
    assert_eq!(read(GRAPH, "10 9\nb 009\nÉ B"), ["10 9 B b É | 10>9 b>9 É>B"]);
    assert_eq!(read(GRAPH, "700 5\n5 64"), ["5 64 700 | 700>5 5>64"]);
}

#[test]
fn edges_may_be_written_as_in_a_graph_statement() {
    let file = "# roads\na->b\n'New York' -- a : 2.5 // far\nb -> well-known:3";
    let edges = "a>b:1 New York>a:2.5 a>New York:2.5 b>well-known:3";
    assert_eq!(read(GRAPH, file), [format!("New York a b well-known | {edges}")]);
}

#[test]
fn spreadsheets_read_alike() {
    let files = [
        "from,to,km\nSt Ives,\"b\",2\n,,\nb,c,1.5,\n",
        "A;B;Weight\nSt Ives;b;2\nb;c;1,5\n",
        "\"Source node\"\tto\tweight\nSt Ives\tb\t2.0\n\nb\tc\t15e-1\t\n",
        "sep=;\nRoads of Cornwall;;\n;;\nA;B;km\nSt Ives;b;2\nb;c;1,5\n",
        "\"St Ives\"   b  2\n  b c 1.5",
        "St Ives,\"b \",2\nb\u{3000},c,1.5",
    ];
    for file in files {
        assert_eq!(read(GRAPH, file), ["St Ives b c | St Ives>b:2 b>c:1.5"], "{file}");
    }
    assert_eq!(read(GRAPH, "src_id,dst_id\na,b"), ["a b | a>b"]);
    assert_eq!(read(GRAPH, "Frome,\"x; y\""), ["Frome x; y | Frome>x; y"]);
}

#[test]
fn what_could_be_misread_is_refused() {
    let files = [
        ("3 2\n1 2\n2 3\n", "numbers of nodes and edges"),
        ("3 2\n1 2 5\n\n2 3 5\n", "numbers of nodes and edges"),
        ("u,v\n1,2\n2,3\n", "looks like a header"),
        ("1 2\t5\n2 3\t5\n", "would be one node"),
        ("a b 1\nb c\n", "the first has 3"),
        ("a,b,1\n,c,2\n", "name is missing"),
        ("a,b,1\nb,c,\"1,000\"\n", "not a number"),
        ("a b 1\nb c inf\n", "not a number"),
        ("a b -1\n", "negative"),
        ("Roads\na b\n", "has 1 field"),
        ("a,b,\"1,000\"\nb,c,1\n", "not a number"),
        ("a;b;1.250\nb;c;2\n", "could be a decimal"),
        ("a\tb\t1.250\nb\tc\t2,5\n", "could be a decimal"),
        ("source a\na b\n", "header, or an edge"),
        ("id,source,target\n1,2,3\n", "in that order"),
        ("to,from\na,b\n", "in that order"),
        ("1,2\n#N/A,3\n", "spreadsheet"),
        ("1,2\nNaN,3\n", "among nodes that are numbers"),
        ("1,2\n２,3\n", "among nodes that are numbers"),
        ("a -> b 7\n", "node's name"),
        ("a -> b -> c\n", "node's name"),
        ("a <-> b\n", "node's name"),
        ("a --> b\n", "node's name"),
        ("1 - 2\n", "node's name"),
        ("(1, 2)\n", "node's name"),
        ("a,b,N/A\nb,c,1\n", "not a number"),
        ("a b #note\nb c\n", "not a number"),
        ("a,b // note\nb,c\n", "node's name"),
        ("a -> b # note\n", "node's name"),
        ("a -> b, c\n", "node's name"),
        ("a,\"b\nb,c\n", "node's name"),
        ("a,\u{200E}b\nb,c\n", "invisible"),
        ("1.0,2.0\n2.0,10.0\n", "among nodes that are numbers"),
        ("# nothing\n", "no edge"),
        ("\n\u{C}", "no edge"),
        (",\u{C}", "name is missing"),
    ];
    for (file, words) in files {
        let cases = read(GRAPH, file);
        assert!(cases[0].starts_with("line") && cases[0].contains(words), "{file}: {cases:?}");
    }
}

#[test]
fn what_only_resembles_a_slip_is_read() {
    let files = [
        ("a\tb\t1,250\nb\tc\t2,5\n", "a>b:1.25 b>c:2.5"),
        ("a;b;1,250\n", "a>b:1.25"),
        ("from,to\nsource,to\n", "source>to"),
        ("a -> 'Route 66'\n", "a>Route 66"),
        ("(0,0)\tParis (TX)\n", "(0,0)>Paris (TX)"),
        ("1 2\n\u{3000}\n\u{C}\n", "1>2"),
        ("1 '2.0'\n", "1>2.0"),
        ("start end\nend a\na b\n", "start>end end>a a>b"),
    ];
    for (file, edges) in files {
        let cases = read(GRAPH, file);
        assert!(cases[0].ends_with(&format!("| {edges}")), "{file}: {cases:?}");
    }
}

#[test]
fn counted_edges_keep_the_declared_nodes() {
    let cases = read(COUNTED, "3 1\n2 1\n2 0\n2 2\n1 2\n0 1\n2 2\n1 2 4\n\n2 1 5\n0 0\n");
    let stranger = "line 6: the graph has no node `0`";
    assert_eq!(cases, ["1 2 3 | 2>1", "1 2 | ", stranger, "1 2 | 1>2:4 2>1:5"]);
    assert_eq!(read(COUNTED, "2 2\n1 2\n"), ["line 2: the file ends after 1 edge of 2"]);
}

#[test]
fn zero_is_no_edge_only_in_a_matrix() {
    assert_eq!(read(&square("matrix"), "2\n9 0\n3 -\n0"), ["1 2 | 2>1:3"]);
    assert_eq!(read(&square("distances"), "2 9 0 3 9"), ["1 2 | 1>2:0 2>1:3"]);
    assert!(read(&square("matrix"), "2\n0 1,5\n1,5 0")[0].contains("not a number"));
    for file in ["2\n,1.5\n3,\n", "2;\n;1,5\n3;\n", "2\t\n\t1.5\n3\t\n", "2\n0,1.5,\n3,0,\n"] {
        assert_eq!(read(&square("matrix"), file), ["1 2 | 1>2:1.5 2>1:3"], "{file}");
    }
}

/// A comment among the edges sends them the slow way.
#[test]
fn plain_edges_read_as_any_others() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..40 {
        let (count, fields) = (if round == 0 { 120_000 } else { 2 + round }, 2 + round % 2);
        let gap = [" ", "\t", ",", "; ", "  "][round % 5];
        let mut number = || (random.u32(..100_000_000) / 10u32.pow(random.u32(..8))).to_string();
        let mut line = || (0..fields).map(|_| number()).collect::<Vec<_>>().join(gap);
        let lines: Vec<_> = (0..count).map(|_| line()).collect();
        let way = if round % 3 == 1 { "undirected" } else { "" };
        let rules = format!("input edges {count}\n{GRAPH}{way}");
        let commented = format!("{}\n# slowly\n{}", lines[0], lines[1..].join("\n"));
        let plain = read(&rules, lines.join("\n"));
        assert!(plain[0].contains('>') && plain == read(&rules, commented), "round {round}");
    }
}
