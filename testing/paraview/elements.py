"""Linear finite elements and first-order upwinding in SciPy, to check fields on meshes."""

import numpy as np
import scipy.sparse as sparse
from domains import measures, simplices, sizes
from meshes import points_of
from scipy.sparse.linalg import spsolve


def conduction(mesh, conductivity, anisotropy, heating, decay, held):
    """Solves -div(k A grad T) = heating - decay T on simplices, with k on cells and the rest on points.
    `held` is NaN where T is free. The rest of the boundary insulates."""
    cells = simplices(mesh)
    count = cells.shape[1]
    corners = points_of(mesh)[cells][..., : count - 1]
    slopes = np.linalg.inv(np.concatenate([corners, np.ones((*cells.shape, 1))], 2))[:, :-1]
    local = np.einsum(
        "c,a,cai,caj->cij", conductivity * measures(corners), anisotropy[: count - 1], slopes, slopes
    )
    rows, columns = np.repeat(cells, count, 1).ravel(), np.tile(cells, count).ravel()
    matrix = sparse.csr_matrix((local.ravel(), (rows, columns))) + sparse.diags(decay * sizes(mesh))
    found, free = np.nan_to_num(held), np.isnan(held)
    found[free] = spsolve(matrix[free][:, free].tocsc(), (heating * sizes(mesh) - matrix @ found)[free])
    return found


def upwinded(mesh, on_cells, start, stream, duration):
    """Carries `start` over flat triangles, or their median dual, in the longest stable steps, which smear
    least. The velocity is (d/dy, -d/dx) of `stream`, and the boundary is closed."""
    points, cells = points_of(mesh)[:, :2], simplices(mesh).copy()
    is_clockwise = np.linalg.det(points[cells[:, 1:]] - points[cells[:, :1]]) < 0
    cells[is_clockwise] = cells[is_clockwise, ::-1]
    tails, heads = cells.ravel(), np.roll(cells, -1, 1).ravel()
    if on_cells:
        owners = {edge: n // 3 for n, edge in enumerate(zip(tails, heads, strict=True))}
        sources = np.arange(tails.size) // 3
        targets = [
            owners.get(edge, n) for n, edge in zip(sources, zip(heads, tails, strict=True), strict=True)
        ]
        flows = np.maximum(stream(*points[heads].T) - stream(*points[tails].T), 0)
    else:
        middles, centroids = (points[tails] + points[heads]) / 2, np.repeat(points[cells].mean(1), 3, 0)
        sources, targets, flows = tails, heads, stream(*centroids.T) - stream(*middles.T)
    passing = sparse.csr_matrix((flows, (targets, sources)), shape=(start.size,) * 2)
    passing = (passing if on_cells else passing - passing.T).maximum(0)
    rates = sparse.diags(1 / sizes(mesh, on_cells)) @ (passing - sparse.diags(passing.sum(0).A1))
    steps = int(np.ceil(-duration * rates.diagonal().min()))
    for _ in range(steps):
        start = start + duration / steps * (rates @ start)
    return start
