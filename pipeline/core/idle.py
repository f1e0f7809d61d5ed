"""Which settings had no effect in a run."""

from pipeline.core.runner import Trace


def why_idle(trace: Trace, key: str) -> str:
    """Why this setting had no effect, as its parameter declares; empty if it may have had one."""
    parameter = trace.game.parameters.get(key)
    if parameter is None or parameter.idle is None:
        return ""
    step = trace.step(parameter.idle.stage)
    output = step.outcome.output if step else None
    return parameter.idle.reason if output is not None and parameter.idle.when(output) else ""


def idle_settings(trace: Trace) -> frozenset[str]:
    return frozenset(key for key in trace.game.parameters if why_idle(trace, key))
