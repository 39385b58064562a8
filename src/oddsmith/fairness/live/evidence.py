"""Evidence of bias that may be watched roll by roll.

It is Lindon and Malek's Dirichlet-multinomial e-value, mixed over several priors: that is, how
much better an average of biased dice explains the rolls than the honest die does. For an honest
die it is a martingale, so by Ville's inequality it ever reaches 1/alpha with chance alpha at most.
"""

import numpy as np
from scipy.special import betaln, gammaln, logsumexp, xlog1py, xlogy

from oddsmith.fairness.tails.poisson import Floats

# A prior of strength a expects a face to be off by about 1/sqrt(a) of its share. No one strength
# suits every bias, and a single bad face is found much sooner by a prior that looks for just that.
_EVERY_FACE = np.array([1.0, 5.0, 20.0, 100.0, 1000.0])
_ONE_FACE = np.array([0.7, 4.0, 30.0, 300.0])
_HALVINGS = 40


def log_evidence(chances: Floats, counts: Floats) -> Floats:
    """For each row of counts, the log of the evidence: half from each family of priors."""
    rolls = counts.sum(axis=-1, keepdims=True)
    priors = _EVERY_FACE[:, None] * len(chances) * chances
    totals = priors.sum(axis=-1)
    marginal = (gammaln(counts[..., None, :] + priors) - gammaln(priors)).sum(axis=-1)
    marginal += gammaln(totals) - gammaln(totals + rolls)
    every_face = _log_mean(marginal) - xlogy(counts, chances).sum(axis=-1)
    one_face = _log_mean(_face_marginal(chances, counts) - _face_fit(chances, counts))
    return _log_mean(np.stack([every_face, one_face], axis=-1))


def face_ranges(chances: Floats, counts: Floats, risk: float) -> tuple[Floats, Floats]:
    """For each face, the true chances that the evidence has not ruled out, however often asked."""
    floor = _face_marginal(chances, counts) + np.log(risk)
    seen = counts / counts.sum() if counts.any() else chances

    def edge(outside: Floats) -> Floats:
        inside = seen
        for _ in range(_HALVINGS):
            middle = (inside + outside) / 2
            holds = _face_fit(middle, counts) > floor
            inside, outside = np.where(holds, middle, inside), np.where(holds, outside, middle)
        return outside

    return edge(np.zeros_like(seen)), edge(np.ones_like(seen))


def _face_marginal(chances: Floats, counts: Floats) -> Floats:
    """The log chance of each face's hits and misses, averaged over that face's priors."""
    misses = counts.sum(axis=-1, keepdims=True) - counts
    against = _ONE_FACE * (np.maximum(1 - chances, 1e-16) / chances)[:, None]
    after = betaln(counts[..., None] + _ONE_FACE, misses[..., None] + against)
    return _log_mean(after - betaln(_ONE_FACE, against))


def _face_fit(chances: Floats, counts: Floats) -> Floats:
    misses = counts.sum(axis=-1, keepdims=True) - counts
    return np.asarray(xlogy(counts, chances) + xlog1py(misses, -chances), float)


def _log_mean(logs: Floats) -> Floats:
    mean: Floats = logsumexp(logs, axis=-1) - np.log(logs.shape[-1])
    return mean
