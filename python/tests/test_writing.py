"""`open` for writing and appending."""

import io
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import hadoop_snappy as hs
import pytest
from support import FORMATS, TESTDATA, replace_once, text, write_sidecar


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("threads", [1, 3])
def test_it_writes_what_compress_gives(format: Any, threads: int) -> None:
    plain, sink = text(60_000), io.BytesIO()
    with hs.open(sink, "wb", format=format, threads=threads) as file:
        assert file.write(memoryview(plain)[:1000]) == 1000
        file.writelines([plain[1000:2000], plain[2000:]])
        assert file.tell() == len(plain)
    assert sink.getvalue() == hs.compress(plain, format)
    with pytest.raises(ValueError, match="closed"):
        file.write(b"more")


@pytest.mark.parametrize(("name", "format"), [("a.sz", "framed"), ("a.snappy", "hadoop")])
def test_the_suffix_chooses_the_format(tmp_path: Path, name: str, format: Any) -> None:
    with hs.open(tmp_path / name, "xt") as file:
        print("é", file=file)
    assert (tmp_path / name).read_bytes() == hs.compress("é\n".encode(), format)
    with pytest.raises(FileExistsError):
        hs.open(tmp_path / name, "xb")


def test_bad_arguments_leave_the_file_as_it_was(tmp_path: Path) -> None:
    path = tmp_path / "part.snappy"
    path.write_bytes(b"precious")
    for options in [{"format": "gzip"}, {"chunk_length": 0}, {"encoding": "?"}, {"recover": True}]:
        with pytest.raises((ValueError, hs.SnappyError, LookupError, TypeError)):
            hs.open(path, "wt", **options)
    assert path.read_bytes() == b"precious"


@pytest.mark.parametrize("mode", ["wb", "ab"])
def test_no_stale_sidecar_is_left(tmp_path: Path, mode: str) -> None:
    path = tmp_path / "part.snappy"
    path.write_bytes(hs.compress(b"old"))
    sidecar = write_sidecar(path)
    with hs.open(path, mode) as file:
        file.write(b"new")
    assert (sidecar.exists(), hs.open(path).read()[-3:]) == (False, b"new")


@pytest.mark.parametrize("format", ["hadoop", "framed", "xerial"])
def test_appending_keeps_the_format_of_the_file(tmp_path: Path, format: Any) -> None:
    path = tmp_path / "part.snappy"
    for word, options in [(b"one", {"format": format}), (b"two", {})]:
        with hs.open(path, "ab", **options) as file:
            file.write(word)
    assert hs.decompress(path.read_bytes(), format) == b"onetwo"


@pytest.mark.parametrize(
    ("kept", "dropped"),
    [
        (b"", (TESTDATA / "hadoop/spark_empty.snappy").read_bytes()),
        (b"", (TESTDATA / "hadoop/pysnappy_empty_chunk.snappy").read_bytes()),
        (hs.compress(b"old"), bytes(8)),
        (hs.compress(b"old\0\0\0\0"), b""),
        (hs.compress(b"old" + bytes(20)), bytes(12)),
        pytest.param(hs.compress(b"old" + bytes(8)), (bytes(11) + b"\1\0") * 5000, id="many"),
    ],
)
def test_appending_leaves_no_empty_frame_for_hadoop_to_stop_at(
    tmp_path: Path, kept: bytes, dropped: bytes
) -> None:
    path = tmp_path / "part.snappy"
    path.write_bytes(kept + dropped)
    with hs.open(path, "ab") as file:
        file.write(b"new")
    assert path.read_bytes() == kept + hs.compress(b"new")


def test_appending_refuses_what_could_not_be_read_back(tmp_path: Path) -> None:
    path = tmp_path / "part.snappy"
    for data, format, cause in [
        (hs.compress(b"old")[:-1], None, "truncated"),
        (hs.compress(b"old"), "framed", "in the format hadoop"),
        (hs.compress(b"old", "raw"), None, "raw block"),
        (b"plain text\n", None, "plain text"),
    ]:
        path.write_bytes(data)
        with pytest.raises((hs.SnappyError, ValueError), match=cause):
            hs.open(path, "ab", format=format)
        assert path.read_bytes() == data

    path.write_bytes(hs.compress(b"old"))
    sidecar = write_sidecar(path)
    replace_once(path, b"old", b"odd")
    with pytest.raises(hs.SnappyError, match="sidecar"):
        hs.open(path, "ab")
    assert sidecar.exists()


def test_a_sink_may_take_part_of_a_write_and_its_exception_passes_through() -> None:
    full = OSError("the disk is full")

    class Sink:
        def __init__(self, room: int) -> None:
            self.data, self.room = b"", room

        def write(self, data: bytes) -> int:
            if len(self.data) >= self.room:
                raise full
            self.data += data[:100]
            return len(data[:100])

    ample, small = Sink(1 << 20), Sink(100)
    with hs.open(ample, "wb") as file:
        file.write(text(100))
    assert hs.decompress(ample.data) == text(100)
    with pytest.raises(OSError, match="full") as caught, hs.open(small, "wb") as file:
        file.write(text(100))
    assert (caught.value, file.closed) == (full, True)


def test_threads_may_share_a_file() -> None:
    records, sink = [bytes([byte]) * 300_000 + b"\n" for byte in range(32, 96)], io.BytesIO()
    with hs.open(sink, "wb") as file, ThreadPoolExecutor(4) as threads:
        list(threads.map(file.write, records))
    assert sorted(hs.open(io.BytesIO(sink.getvalue()))) == records


def test_a_file_object_that_cannot_be_checked_is_not_appended_to() -> None:
    sink = io.BytesIO(hs.compress(b"old")[:-1])
    with pytest.raises(io.UnsupportedOperation, match="not empty"):
        hs.open(sink, "ab")
    assert sink.getvalue() == hs.compress(b"old")[:-1]


@pytest.mark.parametrize("mode", ["wb", "wt"])
@pytest.mark.parametrize("threads", [1, 3])
def test_a_failed_write_is_final(mode: str, threads: int) -> None:
    failures = [TimeoutError()]

    class Flaky(io.BytesIO):
        def write(self, data: Any) -> int:
            if failures:
                raise failures.pop()
            return super().write(data)

    file = hs.open(Flaky(), mode, threads=threads)
    data = (b"a" if mode == "wb" else "a") * (20 << 20)
    with pytest.raises(TypeError):
        file.write(7)
    with pytest.raises(TimeoutError):
        file.write(data)
    for call in [lambda: file.write(data), file.flush]:
        with pytest.raises(OSError, match="earlier write failed"):
            call()
    with pytest.raises(TimeoutError):
        file.close()
    assert file.closed


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32", "utf-8-sig"])
def test_text_has_one_byte_order_mark_and_can_tell(tmp_path: Path, encoding: str) -> None:
    path, whole = tmp_path / "part.snappy", ""
    for mode in ["wt", "at"]:
        with hs.open(path, mode, encoding=encoding) as file:
            file.write("é")
            whole += "é"
            assert file.tell() == len(whole.encode(encoding))
    assert hs.open(path).read() == whole.encode(encoding)


def test_it_seeks_only_forward() -> None:
    sink = io.BytesIO()
    with hs.open(sink, "wb") as file:
        assert (file.seek(20_000), file.write(b"a"), file.seek(2, 1)) == (20_000, 1, 20_003)
        with pytest.raises(OSError, match="seek back"):
            file.seek(0)
    assert hs.decompress(sink.getvalue()) == bytes(20_000) + b"a" + bytes(2)
