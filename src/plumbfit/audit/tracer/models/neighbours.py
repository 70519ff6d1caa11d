"""Hand-written models that have no coefficients: they measure rows against other rows, or against centres."""

from typing import Any

import numpy as np

from plumbfit.audit.tracer.state.marks import Error, Marks, Prediction, Statistic, dependence, has, of, union
from plumbfit.audit.tracer.state.operation import Operation
from plumbfit.audit.tracer.state.rows import FEWEST_ROWS, Ids, RowSet, probe
from plumbfit.audit.tracer.state.sites import Site
from plumbfit.audit.tracer.state.trace import Search, Trace
from plumbfit.audit.tracer.state.trail import Trail
from plumbfit.audit.tracer.tracking.following import known


def measured(trace: Trace, site: Site, one: Trail, other: Trail) -> Trail:
    """Distances from each row of one table to each of another. The shorter holds the queries."""
    query, stored = (one, other) if len(one.ids) <= len(other.ids) else (other, one)
    if has(Prediction, stored.marks) or has(Prediction, query.marks):
        return stored if has(Prediction, stored.marks) else query
    return query.marked(frozenset([_prediction(trace, site, query, stored)]))


def _prediction(trace: Trace, site: Site, query: Trail, stored: Trail) -> Prediction:
    rows, features = trace.learn(site, "neighbours", stored.rows), dependence(stored.marks)
    latest = trace.models[-1] if trace.models else None
    if not (latest and latest.parts == {rows} and latest.features == features):
        latest = trace.model(site, rows, features=features)
    return trace.predict(latest, query.ids, query.marks)


def chosen(trace: Trace, site: Site, trail: Trail) -> Trail:
    """An argmin across statistics of other rows classifies, as nearest centroids and naive Bayes do."""
    if trail.rows is None or has(Prediction, trail.marks):
        return trail
    rows = probe(trail.rows)
    apart = [each for each in of(Statistic, trail.marks) if not any(row in each.rows for row in rows)]
    if not apart:
        return trail
    model = trace.model(site, *apart, features=frozenset(apart))
    return trail.marked(frozenset([trace.predict(model, trail.rows, trail.marks)]))


def note_distance(trace: Trace, site: Site, a: Trail, b: Trail) -> None:
    """In plain Python, distances come one at a time, and the query is the row that stays the same."""
    search = trace.search
    if search and search.query.row not in (a.row, b.row) and len(search.neighbours) == 1:
        _, neighbour = search.neighbours.popitem()
        search.query, search.neighbours = neighbour, {search.query.row: search.query}
    if search and search.query.row in (a.row, b.row):
        neighbour = b if search.query.row == a.row else a
        search.neighbours[neighbour.row] = neighbour
        return
    if search and not search.answered and (prediction := _outcome(trace, search)):
        trace.maybe_scored.add(prediction.model)
    trace.search = Search(site, a, {b.row: b}, trace.clock)


def note_answer(trace: Trace, operation: Operation, result: Any) -> None:
    """A function that measured one row against many returns its prediction for that row."""
    search = trace.search
    if search is None or search.began < operation.began or result is None:
        return
    marks: Marks = known(trace, result).trail.marks
    if not (has(Error, marks) or isinstance(result, list | tuple)) and (
        prediction := _outcome(trace, search)
    ):
        search.answered = True
        trace.shadow.pass_on(result, search.query.marked(frozenset([prediction])))


def _outcome(trace: Trace, search: Search) -> Prediction | None:
    if len(search.neighbours) < FEWEST_ROWS or search.query.row in search.neighbours:
        return None
    rows: Ids = RowSet(np.array(list(search.neighbours), np.int64)).ids()
    marks = union({neighbour.marks for neighbour in search.neighbours.values()})
    return _prediction(trace, search.site, search.query, Trail(rows, 0, marks))
