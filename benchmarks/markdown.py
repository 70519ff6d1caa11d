"""Finished jobs as Markdown: a table for each, and one table of them all."""


def line(*cells):
    return f"| {' | '.join(cells)} |"


def seconds(contender):
    return f"{contender.seconds:.2g}" if contender.seconds < 10 else f"{contender.seconds:.0f}"


def error(contender):
    value = contender.measured_error
    if not value:
        return "" if value is None else "0"
    return f"{value:.0e}".replace("e-0", "e-") if value < 0.1 else f"{value:.3f}"


def lead(ours, peer):
    """In bold where it misses its aim, which is given unless it is the usual 2x."""
    ratio = peer.seconds / ours.seconds
    text = f"{ratio:.1f}x" if ratio < 10 else f"{ratio:.0f}x"
    if peer.target is not None and ratio < peer.target:
        text = f"**{text}**"
    return text if peer.target in (None, 2) else f"{text} (aim {peer.target:g}x)"


def details(job):
    yield f"\n### {job.title}\n\nError: {job.accuracy}.\n"
    yield line("", "Seconds", "Extra memory, MB", "Of the input", "Error", "plumbfit's lead")
    yield "|---|--:|--:|--:|--:|--:|"
    ours = job.contenders[0]
    for each in job.contenders:
        share = f"{each.peak_bytes / job.input_bytes:.0%}" if job.input_bytes else ""
        ahead = lead(ours, each) if job.is_race and each is not ours else ""
        yield line(
            each.name, f"{each.seconds:.3g}", f"{each.peak_bytes / 1e6:,.0f}", share, error(each), ahead
        )
    if job.note:
        yield f"\n{job.note}"


def summary_head():
    heads = "Job", "Seconds", "Error", "Fastest peer", "Its error", "Lead", "Over other peers"
    return f"\n### All jobs\n\n{line(*heads)}\n|---|--:|--:|---|--:|--:|---|"


def summary_line(job):
    ours, *peers = job.contenders
    fastest, *others = sorted((peer for peer in peers if peer.target), key=lambda peer: peer.seconds)
    rest = "; ".join(f"{peer.name} {lead(ours, peer)}" for peer in others)
    return line(
        job.title, seconds(ours), error(ours), fastest.name, error(fastest), lead(ours, fastest), rest
    )
