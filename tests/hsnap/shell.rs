//! Running the tool from a shell.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use hadoop_snappy::{Format, decode_to_vec};

use crate::files::testdata;

const HSNAP: &str = env!("CARGO_BIN_EXE_hsnap");

/// A directory to run shell commands in, with `hsnap` on the path.
pub struct Shell(pub tempfile::TempDir);

impl Shell {
    /// It holds `rows`, of about 500 KB, and `part.snappy`, which Spark made of them.
    pub fn new() -> Self {
        let shell = Self(tempfile::tempdir().unwrap());
        let part = fs::read(testdata("hadoop/spark_csv.snappy")).unwrap();
        shell.write("rows", &decode_to_vec(Format::Hadoop, &part, usize::MAX).unwrap());
        shell.write("part.snappy", &part);
        shell
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        let directory = std::path::Path::new(HSNAP).parent().unwrap().display();
        command.env("PATH", format!("{directory}:{}", std::env::var("PATH").unwrap()));
        command.args(["-c", line]).current_dir(&self.0).stdin(Stdio::null());
        command
    }

    /// Gives standard output and standard error.
    #[track_caller]
    pub fn exits(&self, status: i32, line: &str) -> (Vec<u8>, String) {
        let output = self.command(line).output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{line}: {errors}");
        (output.stdout, errors)
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Vec<u8> {
        let (output, errors) = self.exits(0, line);
        assert_eq!(errors, "");
        output
    }

    #[track_caller]
    pub fn text(&self, line: &str) -> String {
        String::from_utf8(self.run(line)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn mode(&self, name: &str) -> u32 {
        self.0.path().join(name).metadata().unwrap().permissions().mode() & 0o7777
    }

    pub fn listing(&self) -> String {
        self.text("echo $(LC_ALL=C ls -A)")
    }
}
