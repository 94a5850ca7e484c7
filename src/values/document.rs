//! Values as documents: the mapping by name, which loses nothing that JSON would keep.

use super::term::{Term, View};
use serde::de::{Deserialize, Deserializer, Visitor};
use serde::{Serialize, Serializer};
use std::fmt;
use std::marker::PhantomData;

/// The name of the newtype that announces a document.
pub const DOCUMENT: &str = "$fourport::Document";

/// A value that crosses by the names of its fields, in the shape that it has in JSON. Rules reach a
/// field with `get_field/3`. A `serde_json::Value` has this shape without the wrapper.
///
/// | Rust | Prolog |
/// |---|---|
/// | a struct or a map | `[name-ann, age-41]`, without skipped fields; `@({})` if it is empty |
/// | `None`, `()`, `Some(1)` | `@(null)`, `@(null)`, `1`; `Some(None)` is an error |
/// | `Shape::Dot`, `Shape::Circle(1)` | `'Dot'`, `['Circle'-1]`, by the names that serde uses |
///
/// Types that need their names cross only in this way: those that are untagged, tagged or
/// flattened, and those with a field that serde skips.
///
/// ```
/// use fourport::{Document, Engine};
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct User { name: String, age: u8 }
///
/// let ann = User { name: "ann".into(), age: 41 };
/// let mut engine = Engine::new();
/// let query = engine.query("get_field(age, User, Age)")?.bind("User", Document(&ann));
/// let answer = query.first()?.expect("an age");
/// assert_eq!(answer.get::<u8>("Age")?, 41);
/// assert_eq!(answer.get::<Document<User>>("User")?.0.name, "ann");
/// # Ok::<(), fourport::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Document<Value>(pub Value);

impl<Value: Serialize> Serialize for Document<Value> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(DOCUMENT, &self.0)
    }
}

impl<'input, Value: Deserialize<'input>> Deserialize<'input> for Document<Value> {
    fn deserialize<D: Deserializer<'input>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(DOCUMENT, Inside(PhantomData))
    }
}

struct Inside<Value>(PhantomData<Value>);

impl<'input, Value: Deserialize<'input>> Visitor<'input> for Inside<Value> {
    type Value = Document<Value>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a document")
    }

    fn visit_newtype_struct<D: Deserializer<'input>>(
        self,
        inner: D,
    ) -> Result<Self::Value, D::Error> {
        Value::deserialize(inner).map(Document)
    }
}

/// The values for which a document cannot use `[]`, since that is its empty list.
#[derive(Clone, Copy)]
pub enum Blank {
    Null,
    EmptyMap,
}

impl Blank {
    fn word(self) -> &'static str {
        ["null", "{}"][self as usize]
    }

    pub fn term(self) -> Term {
        Term::compound("@", [Term::atom(self.word())])
    }

    pub fn is(self, term: &Term) -> bool {
        matches!(term.view(), View::Compound("@", [word]) if word.view() == View::Atom(self.word()))
    }
}
