//! Nothing is lost, whatever goes wrong.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use crate::shell::Shell;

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
    // USR1 only keeps the list for `trap` from being empty.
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
