import pytest

from mqmkit.core.errors import InputError
from mqmkit.core.kinds import severity_for, type_for
from mqmkit.core.profile_xml import parse_profile, profile_hash, profile_to_xml, shipped, shipped_names


def test_an_old_catalog_gets_the_defaults():
    profile = parse_profile(b'<issues><issue type="A" level="7" id="3" description="d"/></issues>', "dir/old.xml")
    assert profile.name == "old"
    assert profile.severities == {"minor": 1, "major": 5, "critical": 25}
    assert (profile.types["A"].weight, profile.types["A"].threshold, profile.types["A"].description) == (1, 0, "d")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_windows_saves_it(encoding):
    xml = '<Issues Severity-Schwer="7">\r\n<Issue Type="Maß" Weight=" 2 "/></Issues>'
    profile = parse_profile(xml.encode(encoding))
    assert (profile.severities, profile.types["Maß"].weight) == ({"schwer": 7}, 2)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('<issue type="A" weight="heavy"/>', "not a number"),
        ('<issue type="A" weight="0,5"/>', "like 2 or 0.5"),
        ('<issue type="A" weight="-1"/>', "not a number"),
        ('<issue type="A" weight="nan"/>', "not a number"),
        ('<issue type="A" probability="101"/>', "0 to 100"),
        ('<issue type="A" wieght="2"/>', "did you mean weight"),
        ('<issue type="A" penalty-huge="2"/>', "no severity huge"),
        ('<issue type="A" its="nonsense"/>', "no ITS issue type"),
        ('<issue type="A"/><issue type="a"/>', "twice"),
        ("<issue/>", "type="),
        ('<issue type="A"', "not well-formed"),
        ('<issue type="A">' * 17 + "</issue>" * 17, "16 levels"),
        ("".join(f'<issue type="T{n}"/>' for n in range(2001)), "2,000 types"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named_with_its_line(body, message):
    with pytest.raises(InputError, match=f"^p.xml, line 2: .*{message}"):
        parse_profile(f"<issues>\n{body}</issues>", "p.xml")


def test_no_entity_is_expanded():
    with pytest.raises(InputError, match="DOCTYPE"):
        parse_profile('<!DOCTYPE issues [<!ENTITY a "b">]><issues><issue type="&a;"/></issues>')


@pytest.mark.parametrize("name", shipped_names())
def test_written_xml_reads_back_the_same(name):
    profile = shipped(name)
    again = parse_profile(profile_to_xml(profile))
    assert (again.root, again.severities, again.pass_rule) == (profile.root, profile.severities, profile.pass_rule)
    assert profile_hash(again) == profile_hash(profile)


def test_types_are_found_by_name_even_with_a_slash_in_it():
    core = shipped("core")
    assert core.find("mistranslation").path == "Accuracy/Mistranslation"
    assert core.find("link/CROSS-reference").path == "Design and markup/Link/cross-reference"
    assert [node.name for node in core.lineage("Design and markup/Link/cross-reference")][1] == "Link/cross-reference"
    assert core.find("cross-reference") is None


def test_an_ambiguous_name_is_refused():
    profile = parse_profile(
        '<issues><issue type="A"><issue type="X"/></issue><issue type="B"><issue type="X"/></issue></issues>'
    )
    with pytest.raises(InputError, match="A/X or B/X"):
        profile.find("x")


def test_an_added_type_inherits_from_its_parent():
    profile = parse_profile('<issues><issue type="A" weight="2"/><issue type="Z"/></issues>')
    grown, node = profile.with_type("a/New")
    assert (node.path, node.weight, list(grown.types)) == ("A/New", 2, ["A", "A/New", "Z"])


def test_kinds_land_by_its_then_by_name_then_on_other():
    profile = parse_profile(
        '<issues severity-low="1" severity-mid="3" severity-high="9" severity-none="0">'
        '<issue type="Figures" its="numbers"/><issue type="Omission"/></issues>'
    )
    assert [type_for(profile, kind) for kind in ("numbers", "omission", "markup")] == ["Figures", "Omission", "Other"]
    assert [severity_for(profile, name) for name in ("minor", "major", "critical")] == ["low", "mid", "high"]
