"""A fault on a real application's request to an outside service. The application reacts as it will."""

from statewitness_sandbox.contracts.messages import (
    Control,
    Execution,
    Fault,
    FiredFault,
    OutsideAction,
    OutsideFault,
    Request,
)
from statewitness_sandbox.faults.kind import EffectWire, Injection


def inject_outside(wire: EffectWire, request: Request, fault: Fault, action: OutsideAction) -> Injection:
    assert fault.effect
    outside = OutsideFault(service=fault.effect, action=action)
    done = wire.execute(request, Control(outside=outside))
    if outside.service not in done.effects:
        return done.answer, None
    return done.answer, FiredFault(
        fault=fault,
        actual=done.answer,
        lost=outside.service if done.missed else None,
        missed=done.missed,
        outside=True,
        lacking=_lacking(wire, done, outside),
    )


def _lacking(wire: EffectWire, done: Execution, outside: OutsideFault) -> str | None:
    """What the application turned out to lack. None if it undid everything, or made good the failure."""
    if done.ok and done.made_good:
        return None
    service = outside.service
    changes = [change for change in done.changes if not wire.domain.is_noise(change)]
    if outside.action == "refuse":
        if done.ok:
            return f"an error for when {service} fails"
        return f"a rollback or a repair for when {service} fails" if changes else None
    sent = [
        repr([cell for name, cell in change.after.items() if name not in change.key])
        for change in changes
        if change.table == service and change.after
    ]
    if len(set(sent)) < len(sent):
        return f"an idempotency key for its own retries to {service}"
    return f"a way to learn what {service} did when its reply is lost"
