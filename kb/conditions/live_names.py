"""Which names need a crashed process. Apart from their meanings, which a paste never loads."""

from functools import lru_cache

from kb.conditions.evaluate import names_in

OF_A_VALUE = (
    *("type", "shape", "dtype", "device", "requires_grad", "is_leaf", "min", "max", "is_finite"),
    *("distinct", "value", "length", "item_type", "shapes"),
)
OF_THE_GRAPH = (
    "cut",
    "without_grad",
    "with_graph",
    "constant",
    "untracked",
    "replaced",
    "unused",
    "derivative",
    "trainable",
    "optimized",
)
OF_REUSE = ("carried", "before_loop", "shared", "spent", "stepped", "feeds_backward")
OF_AXES = (
    "repeated",
    "skipped",
    "cat_axis",
    "rows_joined",
    "pool_axis",
    "window",
    "batch",
    "outside",
    "fixed_batch",
    "mask",
    "by_batch",
    "after_rnn",
    "bidirectional",
    "crop",
    "made_by",
)
STEPS, OF_A_STEP = ("last", "rows", "pool", "layer"), ("kind", "before", "axes", "weight")
PARTS = {
    **dict.fromkeys(("input", "other", "target", "weight"), OF_A_VALUE),
    "line": ("names", "shapes", "dtypes", "devices", "types"),
    "flow": ("shapes", "is_guarded", "swapped", *OF_THE_GRAPH, *OF_REUSE, *OF_AXES),
    "history": ("kinds", *(f"{step}_{part}" for step in STEPS for part in OF_A_STEP)),
    "gpu": ("allocated", "reserved", "peak", "total", "count"),
    "call": ("function",),
    "grad": ("enabled", "switch"),
    "autocast": ("enabled",),
}
WITH_SETTINGS = ("layer.", "previous.", "next.", "model.")  # any setting's name may follow
LIVE_SEARCHES = ("in_flow", "in_recent", "in_forward", "in_source")
LIVE_FUNCTIONS = (*(f"{part}_of" for part in OF_A_VALUE), "typo_of")
LIVE_NAMES = {
    *(f"{whole}.{part}" for whole, parts in PARTS.items() for part in parts),
    *(f"{name}()" for name in (*LIVE_SEARCHES, *LIVE_FUNCTIONS)),
}


def is_live_name(name: str) -> bool:
    return name in LIVE_NAMES or name.startswith(WITH_SETTINGS)


@lru_cache(maxsize=4096)
def is_live(condition: str) -> bool:
    return any(map(is_live_name, names_in(condition)))
