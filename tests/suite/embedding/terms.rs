//! Owned terms, and Rust values as terms.

use super::term;
use fourport::{Engine, Term};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::hash::{BuildHasher, RandomState};

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct RoadSign {
    town: String,
    limit: Option<u8>,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
enum Shape {
    SmallDot,
    Circle(f64),
    Line(i8, i8),
    Box { inside: Box<Shape> },
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Metres(u32);

#[track_caller]
fn both_ways<Value: Serialize + DeserializeOwned + Debug + PartialEq>(value: Value, text: &str) {
    assert_eq!(Term::of(&value).unwrap(), term(text));
    assert_eq!(term(text).to::<Value>().unwrap(), value);
}

#[track_caller]
fn refuses<Value: DeserializeOwned + Debug>(text: &str, message: &str) {
    assert_eq!(term(text).to::<Value>().unwrap_err().to_string(), message);
}

#[test]
fn values_cross_both_ways() {
    both_ways(i64::MIN, "-9223372036854775808");
    both_ways(u64::MAX, "18446744073709551615");
    both_ways(i128::MIN, "-170141183460469231731687303715884105728");
    both_ways((true, 'é', 1.5_f32, ()), "[true, é, 1.5, @(null)]");
    both_ways(["true", "[]", "", "A b"].map(String::from), r#"["true", '[]', '', 'A b']"#);
    both_ways(vec![Some(Some(1)), Some(None), None], "[some(some(1)), some(none), none]");
    both_ways(RoadSign { town: "oslo".into(), limit: None }, "road_sign(oslo, none)");
    both_ways(Shape::Box { inside: Box::new(Shape::Line(1, -1)) }, "box(line(1, -1))");
    both_ways((Shape::SmallDot, Shape::Circle(2.0), Metres(3)), "[small_dot, circle(2.0), 3]");
    both_ways(BTreeMap::from([(1, 'a'), (2, 'b')]), "[1-a, 2-b]");
    both_ways(vec![term("f(X, \"s\", g())")], "[f(X, \"s\", g())]");
}

#[test]
fn other_spellings_are_read() {
    assert_eq!(term("(1, 2, 3)").to::<(u8, u8, f64)>().unwrap(), (1, 2, 3.0));
    assert_eq!(term("[_, 1]").to::<Vec<Option<u8>>>().unwrap(), [None, Some(1)]);
    let sign: RoadSign = term("[limit=50, town-\"oslo\"]").to().unwrap();
    assert_eq!(sign, RoadSign { town: "oslo".into(), limit: Some(50) });
}

#[test]
fn mismatches_are_explained() {
    refuses::<u8>("256", "invalid value: integer `256`, expected u8");
    refuses::<i64>("1.0", "expected i64, found 1.0");
    refuses::<f32>("1.0e300", "expected f32, found 1.0e+300");
    refuses::<String>("_", "expected a string, found an unbound variable");
    refuses::<Vec<u8>>("[1|T]", "expected a list, found [1|T]");
    refuses::<(u8, u8)>("[1, 2, 3]", "expected a tuple of size 2, found [1, 2, 3]");
    refuses::<RoadSign>("sign(a, none)", "expected road_sign/2, found sign(a, none)");
    refuses::<Shape>("line(1)", "expected line/2, found line(1)");
    refuses::<Shape>("oval", "expected one of small_dot, circle, line, box, found oval");
}

#[test]
fn json_sees_plain_data() {
    let json = r#"{"functor":"f","args":[[1,2.5,true],"a b",{"variable":"X"},{"integer":"1000000000000000000000000000000000000000"}]}"#;
    let original = term("f([1, 2.5, true], 'a b', X, 1000000000000000000000000000000000000000)");
    assert_eq!(serde_json::to_string(&original).unwrap(), json);
    assert_eq!(serde_json::from_str::<Term>(json).unwrap(), original);
    let value: serde_json::Value = term("[g(a), _]").to().unwrap();
    assert_eq!(value.to_string(), r#"[{"args":["a"],"functor":"g"},null]"#);
}

#[test]
fn order_is_the_standard_one() {
    let text = r#"[X, -1, 1.0, 1, 100000000000000000000, [], a, "a", f(b), [a], a-a, g(a, a)]"#;
    let list = term(text);
    let mut terms = list.as_list().unwrap();
    terms.reverse();
    terms.sort();
    let sorted =
        Engine::new().query(format!("msort({text}, L)")).unwrap().first().unwrap().unwrap();
    assert_eq!(&Term::list(terms), sorted.term("L").unwrap());
    assert_eq!(Term::compound("[|]", [Term::from(1), Term::list([0; 0])]), Term::list([1]));
    assert!(Term::list([0; 0]) < Term::atom("A") && Term::atom("A") < Term::atom("[]"));
}

#[test]
fn dicts_cross_as_terms_maps_and_structs() {
    #[derive(serde::Deserialize, Debug, PartialEq)]
    struct Order {
        count: u8,
        note: Option<String>,
    }
    let mut engine = Engine::new();
    let given = Term::dict(Term::atom("order"), [("count", 1), ("true", 0)]).unwrap();
    let query = engine.prepare("New = Old.put(count, N).put(note, null), N is Old.count + 1");
    let answer =
        engine.query(&query.unwrap()).unwrap().bind("Old", &given).first().unwrap().unwrap();
    let new = answer.term("New").unwrap();
    assert_eq!(new, &term("order{count:2, note:null, true:0}"));
    assert_eq!(new.to::<Order>().unwrap(), Order { count: 2, note: None });
    let json = serde_json::json!({"count": 2, "note": null, "true": 0});
    assert_eq!(serde_json::to_value(new).unwrap(), json);
    assert_eq!(new.to::<serde_json::Value>().unwrap(), json);
}

#[test]
fn functions_keep_the_order_of_a_querys_variables_and_leave_parameters_alone() {
    let mut engine = Engine::new();
    let rows = engine.query("V = t{a:1}.get(K)").unwrap().rows::<(u8, String)>();
    assert_eq!(rows.first().unwrap(), Some((1, "a".into())));
    let function = term("t{a:1}.a");
    let query = engine.query("X = t{b:Given}.b").unwrap().bind("Given", &function);
    assert_eq!(query.first().unwrap().unwrap().term("X").unwrap(), &function);
}

#[test]
fn a_list_cell_has_the_standards_name_only_in_an_iso_engine() {
    let mut engine = Engine::new();
    let late =
        "Dot = '.', set_prolog_flag(iso, true), atom_chars('a.', [_, Dot]), functor([a], '[|]', 2)";
    assert!(engine.clone().query(late).unwrap().succeeds().unwrap());
    engine.set_flag("iso", true).unwrap();
    let early =
        "atom_chars('a.', [_, Dot]), [a] =.. [Dot|_], '.'(a, []) = L, \\+ functor(L, '[|]', _)";
    let answer = engine.query(early).unwrap().first();
    assert_eq!(answer.unwrap().unwrap().term("L").unwrap(), &Term::list(["a"]));
}

fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

/// Takes the term through an engine and back, and does all that can be done with a term.
fn exercise(original: Term) -> Term {
    let mut engine = Engine::new();
    let answer = engine.query("Y = X").unwrap().bind("X", &original).first().unwrap().unwrap();
    let copy = answer.get::<Term>("Y").unwrap();
    let hasher = RandomState::new();
    assert!(copy == original && copy.cmp(&original).is_eq());
    assert_eq!(hasher.hash_one(&copy), hasher.hash_one(original.clone()));
    copy
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn deep_and_long_terms_need_no_native_stack() {
    on_a_small_stack(|| {
        let deep = exercise(
            (0..1_000_000).fold(Term::atom("small_dot"), |it, _| Term::compound("box", [it])),
        );
        assert_eq!(format!("{deep:?}").len(), 5_000_009);
        assert!(deep.to::<Shape>().unwrap_err().to_string().contains("more than 100 deep"));
        assert!(deep.to::<serde_json::Value>().is_err() && serde_json::to_string(&deep).is_err());
        exercise((0..300_000).fold(Term::from(0), |it, n| Term::compound("+", [it, n.into()])));
        assert_eq!(exercise(Term::list(0..1_000_000)).to::<Vec<u32>>().unwrap()[999_999], 999_999);
    });
}

#[test]
fn sharing_is_kept() {
    let shared = exercise((0..200).fold(Term::atom("a"), |it, _| Term::compound("f", [&it, &it])));
    assert!(shared.to_string().ends_with("..."));
    assert!(shared.to::<serde_json::Value>().unwrap_err().to_string().contains("too large"));
}
