"""The line in which a benchmark gives a ratio, as crates/bench prints it for those in Rust."""


def ratio(
    what: str,
    ours: float,
    baseline: tuple[str, float],
    unit: str,
    *,
    at_most: float | None = None,
    at_least: float | None = None,
) -> bool:
    """Prints `ours` over a named baseline, both in `unit`, and tells whether the target is met."""
    name, theirs = baseline
    times, target, is_met = ours / theirs, "", True
    if at_most is not None:
        target, is_met = f"<= {at_most:g}", times <= at_most
    elif at_least is not None:
        target, is_met = f">= {at_least:g}", times >= at_least
    mark = target and ("ok" if is_met else "MISSED")
    figures = f"{brief(ours)} {unit}, beside {brief(theirs)} for {name}"
    print(f"ratio {times:6.2f} {target:7} {mark:6} {what}: {figures}", flush=True)
    return is_met


def brief(number: float) -> str:
    return f"{number:.{2 if number < 100 else 0}f}"
