"""Setting a sculpt automasking option, which moves into a struct of its own in 5.2."""

from typing import Any


def set_automasking(owner: Any, name: str, value: bool | int | float) -> None:
    """`owner` is a sculpt Brush or `tool_settings.sculpt`. `name` is as up to 5.1: `automasking_cavity_factor`."""
    settings = automasking_of(owner)
    # The switches keep their names, `use_automasking_...`. The numbers lose their prefix.
    setattr(settings, name if settings is owner else name.removeprefix("automasking_"), value)


def automasking_of(owner: Any) -> Any:
    """What holds the automasking switches of a brush, or of `tool_settings.sculpt`."""
    return getattr(owner, "mesh_automasking_settings", owner)
