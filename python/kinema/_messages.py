"""The filters' messages speak of ParaView. This puts them in Python's terms."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ._proxies import Proxy

IN_PYVISTA = {
    "Calculator": "mesh['name'] = values",
    "Cell Centers": "mesh.cell_centers()",
    "Cell Data To Point Data": "mesh.cell_data_to_point_data()",
    "Clip": "mesh.clip_box(bounds, invert=False)",
    "Delaunay 2D": "points.delaunay_2d()",
    "Delaunay 3D": "points.delaunay_3d()",
    "Extract Block": "blocks['name']",
    "Extract Subset": "mesh.extract_subset(extent)",
    "Extract Surface": "mesh.extract_surface()",
    "Feature Edges": "mesh.extract_feature_edges()",
    "Force Time": "reader.read(), for one time step",
    "Merge Blocks": "blocks.combine()",
    "Remove Divergence": "mesh.kinema.remove_divergence()",
    "Resample To Image": "pyvista.ImageData(dimensions=..., spacing=..., origin=...).sample(mesh)",
    "Table To Points": "pyvista.PolyData(points)",
    "Temporal Shift Scale": "a dict of the datasets by their new times",
    "Triangulate": "mesh.triangulate()",
}


def messages_in(output: Any, name: str, proxy: Proxy) -> Iterator[str]:
    """The lines of the field data of this name."""
    array = output.GetFieldData().GetAbstractArray(name) if output is not None else None
    text = array.GetValue(0) if array is not None else ""
    keywords = {setting.name: setting.keyword for setting in proxy.properties.values()}
    for line in (text if isinstance(text, str) else text.decode(errors="replace")).splitlines():
        # What is in quotes is the user's own.
        line = re.sub(r"(?<!\w)'[^']*'|\"[^\"]*\"|\w+", lambda word: keywords.get(word[0], word[0]), line)
        yield line + "".join(
            f" In PyVista, {name} is {call}." for name, call in IN_PYVISTA.items() if name in line
        )
