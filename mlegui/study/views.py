"""The views that a scene can be on, and the names under which their settings are saved."""

VIEWS = (
    "Overview",
    "Likelihood",
    "Intervals",
    "Compare models",
    "Optimisers",
    "Sampling",
    "Large n",
    "Derivation",
)


def option_kinds() -> dict[str, type]:
    """Imported when needed, as each brings its view's computations with it."""
    from mlegui.study.comparison import CompareOptions
    from mlegui.study.estimating.options import Estimating
    from mlegui.study.laboratory.options import Laboratory
    from mlegui.study.large_n.options import LargeN
    from mlegui.study.optimising.convexity import Bending
    from mlegui.study.optimising.options import Optimising

    return {
        "likelihood": Estimating,
        "compare": CompareOptions,
        "optimisers": Optimising,
        "convexity": Bending,
        "sampling": Laboratory,
        "large-n": LargeN,
    }
