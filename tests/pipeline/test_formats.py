import io
import struct

import pytest

from witness.core.text import plain
from witness.measure import glb_container
from witness.pipeline import model_files
from witness.pipeline.formats import ply


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_every_byte_order_mark_and_line_end_gives_the_same_text(encoding):
    assert plain("\ufeffé\r\nb\rc\n".encode(encoding)) == "é\nb\nc\n".encode()


def test_a_ply_header_gives_each_type_its_size_and_ends_only_at_a_line_of_its_own():
    head = b"ply\r\nformat binary_big_endian 1.0\r\ncomment no end_header yet\r\nelement vertex 2\r\n"
    head += b"property double x\r\nproperty uint8 red\r\nelement face 3\r\nproperty list ushort int corners\r\n"
    head += b"end_header\r\n"
    header = ply.Header.parse(head + b"element junk 9\n")
    assert [each.fields for each in header.elements] == [[("x", "f8"), ("red", "u1")], [("corners", "u2")]]
    assert (header.byte_order, header.size, header.least_size()) == (">", len(head), len(head) + 2 * 9 + 3 * 2)


def test_a_glb_chunk_is_found_past_an_unknown_one():
    chunks = [(b"JSON", b"{}  "), (b"XTRA", b"12345678"), (b"BIN\0", b"data")]
    body = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks)
    file = io.BytesIO(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
    assert [glb_container.read_chunk(file, kind) for kind in (b"BIN\0", b"JSON", b"NONE")] == [b"data", b"{}  ", b""]


def test_an_obj_names_its_libraries_and_materials_anywhere(tmp_path):
    (tmp_path / "lib.mtl").write_bytes(b"newmtl Red paint \r\n")
    text = b"# A long licence.\n" * 999 + b"mtllib lib.mtl\r\nusemtl Red paint\r\nusemtl Blue\r\nusemtl (null)\r\n"
    (tmp_path / "a.obj").write_bytes(text)
    file = model_files.examine(tmp_path / "a.obj")
    assert (file.companions, file.undefined_materials, file.needs_copy) == ((tmp_path / "lib.mtl",), ("Blue",), False)
