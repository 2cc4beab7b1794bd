"""What customers do while the back office works."""

from statewitness_domains.operations.tables import Account
from statewitness_sandbox import Context, Service
from statewitness_services.arguments import Id
from statewitness_services.lookup import find

service = Service("customers_themselves")


@service.write(errors=["not_found"])
def customer_opts_out(ctx: Context, customer_id: Id) -> None:
    """The customer asks not to be contacted."""
    find(ctx, Account, customer_id).do_not_contact = True
