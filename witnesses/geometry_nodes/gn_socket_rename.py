from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np

from ...core import ByVersion, Falsifier, Gate, Param, Readings, Witness
from ...idioms.evaluated_mesh import evaluated_mesh
from ...idioms.foreach import read_positions
from ...idioms.socket_by_name import socket_by_name
from ...measure.triangles import Triangles
from ...modeling import scenery
from ...modeling.node_graph import GeometryGraph
from ...modeling.studio import Shot
from ...modeling.subjects.gauge_tree import PITCH, battery_case, gauge

PLATES = 10
WIDTHS = (1.1, 1.6)
LEGACY_IDS = {"A": "A_INT", "B": "B_INT", "Min": "Min_001", "Max": "Max_001"}


class GnSocketRename(Witness):
    """Compare and Random Value lose identifiers such as `A_INT` in 5.2; a name finds the socket on every version.

    Up to 5.1 these nodes carry a set of sockets for each data type, with the same names and all but one set
    disabled. A link into a disabled socket raises nothing and does nothing. From 5.2 only the set in use
    exists, so identifiers and indices both change. Look by name, among the sockets that are enabled.
    """

    tags = ("geometry-nodes", "data")
    still = "A battery gauge of ten numbered plates of random widths, the lower ones lit green."
    level = Param(6, min=1, max=PLATES, help="How many plates are lit")
    seed = Param(0, min=0, max=10000, help="Seed of the plates' widths")

    found = Gate("Each socket is found", watches=KeyError)
    identifiers = Gate(
        "The identifiers are those of this version",
        equals=ByVersion({"<5.2": list(LEGACY_IDS.values()), ">=5.2": list(LEGACY_IDS)}),
        sentinel=True,
    )
    not_a_key = Gate('inputs["A_INT"] raises, even where that identifier is in use', raises=KeyError, sentinel=True)
    lit = Gate("Compare lights exactly the plates below the level")
    widths = Gate("Random Value keeps each width in its range", between=WIDTHS)

    legacy_ids = Falsifier("Look for the identifiers of 5.1", trips=found, versions=">=5.2")
    new_ids = Falsifier("Look for the identifiers of 5.2", trips=lit, versions="<5.2")
    first_of_name = Falsifier("Take the first socket of that name, enabled or not", trips=lit, versions="<5.2")
    other_indices = Falsifier(
        "Wire the range at the indices of the other side of 5.2",
        trips=widths,
        sides={
            "<5.2": "Wire Random Value's range at `inputs[0]` and `inputs[1]`",
            ">=5.2": "Wire Random Value's range at `inputs[2]` and `inputs[3]`",
        },
    )

    def find(self, node: Any, name: str) -> Any:
        if self.legacy_ids or self.new_ids:
            return {socket.identifier: socket for socket in node.inputs}[LEGACY_IDS[name] if self.legacy_ids else name]
        if self.first_of_name:
            return next(socket for socket in node.inputs if socket.name == name)
        return socket_by_name(node.inputs, name)

    def stage(self) -> tuple[Any, ...]:
        graph = GeometryGraph("Gauge")
        compare = graph.add("FunctionNodeCompare", data_type="INT", operation="LESS_THAN")
        random = graph.add("FunctionNodeRandomValue", {"Seed": self.seed}, data_type="FLOAT")
        with self.found.watching():
            sockets = [self.find(compare, "A"), self.find(compare, "B")]
            sockets += [self.find(random, "Min"), self.find(random, "Max")]
        a, b, least, most = sockets
        if self.other_indices:
            least, most = random.inputs[2:4] if self.on(">=5.2") else random.inputs[0:2]
        graph.feed(a, graph.add("GeometryNodeInputIndex"))
        graph.feed(b, self.level)
        graph.feed(least, graph.input("Narrowest", "NodeSocketFloat", WIDTHS[0]))
        graph.feed(most, graph.input("Widest", "NodeSocketFloat", WIDTHS[1]))
        column = gauge(graph, PLATES, is_lit=compare, width=socket_by_name(random.outputs, "Value"))
        return column, compare, random

    def measure(self, staged: tuple[Any, ...]) -> Readings:
        column, compare, random = staged
        in_use = [socket for node in (compare, random) for socket in node.inputs if socket.enabled]
        yield self.identifiers.of([socket.identifier for socket in in_use if socket.name in LEGACY_IDS])
        with self.not_a_key.watching():
            _ = compare.inputs["A_INT"]

        with evaluated_mesh(column) as mesh:
            triangles, plates = Triangles.of(mesh), read_positions(mesh).reshape(-1, 8, 3)
        lit_plates = np.round(triangles.positions[triangles.materials == "Lit"][..., 2] / PITCH).astype(int)
        yield self.lit.of(np.unique(lit_plates).tolist(), expected=list(range(self.level)))
        yield self.widths.of(np.ptp(plates[..., 0], axis=1))

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        bpy.data.objects["Gauge"].modifiers.new("Bevel", "BEVEL").width = 0.02
        battery_case(PLATES, WIDTHS[1])
        scenery.placard(f"Index < {self.level}", (2.0, -0.25, PITCH * self.level / 2), 0.34)
        return Shot(azimuth=-8, elevation=10)
