"""A real `UILayout` with no window, and a note of the buttons, settings and lists that were put into it."""

import inspect
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import bpy

from .patching import Answer, call_as_caller, override

_HOST = "WITNESS_MT_exercise"
# What a panel's `self` has that a menu's lacks.
_PANEL_MEMBERS = {"is_popover": False, "text": "", "custom_data": None, "use_pin": False}
_SUB_LAYOUTS = ("row", "column", "box", "split", "column_flow", "grid_flow", "menu_pie")
_ENTRIES = (
    "label",
    "menu",
    "popover",
    "prop_enum",
    "prop_search",
    "prop_menu_enum",
    "operator_enum",
    "operator_menu_enum",
)


@dataclass
class Drawn:
    """`buttons` are each operator with its arguments as JSON. The others are each a struct and a property's name."""

    buttons: list[tuple[str, str]] = field(default_factory=list)
    settings: list[tuple[Any, str]] = field(default_factory=list)
    lists: list[tuple[Any, str]] = field(default_factory=list)


class Layouts:
    """With `notes_all`, `shown` gathers each button, setting and label that is drawn, and whether it is enabled."""

    def __init__(self, notes_all: bool) -> None:
        self.shown: dict[str, set[str]] = {}
        self._entries: list[tuple[Any, Any]] = []
        self._parents: dict[int, Any] = {}
        self._notes_all = notes_all
        self._drawing: list[Callable[[Any], object]] = []
        self._drawn = Drawn()
        self._buttons: list[tuple[str, Any]] = []
        drawing = self._drawing

        # Blender calls a menu's draw as it does a panel's: with the file read-only.
        def draw(menu: Any, context: Any) -> None:
            drawing[-1](menu)

        bpy.utils.register_class(type(_HOST, (bpy.types.Menu,), {"bl_label": "", "draw": draw}))
        templates = [each.identifier for each in bpy.types.UILayout.bl_rna.functions if "template_" in each.identifier]
        more = (*_SUB_LAYOUTS, *_ENTRIES) if notes_all else ()
        override(bpy.types.UILayout, {name: self._noting(name) for name in ("operator", "prop", *templates, *more)})
        override(bpy.types.UILayout, {"panel": _sub_panel, "panel_prop": _sub_panel})
        declared = {name: _declared(name) for name in ("bl_idname", "bl_label", "bl_description", "bl_options")}
        members = {name: _constant(value) for name, value in _PANEL_MEMBERS.items()}
        override(bpy.types.Panel, declared | members)
        for struct_type in (bpy.types.Menu, bpy.types.Header):
            override(struct_type, declared)

    def draw(self, function: Callable[[Any], object]) -> Drawn:
        """Call `function` with a menu that is being drawn. What it raises goes to `sys.excepthook`."""
        self._drawn, self._buttons, self._entries, self._parents = Drawn(), [], [], {}
        self._drawing.append(function)
        try:
            # Ending the popover would show it, and crash.
            bpy.context.window_manager.popover_begin__internal().layout.menu_contents(_HOST)
        finally:
            self._drawing.pop()
        self._drawn.buttons = [(name, arguments_of(button)) for name, button in self._buttons if button is not None]
        for layout, call in self._entries:  # Only now, since a row is often disabled after it is filled.
            self.shown.setdefault(_entry(*call), set()).add("enabled" if self._is_enabled(layout) else "greyed out")
        return self._drawn

    def _is_enabled(self, layout: Any) -> bool:
        parent = self._parents.get(layout.as_pointer())
        return bool(layout.enabled and layout.active and (parent is None or self._is_enabled(parent)))

    def _noting(self, name: str) -> Answer:
        def answer(layout: Any, real: Callable[[], Any]) -> Any:
            def call(*arguments: Any, **keywords: Any) -> Any:
                returned = call_as_caller(f"UILayout.{name}", real(), arguments, keywords)
                if name in _SUB_LAYOUTS:
                    self._parents[returned.as_pointer()] = layout
                elif self._notes_all:
                    self._entries.append((layout, (name, tuple(map(_described, arguments)), keywords, returned)))
                if name == "operator" and arguments:
                    self._buttons.append((operator_name(arguments[0]), returned))
                elif name == "prop" and len(arguments) > 1:
                    self._drawn.settings.append((arguments[0], arguments[1]))
                elif name == "template_list" and len(arguments) > 3:
                    self._drawn.lists.append((arguments[2], arguments[3]))
                return returned

            return call

        return answer


def instance(cls: Any, menu: Any) -> Any:
    """A true instance of a panel's, header's or menu's class, around the menu that is being drawn."""
    made = cls.__new__(cls, menu)
    initialise: Any = cls.__init__
    if bpy.app.version >= (4, 4):
        initialise(made, menu)
    elif inspect.isfunction(initialise):
        initialise(made)
    return made


def guarded(function: Callable[..., object], *arguments: Any) -> None:
    """Go on after an exception, as Blender does between a panel's header and its body."""
    try:
        function(*arguments)
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)


def operator_name(idname: str) -> str:
    module, separator, name = idname.partition("_OT_")
    return f"{module.lower()}.{name}" if separator and "." not in idname else idname


def arguments_of(properties: Any) -> str:
    """What a button or a key sets, as JSON."""
    values = {}
    for each in properties.bl_rna.properties:
        if each.type not in ("POINTER", "COLLECTION") and properties.is_property_set(each.identifier):
            value = getattr(properties, each.identifier)
            values[each.identifier] = sorted(value) if isinstance(value, set) else value
    return json.dumps(values, default=list, sort_keys=True)


def _described(argument: Any) -> str:
    return type(argument).__name__ if isinstance(argument, bpy.types.bpy_struct) else str(argument)


def _entry(method: str, arguments: tuple[Any, ...], keywords: dict[str, Any], returned: Any) -> str:
    """As in: button "Crop" for uv.crop(margin=2)."""
    target = ".".join(arguments)
    if method == "operator" and returned is not None:
        given = ", ".join(f"{name}={value!r}" for name, value in json.loads(arguments_of(returned)).items())
        target = f"{operator_name(target)}({given})"
    word, text = {"operator": "button", "prop": "setting"}.get(method, method), keywords.get("text")
    return " for ".join(filter(None, (f'{word} "{text}"' if text else word, target)))


def _sub_panel(layout: Any, real: Callable[[], Any]) -> Any:
    """Blender checks the arguments, and then refuses to put a panel in a menu. It is drawn open."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return call_as_caller("UILayout.panel", real(), arguments, keywords)
        except RuntimeError as error:
            if "can not be used in this context" not in str(error).replace("cannot", "can not"):
                raise
        return layout.row(), layout.column()

    return call


def _declared(name: str) -> Answer:
    def answer(struct: Any, real: Callable[[], Any]) -> Any:
        return getattr(type(struct), name, type(struct).__name__ if name == "bl_idname" else None) or real()

    return answer


def _constant(value: Any) -> Answer:
    return lambda struct, real: value
