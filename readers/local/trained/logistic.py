"""Logistic regression over sparse and dense columns at once, shrunk towards a first guess.

scikit-learn takes neither a mixed matrix nor an offset, so this gives the loss to SciPy's L-BFGS.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from corrigenda.readers.local.trained.vocabulary import Floats


def fit_logistic(
    sparse: csr_array,
    dense: Floats,
    labels: NDArray[np.bool_],
    *,
    freedom: float,
    weights: Floats | None = None,
    offset: Floats | float = 0.0,
    steps: int = 30,
) -> Floats:
    """Coefficients for the sparse columns, then the dense ones, then the intercept.

    `freedom` is the variance of each coefficient's prior. It is wider for a sparse feature that
    tells the labels apart on its own, as in naive Bayes.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    counts = np.ones(len(labels), np.float32) if weights is None else weights
    truth = labels.astype(np.float32)
    rate = float((counts @ truth + 0.5) / (counts.sum() + 1))
    base = float(np.log(rate / (1 - rate)))
    used = np.flatnonzero(np.bincount(sparse.indices, minlength=sparse.shape[1]))
    rows, width = sparse[:, used], len(used)
    scale = 0.5 + 0.85 * np.abs(_log_ratio(rows, counts * truth, counts * (1 - truth)))
    rows.data *= scale[rows.indices]

    def loss(point: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        at = point.astype(np.float32)
        scores = rows @ at[:width] + dense @ at[width:-1] + (at[-1] + base + offset)
        errors = counts * (expit(scores) - truth)
        total = counts @ (np.logaddexp(0, scores) - truth * scores).astype(np.float64)
        slope = np.concatenate([rows.T @ errors, errors @ dense, [errors.sum()]])
        return float(total + point @ point / (2 * freedom)), slope + point / freedom

    start = np.zeros(width + dense.shape[1] + 1)
    options = {"maxiter": steps, "maxcor": 6, "ftol": 1e-5}
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
    coefficients = np.zeros(sparse.shape[1] + dense.shape[1] + 1, np.float32)
    coefficients[used] = best[:width] * scale
    coefficients[sparse.shape[1] :] = best[width:]
    coefficients[-1] += base
    return coefficients


def _log_ratio(rows: csr_array, positive: Floats, negative: Floats) -> Floats:
    present = csr_array((np.ones_like(rows.data), rows.indices, rows.indptr), shape=rows.shape)
    within, without = present.T @ positive, present.T @ negative
    rate = (within + without + 0.1) / (positive.sum() + negative.sum() + 1)
    smoothing = 0.3 / np.sqrt(rate)
    ratio = ((within + smoothing * rate) / (positive.sum() + smoothing)) / (
        (without + smoothing * rate) / (negative.sum() + smoothing)
    )
    return np.asarray(np.log(ratio), np.float32)
