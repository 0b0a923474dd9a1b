"""Broken and hostile files are refused in one line, and large ones are read in little memory."""

import subprocess
import sys

import pytest

from mqmkit.core.errors import InputError
from mqmkit.formats.base import InputFile, ReadOptions
from tests.formats.xml.support import BY_NAME, read, saved, texts, unit, xliff1, xliff2

GOOD = xliff1(unit("Size", "Größe"))
LAUGHS = '<!ENTITY e0 "lol">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


def with_doctype(doctype, content):
    return content.replace("?>", f"?><!DOCTYPE xliff {doctype}>", 1)


BAD = {
    "bomb": (with_doctype(f"[{LAUGHS}]", xliff1(unit("&e12;"))), "declares entities"),
    "bomb in an attribute": (with_doctype(f"[{LAUGHS}]", xliff1(unit("a"), 'a="&e12;"')), "declares entities"),
    "wide bomb": (with_doctype(f'[<!ENTITY e "{"x" * 500_000}">]', xliff1(unit("&e;" * 50_000))), "declares entities"),
    "undeclared entity": (xliff1(unit("a&nbsp;b")), "line 4: .*'nbsp'.*write the character"),
    "entity of a DTD": (with_doctype('SYSTEM "x.dtd"', xliff1(unit("a&nbsp;b"))), "line 4: .*'nbsp'"),
    "cut off": (GOOD[:-40], "line 4: the file ends too early"),
    "cut off between units": (GOOD.partition("</body>")[0], "line 4: the file ends too early"),
    "empty": ("", "empty"),
    "wrong encoding": (GOOD.encode("cp1252"), "line 4: bytes that do not fit.*UTF-8"),
    "unknown encoding": (GOOD.replace("UTF-8", "klingon"), "klingon is unknown"),
    "bare ampersand": (xliff1(unit("R & D")), "line 4: not well-formed"),
    "control character": (xliff1(unit("a\x0bb")), "line 4: not well-formed"),
    "another root": ("<html><xliff/></html>", "root element is not <xliff>"),
    "no source": (xliff1('<trans-unit id="1"/>'), "line 4: .*no <source>"),
    "no source in 2": (xliff2('<unit id="1"><segment/></unit>'), "line 2: .*no <source>"),
    "deep codes": (xliff1(unit('<g id="1">' * 1500 + "a" + "</g>" * 1500)), "line 4: .*nest too deeply"),
    "damaged rating": (
        xliff1(unit("a", more='<mqm:rating state="superb"/>'), 'xmlns:mqm="urn:mqmkit:1"'),
        "line 4: .*damaged.*superb",
    ),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_input_gets_one_line(tmp_path, case):
    content, message = BAD[case]
    with pytest.raises(InputError, match=message) as caught:
        list(BY_NAME["xliff"].read(InputFile("job.xlf", saved(tmp_path, content)), ReadOptions(), print))
    assert str(caught.value).startswith("job.xlf, line ")
    assert "\n" not in str(caught.value)


def test_no_other_file_is_read(tmp_path):
    secret = saved(tmp_path, "a secret, and no DTD <", "secret.txt").as_uri()
    assert texts(read(saved(tmp_path, with_doctype(f'SYSTEM "{secret}"', GOOD)))) == [("Size", "Größe")]
    for doctype, source in (
        (f'[<!ENTITY s SYSTEM "{secret}">]', "&s;"),
        (f'[<!ENTITY % s SYSTEM "{secret}">%s;]', "a"),
    ):
        with pytest.raises(InputError, match="declares entities") as caught:
            read(saved(tmp_path, with_doctype(doctype, xliff1(unit(source)))))
        assert "secret" not in str(caught.value)


CAPPED = """
import resource, sys
from pathlib import Path
from mqmkit.core.errors import InputError
from mqmkit.formats.base import InputFile, ReadOptions
from mqmkit.formats.xml.reading import read

used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 60_000_000,) * 2)
for name in sys.argv[1:]:
    try:
        print(sum(1 for _ in read(InputFile("job.xlf", Path(name)), ReadOptions(), print)))
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
def test_with_60_mb_to_spare_bombs_are_refused_and_a_large_file_is_read(tmp_path):
    contents = [BAD[case][0] for case in ("bomb", "bomb in an attribute", "wide bomb", "cut off")]
    contents.append(xliff1(unit("word " * 14_000_000)))
    contents.append(xliff1(f"<group>{unit('a', 'b', more='<note>c</note>' * 5)}</group>" * 60_000))
    paths = [saved(tmp_path, content, str(number)) for number, content in enumerate(contents)]
    lines = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, check=True).stdout.splitlines()
    expected = [b"declares entities"] * 3 + [b"ends too early", b"is over 16 MB", b"60000"]
    assert [part in line for part, line in zip(expected, lines, strict=True)] == [True] * 6, lines
