//! What the macros refuse to compile, and the words in which they do.
//!
//! After a change to a message, write the expected ones again with `TRYBUILD=overwrite`.

#[test]
#[ignore = "it compiles the library again, so `.ci/run` runs it"]
fn slips_do_not_compile() {
    trybuild::TestCases::new().compile_fail("tests/compiling/*.rs");
}
