//! Values come back from an engine as they went in, or else are refused.

use super::term;
use fourport::{Document, Engine, Result, Term};
use proptest::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Number, Value, json};
use std::collections::BTreeMap;
use std::fmt::Debug;

macro_rules! values {
    ($($item:item)*) => { $(#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)] $item)* };
}

values! {
    struct Sparse {
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        tags: Vec<String>,
        #[serde(alias = "years")]
        age: u8,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        boss: Option<String>,
        #[serde(default, skip_serializing_if = "Value::is_null")]
        extra: Value,
        name: String,
    }

    struct Nicknamed {
        #[serde(default, skip_serializing_if = "String::is_empty")]
        nickname: String,
    }

    enum Role {
        #[serde(alias = "admin", alias = "root")]
        Admin,
        TeamLead,
        None,
        Delegate(String),
        Range { low: u8, high: u8 },
    }

    enum Colour { Red, #[serde(other)] Unknown }

    struct Quota {
        #[serde(default = "five", skip_serializing_if = "is_five")]
        most: Option<u32>,
    }

    #[serde(tag = "type")]
    enum Paint { Wall { colour: Colour } }

    #[serde(untagged)]
    enum Who { Role(Role), Name(String) }

    struct Claims { subject: String, more: Value, known: BTreeMap<String, bool> }

    #[serde(transparent)]
    struct Wrapped(Value);

    enum Expr { Number(i64), Negated(Box<Expr>), Call { name: String, arguments: Vec<Expr> } }

    enum Size { Mb, MB, Gb }

    struct Limits { most: Option<u8>, note: Option<String> }

    struct Flat {
        id: String,
        #[serde(flatten)]
        inner: Inner,
        #[serde(flatten)]
        rest: BTreeMap<String, Value>,
    }

    struct Inner { boss: Option<String>, text: String, role: Role, limits: Limits, tags: Vec<String> }

    #[serde(tag = "type")]
    enum Internal {
        Ping,
        Grant { user: String, role: Role, until: Option<u8> },
        Limit(Limits),
        Note { body: Value },
    }

    #[serde(tag = "type", content = "data")]
    enum Adjacent { Ping, One(String), Two(u8, String), Named { user: String, role: Role } }

    #[serde(untagged)]
    enum Scalar {
        Null,
        Flag(bool),
        Whole(i64),
        Text(String),
        List(Vec<Scalar>),
        Map(BTreeMap<String, Scalar>),
    }

    #[serde(untagged)]
    enum Contact { Mail { mail: String }, Phone { phone: String } }

    #[serde(tag = "type")]
    enum Card { Person { contact: Contact } }
}

fn five() -> Option<u32> {
    Some(5)
}

fn is_five(most: &Option<u32>) -> bool {
    *most == five()
}

/// The value after it has been stored as a fact and found again.
fn returned<Kind: Serialize + DeserializeOwned>(value: &Kind) -> Result<Kind> {
    let mut engine = Engine::strict();
    engine.facts("stored", [(value,)])?;
    engine.query("stored(Value)")?.first()?.expect("the fact").get("Value")
}

#[track_caller]
fn returns<Kind: Serialize + DeserializeOwned + Debug + PartialEq>(value: Kind) {
    assert_eq!(returned(&value).unwrap(), value);
    let document = Document(value);
    assert_eq!(returned(&document).unwrap(), document);
}

#[track_caller]
fn needs_names<Kind: Serialize + DeserializeOwned + Debug + PartialEq>(value: Kind, reason: &str) {
    let message = returned(&value).unwrap_err().to_string();
    assert!(message.contains(reason) && message.contains("Document"), "{message}");
    let document = Document(value);
    assert_eq!(returned(&document).unwrap(), document);
}

fn inner(role: Role) -> Inner {
    let limits = Limits { most: None, note: None };
    Inner { boss: None, text: "none".into(), role, limits, tags: vec![] }
}

#[test]
fn plain_types_and_json_come_back() {
    returns(json!({"a": null, "b": [], "c": {}, "true": "true", "d": ["[]", "none", true, 1.5]}));
    returns([json!({}), json!([]), json!(null)].map(Wrapped));
    returns([Role::Admin, Role::None, Role::Range { low: 1, high: 2 }]);
    returns((Colour::Red, Colour::Unknown, Size::Gb, (), BTreeMap::<u8, u8>::new()));
    returns([Quota { most: None }, Quota { most: Some(6) }]);
    returns([Nicknamed { nickname: "none".into() }]);
    assert_eq!(term("[root, admin]").to::<[Role; 2]>().unwrap(), [Role::Admin, Role::Admin]);
    assert_eq!(term("[blue, rgb(1)]").to::<Vec<Colour>>().unwrap(), vec![Colour::Unknown; 2]);
    assert_eq!(term("'MB'").to::<Size>().unwrap(), Size::MB);
}

#[test]
fn what_needs_names_crosses_only_in_a_document() {
    let sparse = Sparse { tags: vec![], age: 3, boss: None, extra: json!(null), name: "a".into() };
    needs_names(sparse, "serde skips the field `tags` of `Sparse`");
    needs_names(Quota { most: five() }, "serde skips the field `most`");
    needs_names(Size::MB, "mb could be Mb or MB");
    let rest = BTreeMap::from([("a".into(), json!("none")), ("b".into(), json!(null))]);
    needs_names(Flat { id: "true".into(), inner: inner(Role::TeamLead), rest }, "flattened");
    needs_names(Internal::Ping, "tagged");
    needs_names(Paint::Wall { colour: Colour::Red }, "tagged");
    needs_names(
        [Adjacent::Ping, Adjacent::One("none".into()), Adjacent::Two(1, "a".into())],
        "tagged",
    );
    needs_names(Adjacent::Named { user: "ann".into(), role: Role::TeamLead }, "tagged");
    needs_names(Who::Role(Role::Admin), "untagged");
    needs_names([Scalar::Null, Scalar::Text("true".into()), Scalar::Map([].into())], "untagged");
    needs_names(Card::Person { contact: Contact::Phone { phone: "112".into() } }, "untagged");
    assert!(Term::of(Document(Some(None::<u8>))).is_err());
}

#[test]
fn a_deep_syntax_tree_can_be_bound_on_a_small_stack() {
    let tree = |depth| {
        (0..depth).fold(Expr::Number(7), |inner, level| match level % 2 {
            0 => Expr::Negated(Box::new(inner)),
            _ => Expr::Call { name: "f".into(), arguments: vec![inner] },
        })
    };
    let deep = tree(1000);
    let mut engine = Engine::strict();
    let rules = "depth(number(_), 0).
        depth(negated(E), s(N)) :- depth(E, N).
        depth(call(_, [E]), s(N)) :- depth(E, N).";
    engine.load(rules).unwrap();
    let query = engine.query("depth(Tree, Depth)").unwrap();
    let query = std::thread::scope(|threads| {
        let small = std::thread::Builder::new().stack_size(256 << 10);
        small.spawn_scoped(threads, || query.bind("Tree", &deep)).unwrap().join().unwrap()
    });
    let expected = (0..1000).fold(Term::from(0), |inner, _| Term::compound("s", [inner]));
    assert_eq!(query.rows().first().unwrap(), Some(expected));

    struct Endless;
    impl Serialize for Endless {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_some(&Endless)
        }
    }
    assert!(Term::of(Endless).unwrap_err().to_string().contains("more than 10000 deep"));
}

/// `.ci/run` runs this file a second time with serde_json's `arbitrary_precision`.
#[test]
fn json_is_the_same_whatever_its_features() {
    let text = r#"{"amount":5000,"debt":-2,"most":18446744073709551615,"rate":0.25}"#;
    let expected = term("[amount-5000, debt- -2, most-18446744073709551615, rate-0.25]");
    let value: Value = serde_json::from_str(text).unwrap();
    let raw = RawValue::from_string(text.into()).unwrap();
    assert_eq!(Term::of(&value).unwrap(), expected);
    assert_eq!(Term::of(Document(&value)).unwrap(), expected);
    assert_eq!(Term::of(&raw).unwrap(), expected);
    assert_eq!(serde_json::from_str::<Term>(text).unwrap(), expected);
    assert_eq!(expected.to::<Box<RawValue>>().unwrap().get(), text);
    returns(Number::from(7));
    // Without `arbitrary_precision` this is a float from the start.
    returns(serde_json::from_str::<Value>(&format!("1{}1", "0".repeat(50))).unwrap());
    assert!(returned(&json!({"$serde_json::private::RawValue": "1"})).is_err());

    let mut engine = Engine::strict();
    engine.facts("limit", [Number::from(5000)]).unwrap();
    engine.load("deny(Request) :- get_field(amount, Request, N), limit(N), N > 100.").unwrap();
    assert!(engine.query("deny(R)").unwrap().bind("R", &value).succeeds().unwrap());
    assert!(engine.query("deny(R)").unwrap().bind("R", &raw).succeeds().unwrap());
}

#[test]
fn numbers_survive_json() {
    let numbers = term("f(18446744073709551617, -9223372036854775809, 18446744073709551615, g())");
    let floats = Term::list([f64::INFINITY, f64::NEG_INFINITY, f64::NAN]);
    for original in [numbers, floats] {
        let text = serde_json::to_string(&original).unwrap();
        assert_eq!(serde_json::from_str::<Term>(&text).unwrap(), original, "{text}");
        assert_eq!(serde_json::from_value::<Term>(original.to().unwrap()).unwrap(), original);
    }
}

#[test]
fn rows_that_are_results_stop_at_the_error() {
    let mut engine = Engine::new();
    let error = engine.facts("row", [Ok((1, 'a')), Err("torn"), Ok((2, 'b'))]).unwrap_err();
    assert_eq!(error.to_string(), "a row is an error: torn");
    super::check(&mut engine, &[("row(N, C)", "N = 1, C = a")]);
}

fn text() -> impl Strategy<Value = String> + Clone {
    let texts = ["", "none", "true", "false", "[]", "{}", "null", "admin", "Admin", "some", "a b"];
    prop::sample::select(texts.to_vec()).prop_map(String::from)
}

fn json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<u64>().prop_map(Value::from),
        prop::num::f64::NORMAL.prop_map(Value::from),
        text().prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::btree_map(text(), inner, 0..3).prop_map(Value::from_iter),
        ]
    })
}

fn role() -> impl Strategy<Value = Role> {
    let plain = [Role::Admin, Role::TeamLead, Role::None, Role::Range { low: 0, high: 9 }];
    prop_oneof![3 => prop::sample::select(plain.to_vec()), 1 => text().prop_map(Role::Delegate)]
}

fn limits() -> impl Strategy<Value = Limits> {
    (any::<Option<u8>>(), prop::option::of(text())).prop_map(|(most, note)| Limits { most, note })
}

fn texts() -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec(text(), 0..3)
}

/// A document always comes back. By position, a value may be refused, but never becomes another.
fn is_faithful<Kind: Serialize + DeserializeOwned + Debug + PartialEq>(value: Kind) {
    match returned(&value) {
        Ok(back) => assert_eq!(back, value),
        Err(error) => assert!(error.to_string().contains("Document"), "{error}"),
    }
    let document = Document(value);
    assert_eq!(returned(&document).unwrap(), document);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, failure_persistence: None, ..Default::default() })]

    #[test]
    fn json_and_plain_types_always_come_back(
        (extra, tags, boss, name) in (json(), texts(), prop::option::of(text()), text()),
        (role, limits) in (role(), limits()),
    ) {
        returns(extra.clone());
        returns((role, limits));
        let known = tags.iter().map(|tag| (tag.clone(), tag.is_empty())).collect();
        returns(Claims { subject: name.clone(), more: extra.clone(), known });
        is_faithful(Sparse { tags, age: 1, boss, extra, name });
    }

    #[test]
    fn a_value_is_one_term_and_others_are_others(first in json(), second in json(), text in text()) {
        let term = Term::of(&first).unwrap();
        assert_eq!(Term::of(Wrapped(first.clone())).unwrap(), term);
        assert_eq!(Term::of(Document(&first)).unwrap(), term);
        assert_eq!(Term::of(json!(text)).unwrap(), Term::of(&text).unwrap());
        assert_eq!(Term::from(&text), Term::of(&text).unwrap());

        let mut engine = Engine::strict();
        let mut is_same = |left: Term, right: Term| {
            engine.query("A = B").unwrap().bind("A", left).bind("B", right).succeeds().unwrap()
        };
        assert_eq!(is_same(term, Term::of(&second).unwrap()), first == second);
        for other in [Term::of(true), Term::of(false), Term::of(None::<u8>), Term::of([0; 0])] {
            assert!(!is_same(Term::from(&text), other.unwrap()));
        }
    }

    #[test]
    #[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
    fn no_value_comes_back_as_another(
        (id, text, boss, tags) in (text(), text(), prop::option::of(text()), texts()),
        (role, limits, body) in (role(), limits(), json()),
    ) {
        is_faithful(Quota { most: limits.most.map(|most| u32::from(most % 8)) });
        is_faithful(Who::Role(role.clone()));
        is_faithful(Nicknamed { nickname: id.clone() });
        is_faithful(Internal::Grant { user: id.clone(), role: role.clone(), until: limits.most });
        is_faithful((Internal::Limit(limits.clone()), Internal::Note { body: body.clone() }));
        is_faithful(Adjacent::Named { user: id.clone(), role: role.clone() });
        if let Ok(scalar) = Scalar::deserialize(&body) {
            is_faithful(scalar);
        }
        let inner = Inner { boss, text, role, limits, tags };
        let rest = [("more".into(), body)].into();
        is_faithful(Flat { id, inner, rest });
    }
}

#[test]
fn rules_reach_fields_by_name() {
    let mut engine = Engine::new();
    let claims =
        json!({"groups": ["staff", "ops"], "mfa": "true", "boss": null, "more": {}, "none": true});
    engine.facts("claims", [claims]).unwrap();
    engine.facts("limits", [Document(Limits { most: Some(3), note: None })]).unwrap();
    super::check(
        &mut engine,
        &[
            ("limits(_L), get_field(K, _L, V)", "K = most, V = 3 ; K = note, V = @(null)"),
            ("claims(_C), get_field([groups, N], _C, ops)", "N = 1"),
            ("claims(_C), get_field(\"mfa\", _C, V)", "V = \"true\""),
            ("claims(_C), get_field(none, _C, V), get_field(\"none\", _C, V)", "V = true"),
            ("claims(_C), ( get_field([boss, a], _C, _) ; get_field([more, a], _C, _) )", ""),
            ("catch(get_field(a, f(1), _), error(E, _), true)", "E = type_error(document, f(1))"),
        ],
    );
}
