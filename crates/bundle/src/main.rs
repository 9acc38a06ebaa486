//! Writes the page's files to a directory. `scripts/build-page` runs it, at the workspace's root.

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use benben_bundle::{Bundle, Profile};

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let (profile, output) = match arguments.as_slice() {
        [flag, output] if flag == "--debug" => (Profile::Debug, output),
        [output] if !output.as_encoded_bytes().starts_with(b"-") => (Profile::Small, output),
        _ => {
            eprintln!("usage: benben-bundle [--debug] DIRECTORY");
            return ExitCode::from(2);
        }
    };
    let target_dir = env::var_os("CARGO_TARGET_DIR").map_or("target".into(), PathBuf::from);
    let bundle = Bundle { workspace: ".".into(), target_dir, build_dir: None, profile };
    if let Err(error) = bundle.write(Path::new(output)) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
