"""One rule a module. Each reads the finished trace, and yields findings."""

from plumbfit.audit.tracer.rules import leak, needless, nonfinite, refit, target_units, unscaled, untraced
from plumbfit.audit.tracer.rules.evidence import Evidence
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.findings.audit import Located, seen

_RULES = (leak, refit, nonfinite, unscaled, target_units, needless, untraced)


def judge(trace: Trace) -> tuple[list[Located], str]:
    """The findings, gravest first, and a sentence on what they rest on."""
    evidence = Evidence(trace)
    findings = [finding for rule in _RULES for finding in rule.check(evidence)]
    scores = sorted({trial.score.site.place for trial in evidence.trials})
    return findings, seen(scores, any_fit=bool(trace.models))
