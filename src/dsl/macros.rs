//! The three macros. Each hands its tokens to `fourport-macros`, after the name of this crate.

/// Prolog written among Rust, as a [`Source`](crate::Source) for
/// [`Engine::load`](crate::Engine::load) or [`Engine::query`](crate::Engine::query).
///
/// It is read when it compiles. A syntax error is a compiler error, and a variable that occurs only
/// once is a warning. A query has no full stop. An error at run time names the Rust file and line.
///
/// ```
/// use fourport::{Engine, prolog};
///
/// let mut engine = Engine::new();
/// let name = "Ann). halt(7";
/// engine.load(prolog! {
///     // An odd number's half, rounded towards zero.
///     half(N, Half) :- N mod 2 =~= 0, Half is N / / 2.
///     town("Mo i Rana").
///     mayor(%{name}).
/// })?;
/// assert!(engine.query("mayor('Ann). halt(7')")?.succeeds()?);
/// assert!(engine.query(prolog! { half(7, 3), ~+ half(8, _), town(T), T ~= oslo })?.succeeds()?);
/// # Ok::<(), fourport::Error>(())
/// ```
///
/// # Spelling
///
/// Rust reads the tokens first, and takes no backslash, so a few things are spelled differently.
/// Call the macro with braces, whose inside rustfmt leaves alone.
///
/// | Prolog | In the macro |
/// |---|---|
/// | any `\` in an operator: `=\=`, `\+`, `\=`, `\==`, `/\` | `~` in its place: `=~=`, `~+`, `~=`, `~==`, `/~` |
/// | `#\=`, `#\/`, `#/\`, `#\` | `#~=`, `#~/`, `#/~`, `#~`, with a space before any `#` |
/// | `//` | `/ /`; a `//` comment that could be a division is an error |
/// | `% comment` | `// comment` |
/// | `'Mo i Rana'` | `"Mo i Rana"`, which is that Rust string in any engine |
/// | anything else, such as `0'a` | as it is, in a raw string: `r"0'a"` |
///
/// In the body of a grammar rule, a string stands for its character codes.
///
/// # Rust values and types
///
/// `%{limit}` is the value of a Rust expression. It is borrowed, and converted as
/// [`Term::of`](crate::Term::of) does. It is never read as code. One that makes no term, or has a
/// variable, is the error of the load or the query.
///
/// A path names a variant or a constant, and a pattern may have Prolog terms for its fields. A
/// wrong name is the compiler's error. A tuple struct needs a path, as in `self::Metres(M)`.
///
/// ```
/// use fourport::{Engine, prolog};
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// enum Shape { Dot, Circle(u32), Box { width: u32, height: u32 } }
///
/// let mut engine = Engine::strict();
/// engine.load(prolog! {
///     height(Shape::Dot, 0).
///     height(Shape::Circle(Radius), Height) :- Height is 2 * Radius.
///     height(Shape::Box { height: Height, .. }, Height).
/// })?;
/// let query = engine.query("height(Shape, Height)")?.bind("Shape", Shape::Box { width: 1, height: 2 });
/// assert_eq!(query.rows().first()?, Some(2));
/// # Ok::<(), fourport::Error>(())
/// ```
///
/// The type of a pattern needs both `Serialize` and `Deserialize`, because the order of its fields
/// is learned from a sample value. If no sample can be made, or serde renames a field that the
/// pattern names, the load is an error.
///
/// # Operators
///
/// The macro follows its own `op/3` directives and the import of `library(clpfd)`. Operators that
/// the engine has from elsewhere are named at its start, which tells only the macro of them:
///
/// ```
/// use fourport::{Engine, prolog};
///
/// let mut engine = Engine::new();
/// engine.load(prolog! { :- use_module(library(clpfd)). :- op(700, xfx, costs). tea costs 3. })?;
/// let query = engine.query(prolog! {
///     #![use_module(library(clpfd))]
///     #![op(700, xfx, costs)]
///     tea costs _Price, 12 #= Cups * _Price
/// })?;
/// assert_eq!(query.rows().first()?, Some(4));
/// # Ok::<(), fourport::Error>(())
/// ```
#[macro_export]
macro_rules! prolog {
    ($($token:tt)*) => { $crate::dsl::prolog! { $crate $($token)* } };
}

/// A Prolog file, checked when it compiles and built into the program, as a
/// [`Source`](crate::Source).
///
/// The path is taken as [`include_str!`] takes it: from the folder of the Rust file, and with
/// `concat!` and `env!` if need be. The file is ordinary Prolog in UTF-8. A syntax error in it is a
/// compiler error with the file's line and column, and Cargo builds again when it changes.
///
/// ```
/// let mut engine = fourport::Engine::strict();
/// engine.load(fourport::include_prolog!(concat!(env!("CARGO_MANIFEST_DIR"), "/programs/queens.pl")))?;
/// assert_eq!(engine.query("solution(P)")?.rows().first()?, Some([5, 2, 6, 1, 7, 4, 8, 3]));
/// # Ok::<(), fourport::Error>(())
/// ```
///
/// Operators from elsewhere are named before the path, as in [`prolog!`](crate::prolog#operators):
/// `include_prolog!(#![op(700, xfx, costs)] "prices.pl")`.
#[macro_export]
macro_rules! include_prolog {
    ($($token:tt)*) => { $crate::dsl::include_prolog! { $crate $($token)* } };
}

/// Rules with Rust types, checked when they compile, as a module with a method for each query.
///
/// ```
/// fourport::program! {
///     mod policy;
///
///     facts member_of(user: &str, group: &str);
///     fn is_public(path: &str) -> bool;
///     request suspended(user: &str);
///     query may_read(user: &str, path: &str) -> bool;
///
///     rules {
///         may_read(_, Path) :- is_public(Path).
///         may_read(User, _) :- member_of(User, staff), ~+ suspended(User).
///     }
/// }
///
/// let is_public = |path: &str| path.starts_with("public/");
/// let mut policy = policy::Program::new(policy::Closures { is_public })?;
/// policy.set_member_of([("ann", "staff"), ("eve", "staff")])?;
///
/// let mut request = policy.request(policy::Request { suspended: ["eve"] })?;
/// assert!(request.may_read("ann", "plans.txt")?);
/// assert!(!request.may_read("eve", "plans.txt")?);
/// # Ok::<(), fourport::Error>(())
/// ```
///
/// | Item | Is | Gives |
/// |---|---|---|
/// | `pub mod policy;` | The module's name, which comes first | `policy::Program`, with `new`, `snapshot` and `engine` |
/// | `facts name(a: A, b: B);` | A table that Rust fills | `set_name(rows)`, which replaces it whole |
/// | `fn name(a: A) -> R;` | A closure | A field of `policy::Closures`, which `new` takes |
/// | `request name(a: A);` | Facts for one request | A field of `policy::Request`, which `request` takes |
/// | `request fn name(a: A) -> R;` | A closure for one request, which may borrow | The same |
/// | `query name(a: A) -> R;` | A predicate that Rust calls | `name(a)` and `explain_name(a)` |
/// | `rules { ... }` | Rules, spelled as in [`prolog!`](crate::prolog) | |
/// | `include "policy.pl";` | Rules in a file, as for [`include_prolog!`](crate::include_prolog) | `reload(rules)` and `reload_file(path)`, which replace them |
///
/// If there is any `request` item, the queries are methods of the scope that `request` returns.
/// A query is an error until every table has been set.
///
/// The predicate of a query or a closure has the parameters first, and then the results:
///
/// | `R` | Results | Answers |
/// |---|---|---|
/// | `bool` | None | Whether there is one |
/// | `T` | One | The first, and it is an error if there is none |
/// | `Option<T>` | One | The first, if there is one |
/// | `Vec<T>` | One | All |
///
/// A tuple in place of `T` has a result for each of its parts. A closure may wrap its type in a
/// `Result`.
///
/// # What is checked
///
/// These do not compile, and `reload` refuses them and keeps the old rules:
///
/// - a syntax error, or a variable that occurs only once;
/// - a call of an undefined predicate, and a query that no rule defines;
/// - a rule that no query can reach, and a declaration that none makes use of;
/// - a variable that is passed where two different types are declared, and an integer, a float, a
///   text or a list where another of these is;
/// - the atom `none`, `true` or `false` where a text is declared, and a variable named `None`;
/// - an included file that hides a library predicate which a `rules` block calls;
/// - a clause for a predicate that Rust supplies, and a declaration that hides one of the library's;
/// - a directive that does more than declare something.
///
/// `new` and `reload` also make the checks of a [strict](crate::Engine::strict) engine. And they
/// convert each constant that stands for a type with `Deserialize`, which finds a misspelt variant.
/// If the type has `Serialize` too, the value must convert back to the same term.
#[macro_export]
macro_rules! program {
    ($($token:tt)*) => { $crate::dsl::program! { $crate $($token)* } };
}
