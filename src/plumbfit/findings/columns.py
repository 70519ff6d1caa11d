"""What can be found in a table's columns and rows on the way to a fit or a prediction."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from plumbfit.findings.finding import Finding, Kind
from plumbfit.findings.wording import counted, listed, quoted, some_of

MISSING = Kind(
    "missing",
    "note",
    "Some cells are empty. A row with no target is dropped. Any other gap is filled with the mean of the "
    "training rows, learned again in each fold; for a category that is the average over its levels.",
)
LEFT_OUT = Kind(
    "left-out",
    "note",
    "A column is not used, because a linear model could learn nothing from it that holds for new rows: it is "
    "an identifier, free text, a date or empty.",
)
RARE_LEVELS = Kind(
    "rare-levels",
    "note",
    "Levels with very few training rows share one coefficient, named column=(other), since each one's own "
    "would be mostly noise. If all of a column's levels are that rare, the column has no effect.",
)
UNSEEN_CATEGORY = Kind(
    "unseen-category",
    "warning",
    "New rows hold a level that no training row had. It predicts like a missing value.",
)
OUT_OF_RANGE = Kind(
    "out-of-range",
    "warning",
    "New rows lie beyond the training values by more than half their range. Nothing shows that the straight "
    "line holds there, and a wrong unit looks just like this.",
)
DUPLICATES = Kind(
    "duplicates",
    "warning",
    "Identical rows sit on both sides of a split, so the model is scored on rows that it has seen, and the "
    "score may flatter it.",
)
TARGET_COPY = Kind(
    "target-copy",
    "warning",
    "The target can be read almost exactly from one column, or from a sum of columns. Such a column is "
    "usually computed from the target, and will not be there when a prediction is needed.",
)
OVERLAP = Kind(
    "overlap",
    "warning",
    "The test file breaks the rule that the folds keep: some of its groups are in the training rows too, or "
    "some of its rows are no later than they are. Its score may flatter the model.",
)
RARE_CLASS = Kind(
    "rare-class",
    "note",
    "A class has fewer rows than there are folds. Holding out one of its rows then visibly lowers its "
    "share in training, so the pooled scores are pessimistic, and AUC most of all.",
)

_MOST_COUNTED = 4
_LEFT_OUT = {
    "source": (
        "is what the target is derived from",
        "are what the target is derived from",
        "To use one anyway, name it in --features.",
    ),
    "identifier": ("identifies the rows", "identify the rows", "To use one anyway, name it in --features."),
    "text": (
        "is an identifier or free text",
        "are identifiers or free text",
        "To use one as a category anyway, name it in --categorical.",
    ),
    "date": (
        "is a date",
        "are dates",
        "Use a part, as in --derive 'month = month(NAME)', or pass it to --time.",
    ),
    "empty": ("is empty", "are empty", "Check how missing values are spelled, if that is a surprise."),
}


def left_out(reason: str, names: Sequence[str]) -> Finding:
    one, many, remedy = _LEFT_OUT[reason]
    message = f"{listed(names)} {one}, and is" if len(names) == 1 else f"{listed(names)} {many}, and are"
    return LEFT_OUT.found(f"{message} left out.", remedy, columns=names)


def no_target(target: str, count: int, where: str, line: int) -> Finding:
    message = f"Dropped {counted(count, 'row')} with no {quoted(target)}, first on {where}."
    return MISSING.found(message, "Fill in the target to use them.", columns=[target], line=line)


def filled(counts: Mapping[str, int], source: str) -> list[Finding]:
    """None if every count is 0."""
    names = sorted(filter(counts.get, counts), key=lambda name: -counts[name])
    where = some_of([f"{counts[name]:,} in {quoted(name)}" for name in names], most=_MOST_COUNTED)
    message = f"Missing values in {source} were filled with the training mean: {where}."
    remedy = "If being missing matters in itself, add a column, as in --derive 'unknown = is_missing(NAME)'."
    return [MISSING.found(message, remedy, columns=names)] if names else []


def pooled(counts: Mapping[str, int], fewest_rows: int) -> Finding:
    where = some_of([f"{count:,} in {quoted(name)}" for name, count in counts.items()], most=_MOST_COUNTED)
    message = f"Levels with fewer than {fewest_rows} training rows were pooled as (other): {where}."
    return RARE_LEVELS.found(message, "If some are misspellings, correct them.", columns=counts)


def all_rare(names: Sequence[str], fewest_rows: int) -> Finding:
    message = (
        f"Every level of {listed(names)} has fewer than {fewest_rows} training rows, "
        "too few to learn from, so the levels have no effect on the predictions."
    )
    remedy = "Add rows or merge levels. To use whether a value is there, --derive 'none = is_missing(NAME)'."
    return RARE_LEVELS.found(message, remedy, columns=names)


def among_levels(collinear: Finding) -> Finding:
    """One level cannot be dropped, and dropping its column would lose what the other levels say."""
    remedy = "Read these coefficients together, not one by one. The held-out score still holds."
    return replace(collinear, remedy=remedy)


def unseen(name: str, levels: Sequence[str], count: int, where: str, line: int) -> Finding:
    message = (
        f"{quoted(name)} holds {listed(levels)}, which training never saw, in {counted(count, 'row')}, "
        f"first on {where}. They predict like missing values."
    )
    return UNSEEN_CATEGORY.found(
        message, "Check the spelling, or train with such rows.", columns=[name], line=line
    )


def unseen_classes(name: str, count: int, where: str, line: int) -> Finding:
    message = f"Not scored: {counted(count, 'row')} whose {quoted(name)} is a new class, first on {where}."
    return UNSEEN_CATEGORY.found(
        message, "Check the spelling, or train with such rows.", columns=[name], line=line
    )


def out_of_range(
    name: str, count: int, value: float, span: tuple[float, float], where: str, line: int
) -> Finding:
    message = (
        f"{quoted(name)} is far outside its training range, {span[0]:g} to {span[1]:g}, "
        f"in {counted(count, 'row')}; the first is {value:g}, on {where}."
    )
    remedy = "Check the value and its unit. Such predictions are extrapolations."
    return OUT_OF_RANGE.found(message, remedy, columns=[name], line=line)


def duplicates(count: int, role: str, where: str, line: int, *, harmless: bool, sampled: bool) -> Finding:
    verb = "has" if count == 1 else "have"
    rows = "About " * sampled + counted(count, f"{role} row")
    message = f"{rows} {verb} an identical twin in training, such as {where}."
    remedy = (
        "If they are copies, remove them or keep them together with --groups; if coincidences, ignore this."
    )
    return DUPLICATES.found(message, remedy, line=line, severity="note" if harmless else None)


def shared_groups(name: str, count: int) -> Finding:
    message = f"The test file shares {counted(count, 'group')} of {quoted(name)} with the training rows."
    return OVERLAP.found(message, "Split the files by group, or use --test-size.", columns=[name])


def not_later(name: str, count: int) -> Finding:
    message = f"By {quoted(name)}, the training rows do not all come before {counted(count, 'test row')}."
    return OVERLAP.found(message, "Split the files by time, or use --test-size.", columns=[name])


def rare_classes(labels: Sequence[str], folds: int) -> Finding:
    message = f"{listed(labels)} had fewer rows than the {folds:,} folds, which lowers the held-out scores."
    return RARE_CLASS.found(message, "Use fewer folds, merge rare classes, or add rows.")


def target_copy(name: str, target: str, share: float) -> Finding:
    message = f"{quoted(name)} alone accounts for {share:.2%} of the variation in {quoted(target)}."
    remedy = "If it is computed from the target, or known only afterwards, leave it out with --drop."
    return TARGET_COPY.found(message, remedy, columns=[name])


def target_is_a_sum(names: Sequence[str], target: str) -> Finding:
    message = f"{quoted(target)} can be computed almost exactly from {listed(names)}."
    remedy = "If one of them contains the target, as a total does, leave it out with --drop."
    return TARGET_COPY.found(message, remedy, columns=names)
