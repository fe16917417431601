"""Small changes to the statements of an add-on that write to the file or to disk. Each keeps the line numbers."""

import ast
import copy
import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

KINDS = ("constant", "sign", "drop", "swap")
_WRITING_CALL = re.compile(
    r"(bpy|bmesh)\.ops\..*|.*\.(write\w*|dump|save\w*|new|remove|add|clear|move|link|unlink|foreach_set|from_pydata"
    r"|keyframe_insert|driver_\w+|shape_key_\w+|select_set|hide_set|to_mesh|transform|Set[A-Z]\w+)"
)
_NOT_IN_THE_FILE = re.compile(r"(self|cls)\.\w+$|(self\.)?(layout|row|col|box)\b")
_OPPOSITES: dict[type, type] = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}


@dataclass(frozen=True)
class Mutant:
    file: str
    statement: ast.stmt
    kind: str
    code: str

    @property
    def name(self) -> str:
        return f"{self.file}:{self.statement.lineno} {self.kind}"


def mutants_of(folder: Path, chance: random.Random) -> list[Mutant]:
    """One of each kind that a statement allows."""
    found = []
    for file in sorted(folder.rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr) and _writes(node):
                changes = list(_changes(node))
                for kind in KINDS:
                    if codes := [code for each, code in changes if each == kind and code != ast.unparse(node)]:
                        found.append(Mutant(file.relative_to(folder).as_posix(), node, kind, chance.choice(codes)))
    return found


def plant(folder: Path, mutants: Iterable[Mutant]) -> None:
    for mutant in mutants:
        file, node = folder / mutant.file, mutant.statement
        lines = file.read_bytes().splitlines(keepends=True)
        first, last = node.lineno - 1, node.end_lineno or node.lineno
        line = lines[first][: node.col_offset] + mutant.code.encode() + lines[last - 1][node.end_col_offset :]
        lines[first:last] = [line, *[b"\n"] * (last - first - 1)]
        file.write_bytes(b"".join(lines))


def _writes(node: ast.Assign | ast.AugAssign | ast.Expr) -> bool:
    """By its look: it sets an attribute or an element of one, or makes one of the calls that change or save data."""
    if isinstance(node.value, ast.Call) and _WRITING_CALL.fullmatch(ast.unparse(node.value.func)):
        return True
    if isinstance(node, ast.Expr):
        return False
    target = node.targets[0] if isinstance(node, ast.Assign) else node.target
    target = target.value if isinstance(target, ast.Subscript) else target
    return isinstance(target, ast.Attribute) and not _NOT_IN_THE_FILE.match(ast.unparse(target))


def _changes(statement: ast.stmt) -> Iterator[tuple[str, str]]:
    """Only those that may well run without raising: no text is changed, and no name is left undefined."""
    if not (isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name | ast.Tuple)):
        yield "drop", "pass"
    for index in range(len(list(ast.walk(statement)))):
        changed = copy.deepcopy(statement)
        if kind := _change(list(ast.walk(changed))[index]):
            yield kind, ast.unparse(changed)


def _change(node: ast.AST) -> str:
    match node:
        case ast.Constant(value=bool(value)):
            node.value = not value
            return "constant"
        case ast.Constant(value=int(value) | float(value)):
            node.value = value + (1 if isinstance(value, int) else 0.1)
            return "constant"
        case ast.BinOp(op=operator) | ast.AugAssign(op=operator) if type(operator) in _OPPOSITES:
            if not any(isinstance(getattr(each, "value", None), str) for each in ast.walk(node)):
                node.op = _OPPOSITES[type(operator)]()
                return "sign"
        case ast.UnaryOp(op=ast.USub()):
            node.op = ast.UAdd()
            return "sign"
        case ast.Call(args=parts) | ast.Tuple(elts=parts, ctx=ast.Load()) | ast.List(elts=parts, ctx=ast.Load()):
            if len(parts) > 1 and type(parts[-1]) is type(parts[-2]):
                parts[-2:] = parts[-1], parts[-2]
                return "swap"
    return ""
