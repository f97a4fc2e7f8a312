"""What a user would otherwise run on each sample: scipy's fit, or iminuit on a hand-written −ℓ.

The costs use sufficient statistics where there are any. iminuit starts once, from the truth,
and skips its error matrix.
"""

import numpy as np
from iminuit import Minuit
from scipy import stats
from scipy.special import betaln, gammaln, xlog1py, xlogy


def binomial(x, trials=1):
    successes, failures = x.sum(), x.size * trials - x.sum()
    return lambda p: -xlogy(successes, p) - xlog1py(failures, -p)


def poisson(x):
    total = x.sum()
    return lambda rate: x.size * rate - xlogy(total, rate)


def geometric(x):
    failures = x.sum() - x.size
    return lambda p: -x.size * np.log(p) - xlog1py(failures, -p)


def zero_inflated_poisson(x):
    counted, total = np.count_nonzero(x), x.sum()
    return lambda w, rate: (
        counted * (rate - np.log1p(-w))
        - total * np.log(rate)
        - (x.size - counted) * np.log(w + (1 - w) * np.exp(-rate))
    )


def white_noise(x):
    power = x @ x
    return lambda variance: (x.size * np.log(variance) + power / variance) / 2


def gamma(x):
    total, logs = x.sum(), np.log(x).sum()
    return lambda a, b: x.size * (gammaln(a) - a * np.log(b)) - (a - 1) * logs + b * total


def beta(x):
    low, high = np.log(x).sum(), np.log1p(-x).sum()
    return lambda a, b: x.size * betaln(a, b) - (a - 1) * low - (b - 1) * high


def weibull(x):
    logs = np.log(x)

    def cost(k, s):
        z = k * (logs - np.log(s))
        return (np.exp(z) - z).sum() - x.size * np.log(k)

    return cost


def cauchy(x):
    return lambda m, s: x.size * np.log(s) + np.log1p(np.square((x - m) / s)).sum()


def gumbel(x):
    return lambda m, s: x.size * np.log(s) + ((x - m) / s + np.exp((m - x) / s)).sum()


def laplace(x):
    return lambda m, s: x.size * np.log(s) + np.abs(x - m).sum() / s


def logistic(x):
    return lambda m, s: x.size * np.log(s) + 2 * np.log(np.cosh((x - m) / (2 * s))).sum()


def student_t(x):
    def cost(m, s, df):
        constant = np.log(s) + np.log(df) / 2 + betaln(df / 2, 0.5)
        return x.size * constant + (df + 1) / 2 * np.log1p(np.square((x - m) / s) / df).sum()

    return cost


def negative_binomial(x):
    total = x.sum()
    return lambda m, r: (
        x.size * (gammaln(r) + r * np.log1p(m / r))
        - gammaln(x + r).sum()
        - total * np.log(m / (m + r))
    )


def normal_mixture(x):
    def part(m, s):
        return np.exp(-np.square((x - m) / s) / 2) / s

    return lambda w, m1, s1, m2, s2: -np.log(w * part(m1, s1) + (1 - w) * part(m2, s2)).sum()


def mixture_weights(x):
    first, second, third = (np.exp(-np.square(x - mean) / 2) for mean in (-2, 0, 2))
    return lambda w, v: -np.log(w * first + (1 - w) * (v * second + (1 - v) * third)).sum()


COSTS = {
    cost.__name__.replace("_", "-"): cost
    for cost in (
        *(binomial, poisson, geometric, negative_binomial, zero_inflated_poisson, white_noise),
        *(laplace, logistic, cauchy, student_t, gumbel, gamma, weibull, beta),
        *(normal_mixture, mixture_weights),
    )
} | {"bernoulli": binomial}

# For counts scipy has only a far slower global search. The urn's fit is the uniform's.
SCIPY = {
    "urn": lambda x: stats.uniform.fit(x, floc=0),
    "normal": stats.norm.fit,
    "white-noise": lambda x: stats.norm.fit(x, floc=0),
    "laplace": stats.laplace.fit,
    "logistic": stats.logistic.fit,
    "cauchy": stats.cauchy.fit,
    "student-t": stats.t.fit,
    "gumbel": stats.gumbel_r.fit,
    "exponential": lambda x: stats.expon.fit(x, floc=0),
    "gamma": lambda x: stats.gamma.fit(x, floc=0),
    "weibull": lambda x: stats.weibull_min.fit(x, floc=0),
    "lognormal": lambda x: stats.lognorm.fit(x, floc=0),
    "rayleigh": lambda x: stats.rayleigh.fit(x, floc=0),
    "pareto": lambda x: stats.pareto.fit(x, floc=0),
    "uniform": lambda x: stats.uniform.fit(x, floc=0),
    "beta": lambda x: stats.beta.fit(x, floc=0, fscale=1),
}


def peers_for(name, model, truth):
    """By label, functions that fit one sample. scipy cannot fit a typed formula."""
    free = model.free[: model.dimension]
    domains = [model.family.parameters[i].domain for i in free]
    limits = [(domain.low + 1e-9, domain.high) for domain in domains]
    cost_for = COSTS.get(name.removeprefix("typed-"))
    known, start = [*model.known_values.values()], [truth[i] for i in free]

    def minimise(x):
        minuit = Minuit(cost_for(x, *known), *start)
        minuit.errordef, minuit.strategy, minuit.limits = Minuit.LIKELIHOOD, 0, limits
        minuit.migrad()

    peers = {"scipy": SCIPY.get(name), "iminuit": cost_for and minimise}
    return {label: fit for label, fit in peers.items() if fit}
