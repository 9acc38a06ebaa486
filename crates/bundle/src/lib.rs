//! Builds the page's files: the wasm modules, their bindings and the assets. It needs only cargo and
//! the wasm32 target.
//!
//! This crate is internal: any of it may change in any release.

mod order;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use lzma_rust2::{LzmaOptions, LzmaWriter};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
const PACKAGES: [&str; 3] = ["benben-web", "benben-unpack", "benben-coach"];
const ASSET_DIRS: [&str; 2] = ["crates/web/assets", "crates/page/assets"];

/// Why the page could not be built.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum BuildError {
    #[error(
        "the page needs Rust's wasm32 target; run `rustup target add {TARGET}` and build again"
    )]
    NoTarget,
    #[error("cargo could not compile the page, and has said why above")]
    Compile,
    #[error("cannot make the page's bindings: {0}")]
    Bindings(String),
    #[error("cannot put the page's functions in order: {0}")]
    Order(#[from] wasm_encoder::reencode::Error),
    #[error("cannot use {path}: {source}")]
    Io { path: PathBuf, source: io::Error },
}

/// How the wasm module is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// Quickly, with the names of its functions.
    Debug,
    /// As small as it can be, which takes minutes.
    Small,
}

/// A way to build the page.
#[derive(Clone, Debug)]
pub struct Bundle {
    /// The root of the source.
    pub workspace: PathBuf,
    /// Where cargo works. No other cargo may be holding it.
    pub target_dir: PathBuf,
    /// Where cargo keeps its intermediate files, in place of what the user has set.
    pub build_dir: Option<PathBuf>,
    /// How the module is compiled.
    pub profile: Profile,
}

impl Bundle {
    /// Writes the files to a directory, as any static host can serve them.
    pub fn write(&self, output: &Path) -> Result<(), BuildError> {
        let modules = self.compile()?;
        fs::create_dir_all(output).map_err(at(output))?;
        self.bind(&modules.join("benben_unpack.wasm"), "unpack", output)?;
        self.bind(&modules.join("benben_coach.wasm"), "coach", output)?;
        let plain = self.bind(&modules.join("benben_web.wasm"), "benben", output)?;
        self.pack(&plain, &output.join("benben.lzma")).map_err(at(&plain))?;
        for dir in ASSET_DIRS.map(|dir| self.workspace.join(dir)) {
            for asset in fs::read_dir(&dir).map_err(at(&dir))? {
                let asset = asset.map_err(at(&dir))?;
                let copy = output.join(asset.file_name());
                fs::copy(asset.path(), &copy).map_err(at(&copy))?;
            }
        }
        Ok(())
    }

    /// Gives the directory that the modules are in.
    fn compile(&self) -> Result<PathBuf, BuildError> {
        check_target()?;
        let (profile, profile_dir) = match self.profile {
            Profile::Debug => ("dev", "debug"),
            Profile::Small => ("page", "page"),
        };
        let mut cargo = tool("CARGO", "cargo");
        cargo.current_dir(&self.workspace).stdout(io::stderr());
        cargo.arg("build").args(PACKAGES.iter().flat_map(|package| ["--package", package]));
        cargo.args(["--target", TARGET, "--profile", profile]);
        cargo.arg("--target-dir").arg(&self.target_dir);
        if let Some(dir) = &self.build_dir {
            cargo.env("CARGO_BUILD_BUILD_DIR", dir);
        }
        // What an outer build passes down is meant for the native program.
        cargo.env("CARGO_ENCODED_RUSTFLAGS", "").env_remove("RUSTC_WORKSPACE_WRAPPER");
        if !cargo.status().map_err(at(Path::new(cargo.get_program())))?.success() {
            return Err(BuildError::Compile);
        }
        Ok(self.target_dir.join(TARGET).join(profile_dir))
    }

    /// Writes a module's bindings and the module that goes with them, and gives the latter's path.
    fn bind(&self, module: &Path, name: &str, output: &Path) -> Result<PathBuf, BuildError> {
        let mut bindgen = Bindgen::new();
        bindgen.input_path(module).out_name(name).omit_default_module_path(false);
        let generated = bindgen.web(true).and_then(|bindgen| bindgen.generate(output));
        generated.map_err(|error| BuildError::Bindings(format!("{error:#}")))?;
        let bound = output.join(format!("{name}_bg.wasm"));
        if self.profile == Profile::Small {
            let ordered = order::by_name(&fs::read(&bound).map_err(at(&bound))?)?;
            fs::write(&bound, ordered).map_err(at(&bound))?;
        }
        Ok(bound)
    }

    /// Replaces a module with what `benben-unpack` reads.
    fn pack(&self, plain: &Path, packed: &Path) -> io::Result<()> {
        let module = fs::read(plain)?;
        let (options, bytes) = match self.profile {
            Profile::Debug => (LzmaOptions::with_preset(0), module),
            Profile::Small => (
                // Nothing in wasm is aligned, so the byte before says more than the position does.
                LzmaOptions { lc: 8, pb: 0, nice_len: 273, ..Default::default() },
                // A later compiler may use instructions that the columns do not know.
                benben_columns::split(&module).unwrap_or(module),
            ),
        };
        let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, None)?;
        writer.write_all(&bytes)?;
        fs::write(packed, writer.finish()?)?;
        fs::remove_file(plain)
    }
}

/// Without this, the first sign is a hundred errors about a crate named `core`.
fn check_target() -> Result<(), BuildError> {
    let mut rustc = tool("RUSTC", "rustc");
    rustc.args(["--print", "target-libdir", "--target", TARGET]);
    let printed = rustc.output().map_err(at(Path::new(rustc.get_program())))?.stdout;
    let libraries = String::from_utf8_lossy(&printed);
    if Path::new(libraries.trim_end()).is_dir() { Ok(()) } else { Err(BuildError::NoTarget) }
}

/// The program that cargo names in a variable, or else the one on the path.
fn tool(variable: &str, name: &str) -> Command {
    Command::new(env::var_os(variable).unwrap_or_else(|| name.into()))
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> BuildError {
    move |source| BuildError::Io { path: path.to_owned(), source }
}
