"""Build every scene, so that several Blenders can start from the same files."""

from pathlib import Path

from ..exercise.stage import Stage


def run(folder: str, own: dict[str, str]) -> None:
    stage = Stage(Path(folder), Path.cwd(), own)
    for scene in (*stage.scenes, *stage.spare_scenes):
        stage.build(scene)
