//! The shape of search trees, and their formats. The page itself is tested by `.ci/page/run`.

use fourport::trace::SearchTree;
use fourport::{Engine, Grant, Term};

fn engine() -> Engine {
    let mut engine = Engine::new();
    engine.load_file("tests/tree/shapes.pl").unwrap();
    engine.load_file("programs/queens.pl").unwrap();
    engine
}

fn grow(query: &str, tree: SearchTree) -> SearchTree {
    engine().observe(tree, |engine| engine.query(query).unwrap().count()).1
}

/// The subtree of a node as indented lines of `[edge] node`, read back from the graph.
fn outline(graph: &str, node: &str, indent: &str) -> String {
    let label =
        |line: &str| line.split('"').nth(1).unwrap().replace(r"\n", " ").replace(r"\\", r"\");
    let own = graph.lines().find(|line| line.starts_with(&format!("  {node} ["))).unwrap();
    let edges = graph.lines().filter_map(|line| line.strip_prefix(&format!("  {node} -> ")));
    edges.fold(label(own) + "\n", |text, edge| {
        let child = edge.split(' ').next().unwrap();
        let indent = format!("{indent}  ");
        format!("{text}{indent}[{}] {}", label(edge), outline(graph, child, &indent))
    })
}

#[test]
fn shapes() {
    let mut engine = engine();
    engine.load_file("tests/tracing/constraints.pl").unwrap();
    engine.load_file("tests/tracing/tables.pl").unwrap();
    for case in include_str!("../tree/shapes.txt").split("?- ").skip(1) {
        let (query, expected) = case.split_once('\n').unwrap();
        let tree = engine.observe(SearchTree::default(), |it| it.query(query).unwrap().count()).1;
        assert_eq!(tree.to_string().contains("How tables were filled"), query.contains("path"));
        let actual = outline(&tree.to_dot(), "n0", "");
        assert!(actual.trim() == expected.trim(), "?- {query}\n{actual}");
    }
}

#[test]
fn random_programs_have_the_stumps_that_counting_finds() {
    let mut engine = Engine::new();
    engine.load_file("tests/tree/stumps.pl").unwrap();
    let mut all_stumps = 0;
    for seed in 1..=300 {
        let case = engine.query("program(Seed, Query), expected(Query, Answers, Stumps)").unwrap();
        let case = case.bind("Seed", seed).first().unwrap().unwrap();
        let query: Term = case.get("Query").unwrap();
        let expected = ["Answers", "Stumps"].map(|name| case.get::<usize>(name).unwrap());
        let tree = engine.observe(SearchTree::default(), |it| it.query(&query).unwrap().count()).1;
        let graph = tree.to_dot();
        assert_eq!(['✓', '✂'].map(|sign| graph.matches(sign).count()), expected, "{seed}: {query}");
        assert!(!graph.contains("stopped"), "{seed}: {query}");
        all_stumps += expected[1];
    }
    assert!(all_stumps > 300);
}

#[test]
fn no_stump_is_lost_without_a_word() {
    let stumps = |facts: usize, query: &str| {
        let mut engine = engine();
        engine.facts("n", (0..facts).map(|number| (number,))).unwrap();
        let tree = engine.observe(SearchTree::default(), |it| it.query(query).unwrap().count()).1;
        let graph = tree.to_dot();
        (graph.matches('✂').count(), graph.contains("later clauses"))
    };
    assert_eq!(stumps(20, "n(_), !"), (19, false));
    assert_eq!(stumps(5000, "once(n(_))"), (65, true));
    assert_eq!(stumps(2, "length(L, 30), maplist(n, L), !"), (30, false));
}

#[test]
fn a_search_that_is_stopped_says_so() {
    let note = "The search was stopped here, with more to try.";
    for (query, answers, is_stopped) in [
        ("mark(_, _)", 1, true),
        ("mark(_, _)", 2, false),
        ("member(_, [1, 2])", 1, true),
        ("true ; true", 1, true),
        ("child(_)", 1, false),
        ("mark(_, _), !", 1, false),
        ("twins(_, f(1), f(1))", 1, false),
        ("catch(true, _, true)", 1, false),
        ("fail", 1, false),
        ("throw(ball)", 1, false),
    ] {
        let ask = |engine: &mut Engine| engine.query(query).unwrap().take(answers).count();
        let tree = engine().observe(SearchTree::default(), ask).1;
        for text in [tree.to_string(), tree.to_svg(), tree.to_dot()] {
            assert_eq!(text.contains(note), is_stopped, "{query}");
        }
    }
}

#[test]
fn a_full_tree_says_what_it_leaves_out() {
    let mut engine = engine();
    let query = "permutation([1, 2, 3, 4], P)";
    let (answers, tree) =
        engine.observe(SearchTree::with_limit(10), |engine| engine.query(query).unwrap().count());
    assert_eq!((answers, tree.is_complete()), (24, false));
    assert!(!grow("between(1, 99, _)", SearchTree::with_limit(10)).is_complete());
    let (_, deep) = engine.observe(SearchTree::with_limit(1000), |engine| {
        engine.query("natural(_)").unwrap().take(300).count()
    });
    assert!(!deep.is_complete());
    for text in [tree.to_html(), tree.to_svg(), tree.to_dot()] {
        assert!(text.contains("The search after the first 10 nodes is left out."));
    }
}

#[test]
fn atoms_stay_text() {
    let tree = grow("markup(X), X \\== '</title><b>'", SearchTree::default());
    for text in [tree.to_html(), tree.to_svg()] {
        assert!(!text.contains("<b>") && !text.contains("<!--"));
    }
    assert!(tree.to_dot().contains(r#"[label="✓ X = 'a \"b\" &amp;amp; \\\\n'", "#));
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn the_predicate_draws_even_an_endless_search() {
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("predicate.dot");
    let mut engine = engine();
    let mut draws = |query, granted: bool| {
        granted.then(|| engine.grant(Grant::Files));
        engine.query(query).unwrap().bind("File", &file).succeeds().ok()
    };
    assert_eq!(draws("search_tree(true, File)", false), None);
    assert_eq!(draws("search_tree(true, File - png)", true), None);
    for (query, outcome, words) in [
        ("search_tree(mark(_, M), File), var(M)", Some(true), "✓ M = 35"),
        ("search_tree(sign(a, _), File)", None, "⚠ exception"),
        ("search_tree(repeat, File)", Some(true), "left out"),
    ] {
        assert_eq!(draws(query, true), outcome, "{query}");
        assert!(std::fs::read_to_string(&file).unwrap().contains(words), "{query}");
    }
}
