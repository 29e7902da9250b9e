"""The entry of the class record that each upload belongs to. Nothing is written here."""

import contextlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from attention_grader import limits
from attention_grader.classroom.entries import Entries, Entry
from attention_grader.classroom.keys import safe_id, typed_key, with_suffix, without_suffix
from attention_grader.classroom.matching import are_two_people
from attention_grader.intake.models import Person, RefusalError
from attention_grader.intake.upload import Submission
from attention_grader.scoring.stored import digest
from attention_grader.tables.cells import fold


@dataclass(frozen=True)
class _Claim:
    """One person of one upload, who asks for the entry `wanted`."""

    person: Person
    submission: Submission
    wanted: str

    @property
    def account(self) -> str:
        """Equal for the uploads of one person, and unlike that of anyone else with their id."""
        person, source = self.person, self.submission.handed_in.source
        if source == "files":
            return self.submission.origin.rpartition("/")[0]
        if person.email:
            return f"{source} {person.email.casefold()}"
        return f"{source} {person.student_id or person.lms_ids.get(source, '')} {person.name}"


class Arrivals:
    """An upload goes to the entry of its id, in any letter case, unless that is someone else's."""

    def __init__(
        self, entries: Entries, submissions: Sequence[Submission], *, as_named: bool
    ) -> None:
        """With `as_named` a person has said whose they are, whoever had the files before."""
        self.warnings: list[str] = []
        self._by_id = {fold(key): entry for key, entry in entries.by_id.items()}
        self._by_account: dict[str, Entry] = {}
        for entry in () if as_named else entries.by_id.values():
            emails = (typed_key(f.person.email) for f in entry.people if f.source == "upload")
            origins = (each.origin for each in entry.submissions if not each.given_at)
            self._by_account |= dict.fromkeys(filter(None, (*emails, *origins)), entry)
        claims = [[_Claim(p, one, safe_id(p.id)) for p in one.people] for one in submissions]
        rivals: dict[str, dict[str, list[_Claim]]] = defaultdict(lambda: defaultdict(list))
        for claim in (claim for own in claims for claim in own):
            rivals[fold(claim.wanted)][claim.account].append(claim)
        ids = {key: self._settle(accounts) for key, accounts in rivals.items()}
        # Each submission's people, with the id of their entry.
        self.people = [
            [replace(claim.person, id=ids[fold(claim.wanted)][claim.account]) for claim in own]
            for own in claims
        ]

    def _settle(self, accounts: dict[str, list[_Claim]]) -> dict[str, str]:
        """The entry for each of the accounts that claim one id."""
        ids, copies = {}, _copies(accounts) if len(accounts) > 1 else {}
        for account, first in copies.items():
            accounts[first] += accounts.pop(account)
        for account, claims in accounts.items():
            claim, namesake = claims[0], self._by_id.get(fold(claims[0].wanted))
            if known := self._known(claims):
                ids[account] = known.id
            elif len(accounts) == 1 and not (namesake and _is_someone_else(claim, namesake)):
                ids[account] = namesake.id if namesake else claim.wanted
            else:
                # Not the bare id, or one could inherit marks that were given to another.
                ids[account] = with_suffix(claim.wanted, account)
                self.warnings.append(
                    f'Several people claim the id "{claim.wanted}", so {claim.submission.origin} '
                    f"is graded as {ids[account]}. If they are one, join them: adjust --same-as."
                )
        return ids | {account: ids[first] for account, first in copies.items()}

    def _known(self, claims: Sequence[_Claim]) -> Entry | None:
        """The entry that has had an upload from this email, or this very file."""
        for claim in claims:
            if claim.person.email:
                return self._by_account.get(typed_key(claim.person.email))
            entry = self._by_account.get(claim.submission.origin)
            # A group shares its origin, and an earlier release may have misread the name.
            if entry and fold(claim.wanted) in (fold(entry.id), without_suffix(fold(entry.id))):
                return entry
        return None


def _copies(accounts: dict[str, list[_Claim]]) -> dict[str, str]:
    """Folders whose plain upload of this name is a copy of an earlier folder's, with that one."""
    firsts: dict[tuple[str, ...], str] = {}
    copies = {}
    for account, (claim, *_) in accounts.items():
        files = claim.submission.files
        if claim.submission.handed_in.source == "files":
            with contextlib.suppress(RefusalError):
                content = tuple(digest(file.read(limits.NOTEBOOK_BYTES)) for file in files)
                if firsts.setdefault(content, account) != account:
                    copies[account] = firsts[content]
    return copies


def _is_someone_else(claim: _Claim, entry: Entry) -> bool:
    uploads = (fact.person for fact in entry.people if fact.source == "upload")
    return any(are_two_people(claim.person, person) for person in uploads)
