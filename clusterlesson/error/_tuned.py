"""The default method: compiled loops on threads, over pieces that never copy much of X."""

from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from .._jit import read_only
from .._threads import cut, thread_map
from ._kernels import add_narrow, add_sparse, add_wide
from ._shortlist import add_shortlisted, sketch

_NARROW = 24  # rows with fewer features than this cannot fill the vector lanes themselves
_FEW = 10  # with more centres than this, it pays to rule most of them out first
_PIECE_WORK = 1 << 20  # subtractions that make a piece worth handing to another thread
_MOST_PIECES = 32
_BLOCK_VALUES = 1 << 17  # how much of X a thread converts to float64 at a time


def set_totals(X: Any, centers: np.ndarray, codes: np.ndarray, n_sets: int) -> np.ndarray:
    """Each set's error; infinite if one of its rows is not finite."""
    n, centers = X.shape[0], read_only(centers)
    is_sparse = sparse.issparse(X)
    values = X.nnz + n if is_sparse else X.size
    n_pieces = min(_MOST_PIECES, values * len(centers) // _PIECE_WORK, (1 << 20) // n_sets)
    block_rows = max(4, _BLOCK_VALUES * n // values)
    if not is_sparse and X.dtype == np.float64 and X.flags.c_contiguous:
        block_rows = n  # nothing to convert
    squares = np.einsum("ij,ij->i", centers, centers) if is_sparse else None
    add_dense = add_narrow if X.shape[1] < _NARROW else add_wide
    if add_dense is add_wide and len(centers) > _FEW and not is_sparse:
        add_dense = partial(add_shortlisted, *sketch(centers))

    def total(piece: slice) -> np.ndarray:
        totals = np.zeros(n_sets)
        for start in range(piece.start, piece.stop, block_rows):
            rows = slice(start, min(start + block_rows, piece.stop))
            block, sets = X[rows], read_only(codes[rows])
            if is_sparse:
                block.sum_duplicates()  # sorts the indices of this copy too
                data = block.data.astype(np.float64, copy=False)
                add_sparse(data, block.indices, block.indptr, centers, squares, sets, totals)
            else:
                add_dense(read_only(block, np.float64), centers, sets, totals)
        return totals

    return np.sum(thread_map(total, cut(n, -(-n // max(n_pieces, 1)))), axis=0)
