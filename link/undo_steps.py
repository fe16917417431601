"""Adding and removing steps of Blender's undo history, without pushing the person's oldest ones out."""

import contextlib
from collections.abc import Iterator

import bpy

SPARE = "Before the Assistant's Code"
RUN = "Assistant's Code"
_MOST_STEPS = 256  # That Blender allows.


def push_run() -> None:
    bpy.ops.ed.undo_push(message=RUN)


def push_spare() -> None:
    """A step that is dropped again soon, and so goes beyond the limits of the preferences."""
    with unlimited():
        bpy.ops.ed.undo_push(message=SPARE)


def unlimited() -> contextlib.AbstractContextManager[None]:
    return _limits(_MOST_STEPS)


def drop_spare() -> None:
    """Forget the current step, if it is a spare one, and all that could be redone. The scene stays as it is.

    After an operator with UNDO_GROUPED, Blender removes a current step of the same name and pushes a new one. With a
    limit of no steps it does only the first.
    """
    with _limits(0):
        bpy.ops.witness_link.drop_step("EXEC_DEFAULT", True)


def drop_redo() -> None:
    push_spare()
    drop_spare()


@contextlib.contextmanager
def _limits(steps: int) -> Iterator[None]:
    preferences = bpy.context.preferences
    edit = preferences.edit
    before = edit.undo_steps, edit.undo_memory_limit, preferences.is_dirty
    edit.undo_steps, edit.undo_memory_limit = steps, 0
    try:
        yield
    finally:
        edit.undo_steps, edit.undo_memory_limit, preferences.is_dirty = before
