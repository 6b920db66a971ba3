"""An SVD that keeps the digits of small singular values, whatever the units."""

import numpy as np

from ..inputs import EPS, Array

MAX_SWEEPS = 100  # ten or so are usual
FAILED = "The SVD did not converge. Standardise the data."


def jacobi_svd(R: Array) -> tuple[Array, Array]:
    """The singular values of a square R, largest first, and its right vectors."""
    try:
        from scipy.linalg.lapack import dgejsv
    except ImportError:
        return _by_rotations(R)
    singular, _, V, work, _, failed = dgejsv(R, joba=2, jobu=0, jobv=0, jobp=0)
    if failed:
        raise np.linalg.LinAlgError(FAILED)
    return singular * (work[0] / work[1]), V


def _by_rotations(R: Array) -> tuple[Array, Array]:
    """Turn pairs of columns until all are orthogonal. Each entry's rounding is then
    small beside its own row and column, and not just beside the largest."""
    n, unit = len(R), np.abs(R).max() / 1e150  # leaves the most room for small squares
    columns = np.hstack([R.T / unit, np.eye(n)])  # those of RV and of V, as rows
    order = np.arange(n)
    for _ in range(MAX_SWEEPS):
        turned = False
        for total in range(n):  # pairs with one sum share no column, so turn together
            partner = (total - order) % n
            i, j = order[order < partner], partner[order < partner]
            p, q = columns[i, :n], columns[j, :n]
            pp, qq, pq = np.vecdot(p, p), np.vecdot(q, q), np.vecdot(p, q)
            skew = np.abs(pq) > EPS * np.sqrt(n) * np.sqrt(pp) * np.sqrt(qq)
            skew &= np.minimum(pp, qq) > 1e-290  # a square that has not underflowed
            if skew.any():
                turned, i, j, gap = True, i[skew], j[skew], (pp - qq)[skew]
                angle = np.arctan2(np.copysign(2, gap) * pq[skew], np.abs(gap)) / 2
                cos, sin = np.cos(angle)[:, None], np.sin(angle)[:, None]
                p, q = columns[i], columns[j]
                columns[i], columns[j] = cos * p + sin * q, cos * q - sin * p
        if not turned:
            lengths = np.linalg.norm(columns[:, :n], axis=1)
            order = np.argsort(-lengths)
            return unit * lengths[order], columns[order, n:].T
    raise np.linalg.LinAlgError(FAILED)
