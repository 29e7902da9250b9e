"""How late a submission is, and what that costs."""

from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from decimal import Decimal

from attention_grader.scoring.facts import Work
from attention_grader.scoring.rubric import LateRule


@dataclass(frozen=True)
class Lateness:
    # With the zone of `due`, where the download gave none.
    time: datetime | None = None
    due: datetime | None = None
    # Started days after `due`.
    days: int = 0
    penalty: Decimal = Decimal()
    # The LMS calls it late, and there is no time or no due time to say by how much.
    flagged: bool = False


def lateness(work: Work | None, rule: LateRule | None, extension: datetime | None) -> Lateness:
    zone = rule.due.tzinfo if rule else extension and extension.tzinfo

    def zoned(time: datetime) -> datetime:
        return time if time.tzinfo else time.replace(tzinfo=zone or timezone.utc)

    due = zoned(extension) if extension else rule.due if rule else None
    if work is None:
        return Lateness(due=due)
    if work.time is None or due is None:
        return Lateness(work.time, due, flagged=work.flagged_late)
    time = zoned(work.time).astimezone(due.tzinfo)
    if time - due <= timedelta(minutes=rule.grace_minutes if rule else 0):
        return Lateness(time, due)
    days = -((due - time) // timedelta(days=1))
    return Lateness(time, due, days, days * rule.per_day if rule else Decimal())
