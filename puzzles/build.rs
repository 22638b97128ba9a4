//! Lists the `.puz` files of each family's folder, for the library to embed.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const FAMILIES: [&str; 10] = [
    "boxes",
    "classics",
    "graphs",
    "judges",
    "mazes",
    "placements",
    "regions",
    "routes",
    "sliding",
    "toys",
];

fn main() -> io::Result<()> {
    let mut table = String::from("&[\n");
    for family in FAMILIES {
        println!("cargo::rerun-if-changed={family}");
        let entries = fs::read_dir(family)?.map(|entry| entry.map(|entry| entry.path()));
        let mut files = entries.collect::<io::Result<Vec<PathBuf>>>()?;
        files.retain(|file| file.extension().is_some_and(|extension| extension == "puz"));
        files.sort_by_key(|file| file.with_extension(""));
        for name in files.iter().filter_map(|file| file.file_stem()?.to_str()) {
            let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/{family}/{name}.puz")"#);
            table += &format!(
                "Bundled {{ family: {family:?}, name: {name:?}, text: include_str!({path}) }},\n"
            );
        }
    }
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("table.rs"), table + "]")
}
