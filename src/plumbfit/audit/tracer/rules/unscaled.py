"""`unscaled`: a model that is sensitive to scale got columns of very different spreads."""

from collections.abc import Hashable, Iterator

import numpy as np

from plumbfit.audit.tracer.rules.evidence import Evidence
from plumbfit.audit.tracer.state.marks import Model
from plumbfit.audit.tracer.state.rows import FEWEST_ROWS
from plumbfit.audit.tracer.tracking.spreads import spread_of
from plumbfit.findings import audit
from plumbfit.scaling.advice import KINDS

_LARGEST_RATIO = 100


def check(evidence: Evidence) -> Iterator[audit.Located]:
    trace = evidence.trace
    given = [(each.site.place, each.name, each.advice, each.spreads) for each in trace.intakes]
    given += [
        (model.site.place, "Gradient descent", KINDS["gradient-descent"], model.spreads or _sampled(model))
        for model in trace.models
        if model.descends and not model.solves
    ]
    found: dict[audit.Place, audit.Located] = {}
    for place, name, advice, spreads in given:
        if advice and advice.verdict == "scale" and spreads:
            widest, narrowest = max(spreads, key=spreads.__getitem__), min(spreads, key=spreads.__getitem__)
            if (ratio := spreads[widest] / spreads[narrowest]) >= _LARGEST_RATIO:
                found.setdefault(
                    place, audit.unscaled(place, name, advice.reason, (widest, narrowest), ratio)
                )
    return (found[place] for place in sorted(found))


def _sampled(model: Model) -> dict[Hashable, float]:
    # The first row may have been caught halfway through, and the last ends the sampling.
    rows = list(model.samples.values())[1:-1]
    columns = zip(*rows, strict=False) if len(rows) >= FEWEST_ROWS else ()
    spreads = (spread_of(np.array(column, dtype=float)) for column in columns)
    return {position: spread for position, spread in enumerate(spreads) if spread}
