//! A test here also makes Cargo build the binary that the tests in the workspace's `tests` run.

use std::process::Command;

#[test]
fn the_version_is_printed_as_the_release_script_reads_it() {
    let output = Command::new(env!("CARGO_BIN_EXE_benben")).arg("--version").output().unwrap();
    assert_eq!(output.stdout, concat!("benben ", env!("CARGO_PKG_VERSION"), "\n").as_bytes());
}
