//! The real binary, run as a user runs it.

#![cfg(unix)]

#[path = "support/files.rs"]
mod files;

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use files::testdata;
use hadoop_snappy::{Format, decode_to_vec, encode_to_vec};

const HSNAP: &str = env!("CARGO_BIN_EXE_hsnap");

/// A directory to run shell commands in, with `hsnap` on the path.
struct Shell(tempfile::TempDir);

impl Shell {
    /// It holds `rows`, of about 500 KB, and `part.snappy`, which Spark made of them.
    fn new() -> Self {
        let shell = Self(tempfile::tempdir().unwrap());
        let part = fs::read(testdata("hadoop/spark_csv.snappy")).unwrap();
        shell.write("rows", &decode_to_vec(Format::Hadoop, &part, usize::MAX).unwrap());
        shell.write("part.snappy", &part);
        shell
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        let directory = std::path::Path::new(HSNAP).parent().unwrap().display();
        command.env("PATH", format!("{directory}:{}", std::env::var("PATH").unwrap()));
        command.args(["-c", line]).current_dir(&self.0).stdin(Stdio::null());
        command
    }

    /// Gives standard output and standard error.
    #[track_caller]
    fn exits(&self, status: i32, line: &str) -> (Vec<u8>, String) {
        let output = self.command(line).output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{line}: {errors}");
        (output.stdout, errors)
    }

    #[track_caller]
    fn run(&self, line: &str) -> Vec<u8> {
        let (output, errors) = self.exits(0, line);
        assert_eq!(errors, "");
        output
    }

    #[track_caller]
    fn text(&self, line: &str) -> String {
        String::from_utf8(self.run(line)).unwrap()
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn mode(&self, name: &str) -> u32 {
        self.0.path().join(name).metadata().unwrap().permissions().mode() & 0o7777
    }

    fn listing(&self) -> String {
        self.text("echo $(LC_ALL=C ls -A)")
    }
}

#[test]
fn real_files_need_no_format() {
    let shell = Shell::new();
    for file in files::real_files() {
        let input = fs::read(&file.path).unwrap();
        shell.write("file", &input);
        let is_ambiguous = file.format == Format::Orc || input == [0];
        let flag = if is_ambiguous { format!("--format {}", file.format) } else { String::new() };
        file.assert_holds(&shell.run(&format!("hsnap cat {flag} file")));
        file.assert_holds(&shell.run(&format!("cat file | hsnap cat {flag}")));
    }
}

#[test]
fn cases_give_their_listed_result() {
    let shell = Shell::new();
    for case in files::cases() {
        shell.write(&case.name, &case.input);
        let named = format!("hsnap cat --format {} {}", case.format, case.name);
        let detected = if case.format == Format::Orc {
            named.clone()
        } else {
            format!("hsnap cat {}", case.name)
        };
        for line in [named, detected] {
            match &case.expected {
                Ok(plain) => assert_eq!(&shell.run(&line), plain),
                Err(is_cut) => {
                    assert!(shell.exits(1, &line).1.contains("truncated") || !is_cut, "{line}")
                }
            }
        }
    }
}

#[test]
fn compress_convert_and_decompress_keep_their_inputs() {
    let shell = Shell::new();
    shell.run(
        "hsnap compress rows && hsnap convert --to framed part.snappy && hsnap decompress part.sz",
    );
    assert_eq!(shell.listing(), "part part.snappy part.sz rows rows.snappy\n");
    let rows = shell.read("rows");
    assert!(shell.read("part") == rows);
    assert!(shell.read("rows.snappy") == encode_to_vec(Format::Hadoop, &rows).unwrap());
    assert!(shell.read("part.sz") == encode_to_vec(Format::Framed, &rows).unwrap());
    let (_, errors) = shell.exits(1, "mv part.sz bare; hsnap decompress bare rows");
    assert!(errors.contains("bare: has no suffix") && errors.contains("this is plain text"));
}

#[test]
fn every_format_goes_through_pipes() {
    let shell = Shell::new();
    for format in Format::ALL {
        let line = format!(
            "hsnap compress -F {format} --level dense <rows | hsnap decompress -F {format} -"
        );
        assert!(shell.run(&line) == shell.read("rows"));
        shell.run(&format!(
            "hsnap compress -c -F {format} --window 4K rows | hsnap check -F {format} --window 4K"
        ));
    }
    assert!(
        shell.run("hsnap compress -l dense <rows").len() < shell.run("hsnap compress <rows").len()
    );
    assert!(
        shell.run("hsnap compress -F raw -o - rows rows | hsnap cat")
            == shell.read("rows").repeat(2)
    );
}

#[test]
fn threads_change_no_byte() {
    let shell = Shell::new();
    shell.write("big", &shell.read("rows").repeat(12));
    shell.run("hsnap compress -T 1 big && hsnap compress -T 3 <big | cmp - big.snappy && hsnap cat -T 3 big.snappy | cmp - big");
}

#[test]
fn a_directory_reads_as_a_jobs_output() {
    let shell = Shell::new();
    let part = |text: &str| encode_to_vec(Format::Hadoop, text.as_bytes()).unwrap();
    for (name, text) in [
        ("dt=2/part-0", "c"),
        ("dt=1/part-1", "b"),
        ("dt=1/part-0", "a"),
        ("dt=2/_c0=z/part-0", "_"),
        ("_temporary/part-0", "x"),
        ("_temporary/dt=3/part-0", "x"),
    ] {
        shell.write(&format!("_job/{name}.snappy"), &part(text));
    }
    shell.write("_job/_SUCCESS", b"not snappy");
    shell.write("_job/dt=1/.part-0.snappy.crc", b"not snappy");
    assert_eq!(
        shell.text("ln -s nowhere _job/.link && hsnap cat _job && cd _job && hsnap cat ."),
        "ab_cab_c"
    );
}

#[test]
fn a_directory_can_be_written_elsewhere_with_its_partitions() {
    let shell = Shell::new();
    shell.write("job/dt=1/part.snappy", &shell.read("part.snappy"));
    shell.run("hsnap decompress job ./part.snappy -o a/b/ && mkdir c && hsnap compress -F framed a/b -o c");
    assert_eq!(
        shell.text("echo $(find a c job -type f | LC_ALL=C sort)"),
        "a/b/dt=1/part a/b/part c/dt=1/part.sz c/part.sz job/dt=1/part.snappy\n"
    );
    assert!(shell.run("hsnap cat c") == shell.read("rows").repeat(2));
    assert!(shell.exits(1, "hsnap decompress -o c <part.snappy").1.contains("has no name"));
    shell.exits(1, "hsnap decompress missing.snappy part.snappy -o d/");
    shell.run("cmp d/part rows");
}

#[test]
fn what_an_earlier_run_left_in_a_directory_is_not_more_data() {
    let shell = Shell::new();
    for (index, line) in ["decompress", "convert --to framed", "compress"].iter().enumerate() {
        let name = if *line == "compress" { "rows" } else { "part.snappy" };
        shell.run(&format!("mkdir {index} && cp {name} {index} && hsnap {line} {index}"));
        let (_, errors) = shell.exits(1, &format!("hsnap {line} {index}"));
        assert!(errors.lines().count() == 1 && errors.contains("already exists"), "{errors}");
        shell.run(&format!("hsnap {line} --force {index} && cmp {name} {index}/{name}"));
        assert!(shell.exits(1, &format!("hsnap cat {index}")).0 == shell.read("rows"));
    }
    assert!(shell.exits(1, "hsnap cat 1").1.contains("1/part.sz: is left out, as a copy of 1/"));
    assert!(shell.run("hsnap cat 1/*") == shell.read("rows").repeat(2));
    assert!(shell.exits(1, "hsnap compress part.snappy").1.contains("already compressed"));
}

#[test]
fn an_existing_file_is_replaced_only_by_force_and_an_input_never() {
    let shell = Shell::new();
    shell.write("part", b"precious");
    assert!(
        shell.exits(1, "hsnap decompress part.snappy").1.contains("part: already exists; --force")
    );
    assert_eq!(shell.read("part"), b"precious");
    shell.run("hsnap decompress --force part.snappy && cmp part rows");

    let before = shell.read("part.snappy");
    for line in
        ["hsnap convert -f --to xerial part.snappy", "hsnap cat -f -o part.snappy <part.snappy"]
    {
        assert!(shell.exits(1, line).1.contains("is also an input"));
    }
    assert!(shell.read("part.snappy") == before);
    shell.run("hsnap cat -o /dev/null part.snappy && test -c /dev/null");
}

#[test]
fn force_spares_other_inputs_other_outputs_and_what_links_lead_to() {
    let shell = Shell::new();
    shell.run("cp part.snappy rows.snappy; cp part.snappy part.raw");
    shell.exits(1, "hsnap compress -f rows ./rows.snappy");
    shell.run("cmp part.snappy rows.snappy; echo other | hsnap compress -f -o part.raw");
    shell.exits(1, "hsnap decompress -f part.snappy part.raw");
    shell.run("cmp part rows; echo precious >victim; ln -sf victim part; hsnap decompress -f part.snappy; cmp part rows");
    assert_eq!(shell.read("victim"), b"precious\n");
    assert!(
        shell
            .exits(1, "rm part; mkfifo part; hsnap decompress part.snappy")
            .1
            .contains("already exists")
    );
}

#[test]
fn standard_output_is_neither_read_back_nor_replaced() {
    let shell = Shell::new();
    let (rows, line) = (shell.read("rows"), "ulimit -f 9000; hsnap compress -c rows >>rows");
    assert!(shell.exits(1, line).1.contains("is also standard output"));
    shell.run("hsnap cat -f -o /dev/stdout part.snappy >>rows");
    assert!(shell.read("rows") == rows.repeat(2));
}

#[test]
fn check_gives_its_verdict_with_nobody_listening() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let shell = Shell::new();
    let output = shell.command("hsnap check part.snappy rows").stdout(writer).output().unwrap();
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("rows: ")
            && output.status.code() == Some(1)
    );
}

#[test]
fn output_gets_its_inputs_permissions() {
    let shell = Shell::new();
    shell.run("umask 022; chmod 640 rows; chmod 604 part.snappy; hsnap compress rows; hsnap compress -o piped <rows");
    shell.run("hsnap cat -o joined rows.snappy part.snappy");
    assert_eq!(
        ["rows.snappy", "piped", "joined"].map(|name| shell.mode(name)),
        [0o640, 0o644, 0o600]
    );
}

#[test]
fn bad_data_leaves_no_file_and_hides_no_other() {
    let shell = Shell::new();
    shell.write("cut.snappy", &shell.read("part.snappy")[..150_000]);
    let (_, errors) = shell.exits(1, "hsnap decompress cut.snappy missing.snappy part.snappy");
    assert!(
        errors.contains("hsnap: cut.snappy: at byte 150000: the input is truncated\n")
            && errors.contains("missing.snappy: ")
    );
    shell.exits(1, "hsnap cat -o joined part.snappy cut.snappy");
    shell.exits(1, "hsnap cat -o joined part.snappy missing.snappy");
    assert_eq!(shell.listing(), "cut.snappy part part.snappy rows\n");

    let (output, rows) = (shell.exits(1, "hsnap cat cut.snappy part.snappy").0, shell.read("rows"));
    let before_the_cut = output.strip_suffix(&rows[..]).unwrap();
    assert!(before_the_cut.len() > 300_000 && rows.starts_with(before_the_cut));
    assert!(shell.run("hsnap cat --range 10..100 cut.snappy") == rows[10..100]);
    assert!(shell.exits(1, "hsnap cat --range 10.. cut.snappy").0 == before_the_cut[10..]);
    assert_eq!(shell.exits(1, "hsnap check cut.snappy part.snappy").0, b"part.snappy: ok\n");
}

#[test]
fn a_write_that_fails_leaves_no_file() {
    let shell = Shell::new();
    let (_, errors) = shell
        .exits(1, "trap '' XFSZ; ulimit -f 100; hsnap decompress part.snappy; hsnap compress rows");
    assert!(
        errors.starts_with("hsnap: part: ") && errors.contains("hsnap: rows.snappy: "),
        "{errors}"
    );
    assert_eq!(shell.listing(), "part.snappy rows\n");
    if cfg!(target_os = "linux") {
        assert!(
            shell
                .exits(1, "hsnap cat part.snappy >/dev/full")
                .1
                .contains("standard output: No space")
        );
    }
}

#[test]
fn a_kill_leaves_nothing_under_the_final_name() {
    let shell = Shell::new();
    // The signals that it is to ignore, as under `nohup` in a script, and the one that ends it.
    for (ignored, fatal, listing) in [("", 15, "ls -A"), ("HUP INT", 15, "ls -A"), ("", 9, "ls")] {
        let mut command = shell.command(&format!("trap '' USR1 {ignored}; exec hsnap cat -o out"));
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        for signal in ignored.split_whitespace().chain([&fatal.to_string()[..]]) {
            // This is more than the tool reads ahead, so it is at work when this returns.
            stdin.write_all(&shell.read("part.snappy").repeat(40)).unwrap();
            shell.run(&format!("kill -{signal} {}", child.id()));
        }
        assert_eq!(child.wait().unwrap().signal(), Some(fatal));
        assert_eq!(shell.text(listing), "part.snappy\nrows\n");
    }
}

#[test]
fn a_live_pipe_is_answered_at_once_and_a_closed_one_quietly() {
    let shell = Shell::new();
    let mut command = shell.command("exec hsnap cat -T 2");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // Enough to start the threads, in whole pipefuls, so that no short read marks the pause.
    let mut message = shell.read("part.snappy").repeat(8);
    message.resize(message.len().next_multiple_of(65_536), 0);
    let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    std::thread::scope(|scope| {
        scope.spawn(|| stdin.write_all(&message).unwrap());
        stdout.read_exact(&mut vec![0; 8 * 519_087]).unwrap();
    });
    drop(stdout);
    stdin.write_all(&encode_to_vec(Format::Hadoop, b"unheard").unwrap()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

/// `script` is util-linux's way to a terminal.
#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_a_progress_bar_and_no_compressed_bytes() {
    let shell = Shell::new();
    let on_terminal =
        |status, line| shell.exits(status, &format!("TERM=xterm script -qec '{line}' /dev/null")).0;
    assert!(
        String::from_utf8_lossy(&on_terminal(2, "hsnap compress <rows"))
            .contains("not written to a terminal")
    );
    assert!(on_terminal(0, "hsnap compress rows").is_empty());
    let slowly = on_terminal(0, "(cat rows; sleep 1; cat rows) | hsnap compress -o slow");
    assert!(String::from_utf8_lossy(&slowly).contains("iB/s"));
}

#[test]
fn other_files_are_named_and_nothing_is_written() {
    let shell = Shell::new();
    shell.write("a\x1b[2J.parquet", b"PAR1\x15\0\0");
    let (output, errors) = shell.exits(1, "hsnap cat a*.parquet rows");
    assert!(
        output.is_empty()
            && errors.contains(r"a\u{1b}[2J.parquet: at byte 0: this is a Parquet")
            && errors.contains("plain text")
    );
}

#[test]
fn info_and_check_tell_the_window() {
    let shell = Shell::new();
    let info: serde_json::Value =
        serde_json::from_slice(&shell.run(r#"mv part.snappy 'a"b'; hsnap info --json a*"#))
            .unwrap();
    let expected = serde_json::json!({
        "file": "a\"b", "format": "hadoop", "compressed_bytes": 248_350, "plain_bytes": 519_087,
        "ratio": info["ratio"], "frames": 3, "blocks": 3, "window_bytes": 65_380,
    });
    assert_eq!(info, expected);
    assert!(shell.text("hsnap info a*").contains("ratio       2.09\n"));
    shell.run("hsnap check --window 65380 a*");
    assert!(
        shell
            .exits(1, "hsnap check --window 4K a*")
            .1
            .contains("needs a window of 65380 bytes, not 4096")
    );
}

#[test]
fn a_refusal_names_the_limit() {
    let shell = Shell::new();
    for part in ["", "--split 2/2", "--range 300K.."] {
        let (_, errors) =
            shell.exits(1, &format!("hsnap cat --window-limit 4K {part} part.snappy"));
        assert!(errors.ends_with("bytes are needed; raise --window-limit\n"), "{errors}");
    }
    fs::File::create(shell.0.path().join("sparse")).unwrap().set_len(1 << 32).unwrap();
    // With this little memory, the refusal cannot come from reading the file.
    let (output, errors) = shell.exits(1, "ulimit -v 200000; hsnap compress -c -F raw sparse");
    assert!(output.is_empty() && errors.contains("limit of a raw block (4 GiB)"), "{errors}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_raw_block_that_outgrows_memory_is_an_error() {
    let shell = Shell::new();
    // The first does not fit at all, and the second not beside its compressed form.
    for len in ["300M", "90M"] {
        let line = format!("truncate -s {len} big; ulimit -v 150000; hsnap compress -c -F raw big");
        let (output, errors) = shell.exits(1, &line);
        assert!(output.is_empty() && errors.contains("or of memory"), "{errors}");
    }
}

#[test]
fn splits_and_ranges_give_their_part() {
    let shell = Shell::new();
    let rows = shell.read("rows");
    for (flag, delimiter) in
        [("", Some(b'\n')), ("-d ,", Some(b',')), ("-d 0x30", Some(b'0')), ("-d none", None)]
    {
        let printed = shell.text(&format!("hsnap split -n 4 {flag} part.snappy"));
        let parts: Vec<_> = printed
            .lines()
            .map(|value| shell.run(&format!("hsnap cat --split {value} part.snappy")))
            .collect();
        assert!(parts.len() == 4 && parts.concat() == rows);
        assert!(parts[1] == shell.run(&format!("hsnap cat --split 2/4 {flag} part.snappy")));
        assert!(
            parts[1].len().abs_diff(rows.len() / 4) < 200
                && delimiter.is_none_or(|byte| parts[1].ends_with(&[byte]))
        );
    }
    assert!(shell.run("hsnap cat --range 200K..300000 part.snappy") == rows[204_800..300_000]);
    assert!(
        shell.run("hsnap cat --range 519000.. part.snappy; hsnap cat --range 1G.. part.snappy")
            == rows[519_000..]
    );
    let line = "hsnap compress rows; hsnap cat --split $(hsnap split -n 1 part.snappy) rows.snappy";
    assert!(shell.exits(1, line).1.contains("different file"));
}

#[test]
fn bad_usage_is_status_2() {
    let shell = Shell::new();
    let lines = [
        "",
        "cat --format zip",
        "cat --split 0/4 part.snappy",
        "cat --split 5/4 part.snappy",
        "cat --split 1/2",
        "cat --split 1/2 part.snappy part.snappy",
        "cat --range 5..4 part.snappy",
        "cat -d , part.snappy",
        "cat -d , --split $(hsnap split -n 1 part.snappy) part.snappy",
        "split -n 0 part.snappy",
        "split -n 2 -d ab part.snappy",
        "compress --window 0 rows",
    ];
    for line in lines {
        assert!(shell.exits(2, &format!("hsnap {line}")).0.is_empty());
    }
    assert!(
        shell.text("hsnap --help").contains("Examples:")
            && shell.text("hsnap completions bash").contains("--split")
    );
}
