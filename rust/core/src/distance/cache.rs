//! Distance tables on disk. The cache only saves time: whatever is wrong with it, we build anew.
//!
//! A file is `MAGIC`, the table's name, a CRC-32 of the distances, and a byte for each placing.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::Home;
use super::rank::PLACINGS;
use crate::board::RING_CELLS;
use crate::platform::pages::Pages;

const MAGIC: &str = "tactrics distances 1 ";

/// The target's letter, and the goal unless it is the rulebook's.
fn name(Home { target, goal }: Home) -> String {
    if u32::from(goal) == RING_CELLS { target.to_string() } else { format!("{target}{goal}") }
}

pub fn path(home: Home) -> Option<PathBuf> {
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let folder = set("TACTRICS_CACHE").or_else(|| Some(dirs::cache_dir()?.join("tactrics")))?;
    Some(folder.join(format!("distances-1-{}.bin", name(home))))
}

fn header(home: Home, distances: &[u8]) -> Vec<u8> {
    format!("{MAGIC}{} {:08x}\n", name(home), crc32fast::hash(distances)).into_bytes()
}

/// The table of `home`, if `file` holds it whole and nothing else.
pub fn read(home: Home, mut file: impl Read) -> Option<Pages<u8>> {
    let mut found = header(home, &[]);
    file.read_exact(&mut found).ok().filter(|()| found.starts_with(MAGIC.as_bytes()))?;
    let mut distances = Pages::zeroed(PLACINGS);
    file.read_exact(&mut distances).ok()?;
    (file.read(&mut [0]).ok()? == 0 && found == header(home, &distances)).then_some(distances)
}

pub fn load(home: Home, path: &Path) -> Option<Pages<u8>> {
    // Opening a pipe would wait for ever.
    path.is_file().then(|| read(home, fs::File::open(path).ok()?))?
}

/// Writes under another name and renames, so that other processes see all of a file or none.
pub fn store(home: Home, path: &Path, distances: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&header(home, distances))?;
    file.write_all(distances)?;
    file.persist(path)?;
    Ok(())
}
