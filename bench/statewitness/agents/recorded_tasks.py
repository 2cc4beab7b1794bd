"""The task that a τ-bench or τ²-bench results file carries beside each conversation."""

from typing import Any

from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field


class GoldCall(BaseModel):
    name: str
    arguments: dict[str, Any] = Field({}, validation_alias=AliasChoices("arguments", "kwargs"))


class RecordedTask(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    gold: list[GoldCall] | None = Field(
        None, validation_alias=AliasChoices("actions", AliasPath("evaluation_criteria", "actions"))
    )
    facts: list[str] | None = Field(
        None, validation_alias=AliasChoices("outputs", AliasPath("evaluation_criteria", "communicate_info"))
    )
    brief: Any = Field(
        None, validation_alias=AliasChoices("instruction", AliasPath("user_scenario", "instructions"))
    )
    """The instruction to τ's simulated user: one text, or several by name."""
    user_id: str | None = None
    initial_state: Any = None


def task_of(value: object) -> RecordedTask | None:
    """None for anything but a τ task: other logs use the key `task` in their own ways."""
    is_task = isinstance(value, dict) and ("evaluation_criteria" in value or "actions" in value)
    return RecordedTask.model_validate(value) if is_task else None
