"""The JSON that routes take and give. Requests are validated by these types, and answers described."""

from typing import Annotated, Any, Literal

from fastapi import Header, Query
from pydantic import AfterValidator, BaseModel, Field, ValidationError, WrapValidator, model_validator

from oat_asp.errors import Fault
from oat_asp.notation.jsonform import kind_of
from oat_asp.notation.limits import checked_text
from oat_asp.notation.safe import excerpt
from oat_asp.notation.values import SYMBOL


def must_be(expected: str) -> WrapValidator:
    """Words a field's validation error as "must be EXPECTED"."""

    def check(given: object, validate: Any) -> Any:
        try:
            return validate(given)
        except ValidationError:
            found = f', not "{excerpt(given)}"' if isinstance(given, str) else ""
            raise ValueError(f"must be {expected}{found}") from None

    return WrapValidator(check)


def _word(text: str) -> str:
    if not SYMBOL.fullmatch(text):
        raise ValueError
    return text


Word = Annotated[str, AfterValidator(_word), must_be("one word")]
Text = Annotated[str, must_be("a string"), AfterValidator(checked_text)]
Seconds = Annotated[int, Field(ge=0, le=10**9), must_be("a whole number of seconds, from 0 to 1,000,000,000")]
MemberQuery = Annotated[str | None, Query(description="A member's name. One agent alone is called Self.")]
WaitQuery = Annotated[
    float | None,
    Query(ge=0, le=600, description="Seconds to wait for `replies`. With 0, those that come at once."),
    must_be("a number of seconds, from 0 to 600"),
]
KeyHeader = Annotated[
    str | None,
    Header(alias="Idempotency-Key", description="A repeat gets the first answer."),
]


class RequestBody(BaseModel, strict=True, extra="forbid"):
    @model_validator(mode="before")
    @classmethod
    def _has_known_fields(cls, body: object) -> object:
        if not isinstance(body, dict):
            raise Fault(f"expected an object, but found {kind_of(body)}")
        for key in body.keys() - cls.model_fields.keys():
            raise Fault(f'there is no field "{excerpt(key)}"; the fields are {", ".join(cls.model_fields)}')
        return body


class SpeechRequest(RequestBody):
    """It needs a type or an utterance. The sender is by default the token's holder, or the only person."""

    sender: Word | None = None
    to: Word | None = None
    type: Word | None = None
    manner: Word | None = None
    content: Any = None
    utterance: Text | None = None
    in_response_to: Text | None = Field(None, description="A message's id.")


class MoveRequest(RequestBody):
    """An open move, by its id, or by its name and as much of `to` and `task` as sets it apart."""

    sender: Word | None = None
    to: Word | None = None
    id: Text | None = None
    name: Word | None = None
    protocol: Word | None = None
    task: Any = None
    detail: Any = Field(None, description="Any JSON. It comes back as it was sent.")
    deadline: Seconds | None = Field(None, description="Seconds from now.")
    utterance: Text | None = None


class ErrorBody(BaseModel):
    error: str
    set_aside: int | None = Field(None, description="The number under which input that faulted is kept.")


class PropositionBody(BaseModel, extra="allow"):
    """Any other key is a role: a string, a number, an array, a proposition, or {"@id": ID}."""

    type: str = Field(alias="@type")
    id: str | None = Field(None, alias="@id")


class SituationBody(BaseModel):
    time: str | float | None = Field(None, description="ISO 8601 or seconds. By default, the clock.")
    propositions: list[PropositionBody] | PropositionBody | None = None


class VetoBody(BaseModel):
    critic: str
    action: PropositionBody


class CycleBody(BaseModel):
    cycle: int
    time: str | float
    score: float
    optimal: bool
    blocked: bool = False
    primary: PropositionBody
    subordinates: list[PropositionBody]
    vetoes: list[VetoBody]


class MessageBody(BaseModel):
    id: str
    position: str | None = Field(None, description="Its place in all that was said. A POST gives none.")
    sender: str
    to: str
    type: str
    content: Any
    in_response_to: str | None
    utterance: str
    manner: str
    time: float


class SpokenBody(MessageBody):
    replies: list[MessageBody] | None = Field(
        None, description="With `wait`, what was then said to its sender."
    )


class DeliveryBody(MessageBody):
    session: str | None = None
    delivery: str = Field(description="The same on every try, and also sent as Idempotency-Key.")
    service: str


class WaitingBody(DeliveryBody):
    route: str
    tries: int
    cause: str | None = Field(description="Why it is failing. It has none for its first few seconds.")


class OutboxBody(BaseModel):
    waiting: list[WaitingBody]
    unrouted: list[str] = Field(description="The hearers that no route reaches.")


class PageBody(BaseModel):
    messages: list[MessageBody]
    next: str = Field(description="The `after` of the next page. At the end it stays the same.")


class MoveBody(BaseModel):
    id: str
    member: str
    name: str
    to: str
    protocol: str
    state: str
    leads_to: str
    needs_detail: bool
    gate: str | None
    waiting: bool
    task: Any
    content: PropositionBody
    label: str
    approves: Any = Field(description="What the move would agree to, whole: a proposal, or submitted work.")
    deadline: int | None = Field(description="The seconds for the work that are on the table.")


class CommitmentBody(BaseModel):
    debtor: str
    creditor: str
    conditions: Any
    protocol: str | None
    status: str = Field(examples=["open", "overdue", "kept", "released", "revoked"])
    breached: bool
    deadline: int | None
    due: float | None
    left: float | None
    ids: dict[str, str]


class ExplanationBody(BaseModel, extra="allow"):
    """What `oat why --format json` prints, and its plain text."""

    text: str


class HealthBody(BaseModel):
    status: Literal["ok", "failing", "stopping"]


class StatusBody(BaseModel):
    name: str
    version: str
    caller: str | None
    may: list[str]
    people: list[str]
    agents: dict[str, dict[Literal["cycles", "revision"], int | str]]
    fault: str | None = Field(None, description="Why /health fails.")
    refused_edit: str | None = Field(None, description="Why the last reload was refused.")
    store: str | None = Field(None, description="The file of the session's stream.")
