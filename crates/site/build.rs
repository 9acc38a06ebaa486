//! With the feature `web`, builds the page, compresses its files and lists them for `lib.rs`.

use std::process::ExitCode;

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "web")]
    if let Err(error) = page::embed() {
        println!("cargo::error={error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

#[cfg(feature = "web")]
mod page {
    use std::error::Error;
    use std::io::Write;
    use std::path::{Path, PathBuf};
    use std::{env, fs};

    use benben_bundle::{Bundle, Profile};
    use flate2::Compression;
    use flate2::write::GzEncoder;

    /// Names a directory that `scripts/build-page` has filled, to save building the page again.
    const BUILT: &str = "BENBEN_SITE_DIR";
    const SOURCES: [&str; 4] = ["Cargo.lock", "Cargo.toml", "config", "crates"];

    type Fallible<T> = Result<T, Box<dyn Error>>;

    pub(super) fn embed() -> Fallible<()> {
        let out = PathBuf::from(env::var("OUT_DIR")?);
        let workspace = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
        println!("cargo::rerun-if-env-changed={BUILT}");
        let dir = match env::var_os(BUILT) {
            Some(dir) => find_built(workspace.join(dir))?,
            None => build(workspace, &out)?,
        };
        let mut paths = Vec::new();
        for file in fs::read_dir(dir)? {
            paths.push(file?.path());
        }
        paths.sort();
        let files: Fallible<String> = paths.iter().map(|path| compress(path, &out)).collect();
        Ok(fs::write(out.join("files.rs"), format!("&[{}]", files?))?)
    }

    fn find_built(dir: PathBuf) -> Fallible<PathBuf> {
        let shown = dir.display();
        println!("cargo::rerun-if-changed={shown}");
        if !dir.join("index.html").exists() {
            let advice = "fill it with `scripts/build-page`, or unset the variable";
            return Err(format!("{BUILT} names {shown}, which holds no page; {advice}").into());
        }
        Ok(dir)
    }

    fn build(workspace: PathBuf, out: &Path) -> Fallible<PathBuf> {
        for source in SOURCES {
            println!("cargo::rerun-if-changed={}", workspace.join(source).display());
        }
        let files = out.join("files");
        if files.exists() {
            fs::remove_dir_all(&files)?;
        }
        // The cargo that runs this script holds the lock of its own directories.
        let target_dir = out.join("wasm");
        let build_dir = Some(target_dir.clone());
        Bundle { workspace, target_dir, build_dir, profile: Profile::Small }.write(&files)?;
        Ok(files)
    }

    /// Gives the expression for one file.
    fn compress(path: &Path, out: &Path) -> Fallible<String> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(&fs::read(path).map_err(|error| format!("{name}: {error}"))?)?;
        let gzipped = out.join(format!("{name}.gz"));
        fs::write(&gzipped, encoder.finish()?)?;
        Ok(format!("({name:?}, include_bytes!({gzipped:?})),"))
    }
}
