//! Gnaqush `perft`, beside the first working version of the rules.
//!
//! That version is taken from the git history. One small program is then built against each
//! version with the same profile, so this needs a full clone, `git`, `tar` and `cargo`.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use crate::Result;
use crate::report::{Row, Unit};

/// The commit that added the rules of Gnaqush.
const FIRST_VERSION: &str = "f4ea798";
const ROUNDS: usize = 3;

/// Counts from the start for two and for four players, and prints the nodes and its CPU time.
const PROGRAM: &str = r#"
fn main() {
    let mut nodes = 0;
    for (players, depth) in [(2, 6), (4, 5)] {
        nodes += benben_rules::Setup::standard("gnaqush", players).unwrap().start().perft(depth);
    }
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    println!("{nodes} {}", time.tv_sec * 1_000_000_000 + time.tv_nsec);
}
"#;

const MANIFEST: &str = r#"
[package]
name = "NAME"
edition = "2024"

[dependencies]
benben-rules.path = RULES
rustix = { version = "1", features = ["time"] }

[profile.release.package]
benben-rules.codegen-units = 1

[workspace]
"#;

/// Runs both versions in turn, and gives the best round of each. It fails if their counts differ.
pub(crate) fn run() -> Result<Vec<Row>> {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let (checkout, scratch) = (checkout.canonicalize()?, tempfile::tempdir()?);
    let (old, archive) = (scratch.path().join("old"), scratch.path().join("old.tar"));
    fs::create_dir(&old)?;
    output_of(
        Command::new("git")
            .current_dir(&checkout)
            .args(["archive", FIRST_VERSION, "-o"])
            .arg(&archive),
    )?;
    output_of(Command::new("tar").current_dir(&old).arg("-xf").arg(&archive))?;

    let mut now = build("perft-now", &checkout, &checkout, scratch.path())?;
    let mut first = build("perft-first", &old, &checkout, scratch.path())?;
    let (mut best, mut first_best) = (0.0, 0.0);
    for _ in 0..ROUNDS {
        let ((nodes, rate), (first_nodes, first_rate)) = (count(&mut now)?, count(&mut first)?);
        if nodes != first_nodes {
            return Err(format!("perft is {nodes}, and it was {first_nodes}").into());
        }
        best = rate.max(best);
        first_best = first_rate.max(first_best);
    }
    Ok(vec![Row::new("Gnaqush perft, nodes", Unit::PerSecond, best).beside(first_best)])
}

/// Builds the program against the rules in `source`, with the checkout's versions of libraries.
fn build(name: &str, source: &Path, checkout: &Path, scratch: &Path) -> io::Result<Command> {
    let (package, target) = (scratch.join(name), checkout.join("target"));
    let rules = format!("{:?}", source.join("crates/rules"));
    fs::create_dir_all(package.join("src"))?;
    fs::write(package.join("src/main.rs"), PROGRAM)?;
    fs::write(package.join("Cargo.toml"), MANIFEST.replace("NAME", name).replace("RULES", &rules))?;
    fs::copy(checkout.join("Cargo.lock"), package.join("Cargo.lock"))?;
    let arguments = ["build", "--release", "--offline", "--target-dir"];
    output_of(Command::new("cargo").current_dir(&package).args(arguments).arg(&target))?;
    Ok(Command::new(target.join("release").join(name)))
}

/// The nodes, and the nodes for each second.
fn count(program: &mut Command) -> io::Result<(u64, f64)> {
    let output = output_of(program)?;
    let numbers: Vec<u64> = output.split_whitespace().flat_map(str::parse).collect();
    match numbers[..] {
        [nodes, nanoseconds] => Ok((nodes, nodes as f64 * 1e9 / nanoseconds as f64)),
        _ => Err(io::Error::other(format!("{program:?} printed {output:?}"))),
    }
}

fn output_of(command: &mut Command) -> io::Result<String> {
    let output = command.output()?;
    if !output.status.success() {
        let why = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(format!("{command:?} failed: {}", why.trim())));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
