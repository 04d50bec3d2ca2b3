//! What the compiler shows for each mistake. `TRYBUILD=overwrite` rewrites the snapshots.

#[test]
fn compile_errors() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
