//! Directories as inputs and as outputs.

use hadoop_snappy::{Format, encode_to_vec};

use crate::shell::Shell;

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
