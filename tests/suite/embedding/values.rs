//! Values come back from an engine as they went in, or else are refused.

use super::term;
use fourport::{Document, Engine, Result, Term};
use proptest::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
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
fn skipped_flattened_and_tagged_values_come_back() {
    let sparse =
        Sparse { tags: vec![], age: 3, boss: None, extra: json!(null), name: "none".into() };
    assert_eq!(Term::of(&sparse).unwrap(), term("sparse(none, 3, none, none, none)"));
    returns(sparse);
    let rest = BTreeMap::from([("a".into(), json!("none")), ("b".into(), json!(null))]);
    returns(Flat { id: "true".into(), inner: inner(Role::TeamLead), rest });
    returns(json!({"a": null, "b": [], "c": {}, "true": "true", "d": ["[]", "none", true, 1.5]}));
    returns([Role::Admin, Role::None, Role::Range { low: 1, high: 2 }]);
    returns((Colour::Red, Colour::Unknown, Size::Gb));
    let grant = Internal::Grant { user: "admin".into(), role: Role::Admin, until: None };
    returns(vec![grant; 500]);
    returns((Internal::Ping, Internal::Limit(Limits { most: Some(1), note: None })));
    returns([Adjacent::Ping, Adjacent::One("none".into()), Adjacent::Two(1, "a".into())]);
    returns(Adjacent::Named { user: "ann".into(), role: Role::TeamLead });
    returns([Scalar::Null, Scalar::Flag(true), Scalar::Text("true".into()), Scalar::List(vec![])]);
    returns(Scalar::Map(BTreeMap::new()));
    assert_eq!(term("[root, admin]").to::<[Role; 2]>().unwrap(), [Role::Admin, Role::Admin]);
    assert_eq!(term("[blue, rgb(1)]").to::<Vec<Colour>>().unwrap(), vec![Colour::Unknown; 2]);
    assert_eq!(term("'MB'").to::<Size>().unwrap(), Size::MB);
}

#[test]
fn what_positions_cannot_tell_apart_is_refused() {
    needs_names(Nicknamed { nickname: String::new() }, "a field that was skipped");
    needs_names(Nicknamed { nickname: "none".into() }, "a field that was skipped");
    needs_names(Size::MB, "mb could be Mb or MB");
    let contact = Contact::Phone { phone: "112".into() };
    needs_names(contact.clone(), "untagged");
    needs_names(Card::Person { contact }, "untagged");
    assert!(Term::of(Document(Some(None::<u8>))).is_err());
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
        returns(Sparse { tags, age: 1, boss, extra, name });
    }

    #[test]
    fn no_value_comes_back_as_another(
        (id, text, boss, tags) in (text(), text(), prop::option::of(text()), texts()),
        (role, limits, body) in (role(), limits(), json()),
    ) {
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
    let claims = json!({"groups": ["staff", "ops"], "mfa": "true", "boss": null, "more": {}});
    engine.facts("claims", [claims]).unwrap();
    engine.facts("limits", [Document(Limits { most: Some(3), note: None })]).unwrap();
    super::check(
        &mut engine,
        &[
            ("limits(_L), get_field(K, _L, V)", "K = most, V = 3 ; K = note, V = @(null)"),
            ("claims(_C), get_field([groups, N], _C, ops)", "N = 1"),
            ("claims(_C), get_field(\"mfa\", _C, V)", "V = true"),
            ("claims(_C), ( get_field([boss, a], _C, _) ; get_field([more, a], _C, _) )", ""),
            ("catch(get_field(a, f(1), _), error(E, _), true)", "E = type_error(document, f(1))"),
        ],
    );
}
