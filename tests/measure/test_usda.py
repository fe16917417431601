import pytest

from witness.core.errors import UsageError
from witness.measure.usda import read_meshes

NESTED = """#usda 1.0

def Mesh "Parent" (
    active = true
)
{
    int[] faceVertexCounts = [3]
    int[] faceVertexIndices = [0, 1, 2]
    point3f[] points = [(0, 0, 0), (1, 0, 0), (0, -2.5e-1, 0)]

    def Mesh "Child"
    {
        int[] faceVertexCounts = [4]
        int[] faceVertexIndices = [0, 1, 2, 3]
        point3f[] points = [(0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]
        uniform token subdivisionScheme = "none"
    }
}

def Mesh "Empty"
{
}
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_mesh_has_its_own_attributes_when_one_is_inside_another(tmp_path, newline):
    path = tmp_path / "nested.usda"
    path.write_text(NESTED, newline=newline)
    meshes = read_meshes(path)
    assert [(mesh.name, mesh.arrays.counts, mesh.scheme) for mesh in meshes] == [
        ("Parent", (3, 3, 1), "catmullClark"),
        ("Child", (4, 4, 1), "none"),
        ("Empty", (0, 0, 0), "catmullClark"),
    ]
    assert meshes[0].arrays.positions[2].tolist() == [0, -0.25, 0]


def test_a_binary_file_is_refused(tmp_path):
    path = tmp_path / "crate.usdc"
    path.write_bytes(b"PXR-USDC\0\xff")
    with pytest.raises(UsageError, match="not a USD text file"):
        read_meshes(path)
