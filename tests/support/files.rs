//! The files that real producers wrote, and the small cases of `cases.tsv`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use hadoop_snappy::Format;
use sha2::{Digest, Sha256};

pub struct RealFile {
    pub path: PathBuf,
    pub format: Format,
    plain_len: usize,
    plain_sha256: Vec<u8>,
}

impl RealFile {
    #[track_caller]
    pub fn assert_holds(&self, plain: &[u8]) {
        assert_eq!(plain.len(), self.plain_len, "{:?}", self.path);
        assert_eq!(Sha256::digest(plain)[..], self.plain_sha256, "{:?}", self.path);
    }
}

pub fn testdata(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata").join(name)
}

fn rows(path: &Path) -> Vec<Vec<String>> {
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    let rows: Vec<_> =
        text.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect();
    assert!(!rows.is_empty());
    rows
}

pub fn real_files() -> Vec<RealFile> {
    let extra = env::var_os("HADOOP_SNAPPY_TESTDATA").unwrap_or_default();
    let directories = env::split_paths(&extra).filter(|path| path != "").chain([testdata("")]);
    let read = |directory: PathBuf| {
        rows(&directory.join("manifest.tsv")).into_iter().map(move |row| RealFile {
            path: directory.join(&row[0]),
            format: row[1].parse().unwrap(),
            plain_len: row[2].parse().unwrap(),
            plain_sha256: hex(&row[3]),
        })
    };
    directories.flat_map(read).collect()
}

pub struct Case {
    pub name: String,
    pub format: Format,
    pub input: Vec<u8>,
    /// The plaintext, or else whether the error must be `Truncated`.
    pub expected: Result<Vec<u8>, bool>,
}

pub fn cases() -> Vec<Case> {
    let case = |row: Vec<String>| Case {
        name: row[0].clone(),
        format: row[1].parse().unwrap(),
        input: hex(&row[2]),
        expected: row[3].strip_prefix("ok:").map(hex).ok_or(row[3] == "Truncated"),
    };
    rows(&testdata("cases.tsv")).into_iter().map(case).collect()
}

pub fn hex(text: &str) -> Vec<u8> {
    let digits: Vec<_> =
        text.split_whitespace().flat_map(str::chars).map(|c| c.to_digit(16).unwrap()).collect();
    digits.chunks(2).map(|pair| (pair[0] << 4 | pair[1]) as u8).collect()
}
