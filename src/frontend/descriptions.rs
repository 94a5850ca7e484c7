//! What `help/1` says, as data for an editor's help and completion.

use super::Frontend;

/// What `help/1` says of a built-in or library predicate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// The predicate's name.
    pub name: String,
    /// How many arguments it takes.
    pub arity: usize,
    /// Its head, with the mode and the name of each argument.
    pub signature: String,
    /// What it does, in a sentence or two.
    pub text: String,
}

impl Frontend<'_> {
    /// Describes each built-in and library predicate.
    ///
    /// ```
    /// let descriptions = fourport::Engine::new().frontend().descriptions();
    /// let retract = descriptions.iter().find(|it| it.name == "retract").expect("a built-in");
    /// assert_eq!((retract.arity, &*retract.signature), (1, "retract(+Clause)"));
    /// ```
    pub fn descriptions(&self) -> Vec<Description> {
        let all = self.engine.machine.catalogue.descriptions().into_iter();
        all.map(|it| Description {
            name: it.name.into_owned(),
            arity: it.arity,
            signature: it.signature.into(),
            text: it.text,
        })
        .collect()
    }
}
