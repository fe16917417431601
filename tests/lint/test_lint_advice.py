"""Advice against the record: what it names exists where it is advised, and is not deprecated there."""

import re
from collections import defaultdict
from functools import cache

from lint_support import lint
from support import NEWEST_VERSION

from witness.analysis.trace import FailedLookup
from witness.api_record import record, replacements
from witness.api_record.masks import EVERY, mask_of, spans
from witness.lint.explain import explain
from witness.lint.rules import all_rules
from witness.search.query import describe

WORD = re.compile(r"(?<![\w.])\.?(?:\w+\.)*(\w+_\w+|[A-Z][a-z]+[A-Z]\w+)")
# Names of a mesh's attributes, which the record does not hold, and those of the advice's own variables and of Python.
NOT_THE_APIS = re.compile(
    r"(crease|bevel_weight|freestyle)_(edge|vert|face)|AgX|uv_layer|base_package|blender_manifest|__\w+__"
)


@cache
def usable():
    """Each word of the record, with the releases on which something of that name is there and not deprecated."""
    words = defaultdict(int)
    for name in record.names():
        space = record.namespace(name)
        words[name.rpartition(".")[2]] |= space.mask
        for form in (form for forms in space.members.values() for form in forms if "d" not in form.flags):
            for word in (form.name, *record.parameters(form.signature)):
                words[word] |= form.mask
        for key in space.enums:
            for item, mask in record.items(name, key).items():
                words[item] |= mask
    return words


def unusable(advice, unqualified):
    """A clause is about the versions that it names; one that names none is about `unqualified`."""
    faults, since = {}, None
    for clause in re.split(r"[;.] |, and (?=.* (?:from|before)\b)| and (?=\S+ before)", advice):
        if found := re.search(r"(?i)from (\d\.\d) to (\d\.\d)", clause):
            versions = mask_of(f"{found[1]}-{found[2]}")
        elif found := re.search(r"(?i)from (\d\.\d)", clause):
            versions = since = mask_of(f">={found[1]}")
        elif found := re.search(r"(?i)before (\d\.\d)", clause):
            versions = mask_of(f"<{found[1]}")
        elif since and re.search(r"(?i)\bbefore\b", clause):
            versions = EVERY & ~since
        else:
            versions = since or unqualified
        for word in WORD.findall(re.sub(r"'\w+' in ", "", clause)):  # To test for a name is not to use it.
            if not NOT_THE_APIS.fullmatch(word) and (lacking := versions & ~usable()[word]):
                faults[word] = spans(lacking)
    return faults


def test_the_check_sees_what_is_gone_too_new_or_deprecated():
    assert unusable("Use bone_group.", EVERY) == {"bone_group": f"4.2-{NEWEST_VERSION}"}
    assert unusable("From 4.4, use uv_select_vert; before, action_slot.", 0).keys() == {"uv_select_vert", "action_slot"}
    assert unusable("From 5.0, assign scene.compositing_node_group.", 0) == {
        "compositing_node_group": spans(mask_of(">=5.3"))
    }


def test_the_tables_advice():
    faults = {}
    for entry in replacements.entries():
        lacking = EVERY
        for name in (*entry.names, *entry.renamed):
            lacking &= ~describe(name)[0].mask
        faults[entry.write] = unusable(entry.write, lacking)
    assert {advice: words for advice, words in faults.items() if words} == {}


def test_the_rules_advice():
    found = [each for rule in all_rules().values() if rule.check for each in lint(rule.bad).findings]
    faults = {each.replacement: unusable(each.replacement, each.mask) for each in found if not each.subject}
    assert len(faults) > 20
    assert {advice: words for advice, words in faults.items() if words} == {}


def test_another_spelling_is_not_deprecated():
    others = [(each.key.owner, each.other) for listed in replacements.by_name().values() for each in listed]
    assert [(owner, other) for owner, other in others if record.deprecation(owner, other)] == []


def test_the_advice_that_is_worked_out_for_each_member_that_came_or_went():
    faults, advised = [], 0
    for owner in record.names():
        for name in record.namespace(owner).members:
            known = record.mask_of_members(record.members(owner, name))
            if not (fails := record.exists(owner) & ~known) or replacements.find(owner, "", name):
                continue
            advice = explain(FailedLookup("attribute", None, owner, "", name, known, "", fails=fails)).replacement
            if found := re.match(r"(\S+) ha(?:s|ve) (\w+)\.", advice):
                forms = [each for each in record.members(owner, found[2]) if "d" not in each.flags]
                faults += [(owner, name, advice)] * bool(mask_of(found[1]) & ~record.mask_of_members(forms))
            elif found := re.match(r'On .* a socket: inputs\["(.*)"\]', advice):
                faults += [(owner, name, advice)] * bool(fails & ~record.items(owner, "inputs").get(found[1], 0))
            advised += bool(found)
    assert advised > 100
    assert faults == []


def test_a_name_that_is_gone_is_not_answered_with_another_that_is():
    (finding,) = lint("import bpy\nbpy.context.active_pose_bone.bone_group_index").findings
    assert "collections" in finding.replacement
    assert "bone_group" not in finding.replacement


def test_of_several_types_that_lack_a_name_the_one_that_had_it_gives_the_advice():
    (finding,) = lint("import bpy\nbpy.context.object.data.cycles.cast_shadow").findings
    assert "CyclesLightSettings" in finding.message and "use_shadow" in finding.replacement
