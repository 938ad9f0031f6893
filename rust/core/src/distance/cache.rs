//! Distance tables on disk. The cache only saves time: whatever is wrong with it, we build anew.
//!
//! A file is `MAGIC`, the target's letter, a CRC-32 of the distances, and a byte for each placing.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::rank::PLACINGS;
use crate::board::Tower;
use crate::platform::pages::Pages;

const MAGIC: &str = "tactrics distances 1 ";

pub fn path(target: Tower) -> Option<PathBuf> {
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let folder = set("TACTRICS_CACHE").or_else(|| Some(dirs::cache_dir()?.join("tactrics")))?;
    Some(folder.join(format!("distances-1-{target}.bin")))
}

fn header(target: Tower, distances: &[u8]) -> Vec<u8> {
    format!("{MAGIC}{target} {:08x}\n", crc32fast::hash(distances)).into_bytes()
}

/// The table of `target`, if `file` holds it whole and nothing else.
pub fn read(target: Tower, mut file: impl Read) -> Option<Pages<u8>> {
    let mut found = header(target, &[]);
    file.read_exact(&mut found).ok().filter(|()| found.starts_with(MAGIC.as_bytes()))?;
    let mut distances = Pages::zeroed(PLACINGS);
    file.read_exact(&mut distances).ok()?;
    (file.read(&mut [0]).ok()? == 0 && found == header(target, &distances)).then_some(distances)
}

pub fn load(target: Tower, path: &Path) -> Option<Pages<u8>> {
    // Opening a pipe would wait for ever.
    path.is_file().then(|| read(target, fs::File::open(path).ok()?))?
}

/// Writes under another name and renames, so that other processes see all of a file or none.
pub fn store(target: Tower, path: &Path, distances: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&header(target, distances))?;
    file.write_all(distances)?;
    file.persist(path)?;
    Ok(())
}
