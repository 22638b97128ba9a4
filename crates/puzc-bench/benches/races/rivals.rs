//! Builds or installs the programs in `rivals/`.

use std::fs;
use std::process::Command;

use anyhow::Result;

use crate::measure::succeed;
use crate::site::Site;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rival {
    /// A job of `tuned.c`.
    C,
    /// A job of `crates.rs`.
    Crate,
    /// A job of `rivals.py`, which times its own library call.
    Python,
}

impl Rival {
    pub fn command(self, site: &Site) -> Result<Command> {
        let sources = site.sources.join("rivals");
        match self {
            Self::C => {
                let program = site.cache.join("tuned");
                let mut compile = Command::new("cc");
                compile.args(["-O3", "-march=native", "-o"]).arg(&program);
                succeed(compile.arg(sources.join("tuned.c")).arg("-lm"))?;
                Ok(Command::new(program))
            }
            Self::Crate => {
                let folder = site.cache.join("crates");
                fs::create_dir_all(&folder)?;
                fs::copy(sources.join("crates.toml"), folder.join("Cargo.toml"))?;
                fs::copy(sources.join("crates.rs"), folder.join("crates.rs"))?;
                let mut build = Command::new(env!("CARGO"));
                build.args(["build", "--quiet", "--release", "--target-dir", "target"]);
                succeed(build.current_dir(&folder).env("RUSTFLAGS", "-C target-cpu=native"))?;
                Ok(Command::new(folder.join("target/release/crates")))
            }
            Self::Python => {
                let folder = site.cache.join("venv");
                if !folder.join("ready").exists() {
                    succeed(Command::new("python3").args(["-m", "venv"]).arg(&folder))?;
                    let packages = ["install", "--quiet", "opencv-python-headless", "graphillion"];
                    succeed(Command::new(folder.join("bin/pip")).args(packages))?;
                    fs::write(folder.join("ready"), "")?;
                }
                let mut command = Command::new(folder.join("bin/python"));
                command.arg(sources.join("rivals.py"));
                Ok(command)
            }
        }
    }
}
