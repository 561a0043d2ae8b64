"""A truncated SVD that works on the shorter side of the matrix.

Like scikit-learn's, it multiplies a random block of vectors by the matrix again and again, until
they span the top singular vectors. The block must be re-spread between products, which is the
costly part; here that happens only on the short side: thousands of documents, not tens of
thousands of terms.
"""

import warnings
from typing import Any

import numpy as np
from scipy import linalg, sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data

from .._checks import whole_number
from .._threads import cut, thread_map

_SPARE = 10  # extra vectors, which sharpen the last components
_WIDTH = 32  # vectors in each sparse product, so that the rows it jumps between stay in the cache


def _product(matrices: list[Any], block: np.ndarray) -> np.ndarray:
    """matrices[-1] @ ... @ matrices[0] @ block, a few columns to a thread."""
    result = np.empty((matrices[-1].shape[0], block.shape[1]))

    def fill(columns: slice) -> None:
        part = block[:, columns]
        for matrix in matrices:
            part = matrix @ part
        result[:, columns] = part

    thread_map(fill, cut(block.shape[1], _WIDTH))
    return result


class ShortSideSVD(TruncatedSVD):
    """`TruncatedSVD` with a faster fit, which keeps no more components than the matrix has."""

    def __init__(self, n_components: int = 2, *, n_iter: int = 5, random_state: Any = None) -> None:
        self.n_components = n_components
        self.n_iter = n_iter
        self.random_state = random_state

    def fit_transform(self, X: Any, y: None = None) -> np.ndarray:
        wanted = whole_number(self.n_components, "n_components")
        X = sparse.csr_array(validate_data(self, X, accept_sparse="csr", dtype=np.float64))
        wide = X.shape[0] <= X.shape[1]
        # Stored by its long side, the matrix is read in order and jumps only in the short block.
        tall = X.T.tocsr() if wide else X
        short = tall.shape[1]
        block = check_random_state(self.random_state).normal(
            size=(short, min(wanted + _SPARE, short))
        )
        for _ in range(whole_number(self.n_iter, "n_iter")):
            block = linalg.lu(_product([tall, tall.T], block), permute_l=True, check_finite=False)[
                0
            ]
        basis = linalg.qr(_product([tall, tall.T], block), mode="economic", check_finite=False)[0]
        image = _product([tall, tall.T], basis)
        squares, rotation = linalg.eigh(basis.T @ image, driver="evd")

        rank = int((squares > 1e-11 * squares[-1]).sum())
        if rank == 0:
            raise ValueError("Every weight is zero, so there is nothing to decompose.")
        if rank < wanted:
            warnings.warn(
                f"These {X.shape[0]:,} documents and {X.shape[1]:,} terms span only {rank} "
                f"dimensions, so n_components={wanted} is capped at {rank}.",
                stacklevel=2,
            )
        top = np.arange(len(squares))[::-1][: min(wanted, rank)]
        self.singular_values_, rotation = np.sqrt(squares[top]), rotation[:, top]
        vectors = basis @ rotation
        signs = np.sign(vectors[abs(vectors).argmax(axis=0), np.arange(len(top))])
        if wide:
            scale = signs / self.singular_values_
            self.components_ = _product([tall], vectors * scale).T
            reduced = image @ (rotation * scale)  # X @ components_.T, from what is at hand
        else:
            self.components_ = (vectors * signs).T
            reduced = _product([X], self.components_.T)

        self.explained_variance_ = reduced.var(axis=0)
        total = X.multiply(X).sum() / X.shape[0] - np.square(X.mean(axis=0)).sum()
        self.explained_variance_ratio_ = self.explained_variance_ / (total if total > 0 else np.inf)
        return reduced
