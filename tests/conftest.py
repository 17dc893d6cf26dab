"""Configure Hypothesis. Without it, pytest runs everything but the property tests."""

from importlib.util import find_spec

collect_ignore = ["benchmarks", "support"]

if find_spec("hypothesis"):
    from hypothesis import HealthCheck, settings

    settings.register_profile(
        "quick",
        derandomize=True,
        max_examples=30,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
    settings.load_profile("quick")
else:
    collect_ignore.append("property")
