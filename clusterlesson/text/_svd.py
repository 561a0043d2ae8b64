"""A truncated SVD that works on the shorter side of the matrix.

Like scikit-learn's, it multiplies a random block of vectors by the matrix again and again, until
they span the top singular vectors. The block must be re-spread between products, which is the
costly part; here that happens only on the short side: thousands of documents, not tens of
thousands of terms.
"""

import math
import warnings
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components
from sklearn.decomposition import TruncatedSVD
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data
from threadpoolctl import threadpool_limits

from .._checks import whole_number
from .._threads import cut, thread_map

_SPARE = 10  # extra vectors, which sharpen the last components
_WIDTH = 32  # vectors in each product, so that the rows it jumps between stay in the cache


def _gram_product(matrix: Any, block: np.ndarray) -> np.ndarray:
    """matrix.T @ matrix @ block, a few columns to a thread."""
    from ._kernels import gram_product

    def product(columns: slice) -> np.ndarray:
        part, result = np.zeros((len(block), _WIDTH)), np.zeros((len(block), _WIDTH))
        part[:, : columns.stop - columns.start] = block[:, columns]
        gram_product(matrix.data, matrix.indices, matrix.indptr, part, result)
        return result

    return np.hstack(thread_map(product, cut(block.shape[1], _WIDTH)))[:, : block.shape[1]]


def _product(matrix: Any, block: np.ndarray) -> np.ndarray:
    """matrix @ block, a few rows to a thread."""
    result = np.empty((matrix.shape[0], block.shape[1]))
    block = np.ascontiguousarray(block)

    def fill(rows: slice) -> None:
        result[rows] = matrix[rows] @ block

    thread_map(fill, cut(len(result), 1024))
    return result


def dimensions_wanted(n_components: Any, n_documents: int) -> int:
    """The number given; for "auto", one that grows with the corpus.

    That is √n up to 400 documents, where more dimensions would hold mostly noise; then one for
    each twenty documents, up to 100. On all 18,846 newsgroup posts, more did worse.
    """
    if isinstance(n_components, str) and n_components == "auto":
        return min(math.ceil(max(math.sqrt(n_documents), n_documents / 20)), 100)
    return whole_number(n_components, 'n_components, unless "auto",')


def _left_out(X: Any, components: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the documents, and the terms, that no component is about.

    Documents that share no term with the rest, as in another language, form an island. An exact
    component lies in one island, so each holds a whole number of them. Less than half of one is
    what remains of the random start, and scaling it to length 1 would make up a direction.
    """
    n = X.shape[0]
    size = sum(X.shape)
    links = sparse.csr_array(
        (X.data, X.indices + n, np.pad(X.indptr, (0, size - n), "edge")), (size, size)
    )
    count, island = connected_components(links, directed=False)
    held = np.bincount(island[n:], np.einsum("ij,ij->j", components, components), count)
    out = (held < min(1, held.max()) / 2)[island]
    return out[:n], out[n:]


class ShortSideSVD(TruncatedSVD):
    """`TruncatedSVD` with a faster fit, which keeps no more components than the matrix has."""

    def __init__(
        self, n_components: int | str = 2, *, n_iter: int = 5, random_state: Any = None
    ) -> None:
        self.n_components = n_components
        self.n_iter = n_iter
        self.random_state = random_state

    def fit_transform(self, X: Any, y: None = None) -> np.ndarray:
        X = sparse.csr_array(validate_data(self, X, accept_sparse="csr", dtype=np.float64))
        with threadpool_limits(1, "blas"):  # its idle threads spin, and slow ours
            return self._decompose(X)

    def _decompose(self, X: Any) -> np.ndarray:
        wanted = dimensions_wanted(self.n_components, X.shape[0])
        wide = X.shape[0] <= X.shape[1]
        # Stored by its long side, the matrix is read in order and jumps only in the short block.
        tall = X.T.tocsr() if wide else X
        short = tall.shape[1]
        block = check_random_state(self.random_state).normal(
            size=(short, min(wanted + _SPARE, short))
        )
        for _ in range(whole_number(self.n_iter, "n_iter")):
            block = linalg.lu(_gram_product(tall, block), permute_l=True, check_finite=False)[0]
        basis = linalg.qr(_gram_product(tall, block), mode="economic", check_finite=False)[0]
        image = _gram_product(tall, basis)
        squares, rotation = linalg.eigh(basis.T @ image, driver="evd")

        rank = int((squares > 1e-11 * squares[-1]).sum())
        if rank == 0:
            raise ValueError("Every weight is zero, so there is nothing to decompose.")
        if rank < wanted and self.n_components != "auto":
            warnings.warn(
                f"These {X.shape[0]:,} documents and {X.shape[1]:,} terms span only {rank} "
                f"dimensions, so n_components={wanted} is capped at {rank}.",
                stacklevel=2,
            )
        top = np.arange(len(squares))[::-1][: min(wanted, rank)]
        self.singular_values_ = np.sqrt(squares[top])
        rotation = rotation[:, top]
        vectors = basis @ rotation
        signs = np.sign(vectors[abs(vectors).argmax(axis=0), np.arange(len(top))])
        if wide:
            scale = signs / self.singular_values_
            self.components_ = _product(tall, vectors * scale).T
            reduced = image @ (rotation * scale)  # X @ components_.T, from what is at hand
        else:
            self.components_ = (vectors * signs).T
            reduced = _product(X, self.components_.T)
        documents, terms = _left_out(X, self.components_)
        reduced[documents], self.components_[:, terms] = 0, 0

        self.explained_variance_ = reduced.var(axis=0)
        total = X.multiply(X).sum() / X.shape[0] - np.square(X.mean(axis=0)).sum()
        self.explained_variance_ratio_ = self.explained_variance_ / (total if total > 0 else np.inf)
        return reduced
